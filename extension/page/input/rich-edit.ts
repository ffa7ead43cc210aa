// An edit of an editable element that has all its text in the page.
import { LIMITS } from '../../../actions/limits.ts';
import type { FieldEntry } from '../../shared/page-calls/input.ts';
import { withDomCache } from '../dom/dom-cache.ts';
import { EditorText } from '../dom/editor-text.ts';
import { isEditor } from '../dom/roles.ts';
import { nextFrame, yieldToPage } from '../dom/timing.ts';
import { isBlock } from '../dom/tree.ts';
import { drawsOnlyPart, isSetAsCode } from '../elements/field-text.ts';
import { isVisible } from '../visibility/index.ts';
import { holdsObject, isInOneBlock, replaceRange, replaceWithNodes, stepOutOfLink } from './dom-editing.ts';
import { NOT_KEPT, type Outcome, outcomeOf, UndoableEdit } from './edit.ts';
import { refuseSearchOfSecret, rejected } from './fields.ts';
import { keepsLooks, type Look, lengthWithoutSpaces, looksOf } from './looks.ts';
import {
  countFormats,
  countFormatsOutside,
  fragmentOf,
  hasBlocks,
  lineBlocks,
  lostFormats,
  paragraphsOf,
  parsed,
  textOfAll,
} from './markup.ts';
import { lossIn } from './passage-loss.ts';
import { type Splice, spliced, spliceFor } from './passages.ts';
import { unreachable } from './scroll-into-view.ts';
import { announceEdit, announceInput, insert, paste, requireFocus, select, selectionIn } from './text-editing.ts';
import { keepsValue } from './value-match.ts';
import { copyAll, deselect } from './whole-text.ts';

const SELECTION_ATTEMPTS = 3;
const MOST_PASTED_LINES = 200;

const bare = (text: string): string => text.replace(/[\s\u200b\ufeff]+/g, '');

/** Editors differ in the lines and spaces that they make of markup. */
const keepsWords = (wanted: string, landed: string): boolean => bare(wanted) === bare(landed);

/** How much text lies on each side of a range. Two ranges that agree in that select the same characters. */
function marginsOf(editor: Element, range: Range): [head: number, tail: number] {
  const [head, tail] = [new Range(), new Range()];
  for (const side of [head, tail]) side.selectNodeContents(editor);
  head.setEnd(range.startContainer, range.startOffset);
  tail.setStart(range.endContainer, range.endOffset);
  return [lengthWithoutSpaces(head.toString()), lengthWithoutSpaces(tail.toString())];
}

/** One block of a block editor, with text in it. Some of those paste beside the block, and not over its selection. */
function isWrappedBlock(field: Element): boolean {
  const wrappers = [field.parentElement, field.parentElement?.parentElement];
  const isWrapped = field.matches('div[class]') && wrappers.every((each) => each?.childElementCount === 1);
  return isWrapped && field.textContent.trim() !== '' && ![...field.children].some(isBlock);
}

/** An editor that pastes by way of a hidden element loses the format of a line that a paste splits. */
function hasPasteCatcher({ nextElementSibling: next }: Element): boolean {
  return next !== null && isEditor(next) && !isVisible(next);
}

/** Quill's time for a paste grows with the square of its lines. Lines that are put in its element it takes in one pass. */
function isSlowToPaste(field: Element, text: string, mostLines: number): boolean {
  return field.matches('.ql-editor') && text.split('\n', mostLines + 1).length > mostLines;
}

export class RichEdit extends UndoableEdit {
  readonly #before: string;
  readonly #earlier: Element;
  readonly #formats: number[];
  readonly #splice: Splice;
  /** Absent for a whole value. */
  readonly #range?: Range;
  readonly #margins?: [head: number, tail: number];
  readonly #looks: Look[] = [];
  readonly #otherFormats: number[] = [];
  /** Where the text went. */
  #blocks: Element[];
  /** For text that the editor no longer draws whole. */
  #copied?: Outcome;
  #reviewed?: { markup: string; outcome: Outcome };

  constructor(
    field: Element,
    private readonly entry: FieldEntry & { value: string },
  ) {
    super(field);
    const { value, html, replace, at } = entry;
    if (html && isSlowToPaste(field, value, LIMITS.quillMarkdownLines))
      throw rejected(field, `takes at most ${LIMITS.quillMarkdownLines} lines of Markdown at once`, {
        next: 'Nothing changed. Add it in parts with `at`, or leave out `format`.',
      });
    const map = new EditorText(field);
    this.#before = map.text;
    this.#earlier = field.cloneNode(true) as Element;
    this.#blocks = [field];
    this.#formats = countFormats([field]);
    refuseSearchOfSecret(field, map.text, entry);
    this.#splice = spliceFor(map.text, value, entry, html === undefined);
    if (replace === undefined && (at === undefined || (!map.text && !field.querySelector('img, hr')))) {
      if (at === undefined && !drawsOnlyPart(field)) this.replaced = map.text.length;
      return;
    }
    this.#range = this.#rangeNow(map);
    if (holdsObject(this.#range))
      throw rejected(field, 'has a picture or another object inside that passage', {
        next: 'Replace the text on each side of it.',
      });
    const loss = !html && !isSetAsCode(field) && lossIn(field, this.#range, this.#splice.value);
    if (loss) throw rejected(field, loss, { next: 'Nothing changed. Replace each changed part in a call of its own.' });
    this.#margins = marginsOf(field, this.#range);
    this.#looks = looksOf([field]);
    if (html) this.#otherFormats = countFormatsOutside(field, this.#range);
  }

  async make(recheck: () => void): Promise<string | undefined> {
    const { field } = this;
    const [range, { value }] = [this.#range, this.#splice];
    const { html } = this.entry;
    if (range && !html && spliced(this.#before, this.#splice) === this.#before) return undefined;
    const selected = await this.#select();
    recheck();
    field.addEventListener('input', ({ isTrusted }) => (this.isNative ||= isTrusted), { once: true });
    if (html) await this.#writeMarkup(html);
    else if (value && this.#prefersPaste() && (await paste(field, value, this.#literalMarkup()))) return undefined;
    else if (range) this.#writePassage(this.#isOnTarget(range) ? range : selected);
    else if (value && !value.includes('\n')) return value;
    else if (value && isWrappedBlock(field)) this.#writePassage(selected);
    else if (value || this.#before || holdsObject(selected)) insert(field, value);
    return undefined;
  }

  #isOnTarget(range: Range): boolean {
    return marginsOf(this.field, range).join() === (this.#margins ?? [0, 0]).join();
  }

  /** An editor takes a selection in some tasks later, and may first put back the caret that it had. */
  async #select(): Promise<Range> {
    const { field } = this;
    for (let attempt = 1; ; attempt++) {
      await select(field, this.#range && (this.#isOnTarget(this.#range) ? this.#range : this.#rangeNow()));
      await yieldToPage();
      await nextFrame();
      requireFocus(field);
      const selected = selectionIn(field);
      if (this.#range && new EditorText(field).text !== this.#before)
        throw rejected(field, 'changed as it was selected');
      if (this.#isOnTarget(selected)) return selected;
      if (attempt < SELECTION_ATTEMPTS) continue;
      // A placeholder is text that no selection takes in.
      if (!this.#range && (!selected.collapsed || !this.#before.trim())) return selected;
      throw unreachable(field, 'the page moves the selection, so nothing was typed', 'no_focus');
    }
  }

  #rangeNow(map = new EditorText(this.field)): Range {
    const range = map.rangeOf(this.#splice.from, this.#splice.to, this.#splice.leansForward);
    if (this.entry.at) stepOutOfLink(this.field, range, this.entry.at);
    return range;
  }

  /** An editor of code closes the brackets that are typed, and only an editor can join its own blocks. */
  #prefersPaste(): boolean {
    if (isWrappedBlock(this.field) || (this.#range && hasPasteCatcher(this.field))) return false;
    if (isSlowToPaste(this.field, this.#splice.value, MOST_PASTED_LINES)) return false;
    const isAcrossBlocks = this.#range && !isInOneBlock(this.field, this.#range);
    return this.#splice.value.includes('\n') || isAcrossBlocks || isSetAsCode(this.field);
  }

  /** A block editor reads pasted text as Markdown, unless markup comes with it. */
  #literalMarkup(): string | undefined {
    return this.field.matches('p, h1, h2, h3, h4, h5, h6') ? paragraphsOf(this.#splice.value) : undefined;
  }

  #writePassage(range: Range): void {
    const { value } = this.#splice;
    if (!announceEdit(this.field, value)) return;
    replaceRange(this.field, range, value);
    announceInput(this.field, value);
  }

  /** An editor runs a pasted block into the line that it is pasted in, so new blocks get a line of their own first. */
  async #openLine(side: 'start' | 'end'): Promise<boolean> {
    const { field } = this;
    const edge = side === 'start' ? field.firstElementChild : field.lastElementChild;
    if (!edge || !isBlock(edge)) return false;
    const line = lineBlocks(document, '', edge.localName === 'div' ? 'div' : 'p');
    field[side === 'start' ? 'prepend' : 'append'](...line);
    announceInput(field, '');
    await nextFrame();
    const opened = side === 'start' ? field.firstElementChild : field.lastElementChild;
    if (!opened || opened.textContent) return false;
    const caret = new Range();
    caret.setStart(opened, 0);
    await select(field, caret);
    selectionIn(field);
    return true;
  }

  async #writeMarkup(markup: string): Promise<void> {
    const { field } = this;
    const { at } = this.entry;
    let html = markup;
    if (!this.#range && isWrappedBlock(field)) insert(field, '');
    if (at && this.#range && hasBlocks(markup) && !(await this.#openLine(at)))
      html = at === 'end' ? `<p></p>${markup}` : `${markup}<p></p>`;
    const { value } = this.#splice;
    const edge = at === 'start' ? field.firstElementChild : undefined;
    if (!(await paste(field, value, html)) && announceEdit(field, value, html)) this.#insertMarkup(html);
    if (hasBlocks(markup) && this.entry.replace === undefined) this.#closeLine(edge ?? field.lastElementChild);
  }

  /** Only the browser can split a line around new blocks, though it respaces the text beside them. */
  #insertMarkup(html: string): void {
    const { field } = this;
    if (this.#range && hasBlocks(html)) document.execCommand('insertHTML', false, html);
    else {
      const range = selectionIn(field);
      if (!this.#range) range.selectNodeContents(field);
      const nodes = fragmentOf(document, [...parsed(html).childNodes]);
      replaceWithNodes(field, this.#range && this.#isOnTarget(this.#range) ? this.#range : range, nodes);
      announceInput(field, this.#splice.value);
    }
  }

  /** Some editors keep the empty line that blocks were pasted into. */
  #closeLine(line: Element | null): void {
    const isSpare = line?.matches('p, div') && !line.textContent && !line.querySelector('img, hr, [contenteditable]');
    if (!isSpare || line?.parentElement !== this.field || this.field.childElementCount === 1) return;
    line.remove();
    announceInput(this.field, '');
  }

  #outcomeIn(blocks: Element[], text = textOfAll(blocks)): Outcome {
    const { html } = this.entry;
    const outcome = outcomeOf(this.#before, this.#splice, text, html ? keepsWords : keepsValue);
    if (outcome.refusal) return outcome;
    if (this.#margins && !isSetAsCode(this.field) && !keepsLooks(this.#looks, looksOf(blocks), ...this.#margins))
      return { refusal: 'changed the formatting of other text than the passage' };
    if (!html) return outcome;
    const lost = lostFormats(html, countFormats(blocks), this.#otherFormats);
    if (lost.length === 0) return {};
    return { refusal: `cannot take ${lost.join(', ')}`, next: 'Leave that formatting out, or leave out `format`.' };
  }

  protected async inspect(): Promise<Outcome> {
    const { field } = this;
    if (field.isConnected && withDomCache(() => drawsOnlyPart(field))) {
      const { text, kind } = await copyAll(field);
      deselect(field, 'end');
      if (kind !== 'rich') this.#copied = text === undefined ? this.#outcomeInView() : this.#outcomeIn([field], text);
      if (this.#copied) return this.#copied;
    }
    return this.review();
  }

  /** For an editor that gives no copy, the lines in view are all that there is to go by. */
  #outcomeInView(): Outcome {
    const lines = new Set(spliced(this.#before, this.#splice).split('\n'));
    const drawn = textOfAll([this.field])
      .split('\n')
      .filter((line) => line.trim());
    const isAlike = drawn.length > 0 && drawn.every((line) => lines.has(line));
    return isAlike ? { remark: 'draws only part of its text, so only that part was checked' } : { refusal: NOT_KEPT };
  }

  review(): Outcome {
    if (this.#copied) return this.#copied;
    // Reading a long text takes a while, and markup that has not changed says what it said.
    const markup = this.#blocks.map((block) => block.isConnected && block.innerHTML).join();
    if (this.#reviewed?.markup !== markup || this.#reviewed.outcome.refusal)
      this.#reviewed = { markup, outcome: this.#review() };
    return this.#reviewed.outcome;
  }

  #review(): Outcome {
    const present = this.#blocks.every(({ isConnected }) => isConnected);
    let outcome = this.#outcomeIn(this.#blocks);
    if (outcome.refusal || !present) {
      const blocks = this.neighbours.withNewBlocks();
      if (blocks.length === 0)
        return outcome.refusal ? outcome : { ...outcome, remark: 'took the value and was then removed' };
      const spread = this.#outcomeIn(blocks);
      if (!spread.refusal) this.#blocks = blocks;
      outcome = spread;
    }
    if (outcome.refusal || this.#blocks.length === 1) return outcome;
    return { remark: `was spread over ${this.#blocks.length} blocks` };
  }

  protected async isAsBefore(): Promise<boolean> {
    const blocks = this.neighbours.withNewBlocks();
    const objects = (root: Element | undefined): number | undefined => root?.querySelectorAll('img[src], hr').length;
    return (
      blocks.length <= 1 &&
      textOfAll(blocks) === this.#before &&
      objects(blocks[0] ?? this.field) === objects(this.#earlier) &&
      (!this.#before || countFormats(blocks).join() === this.#formats.join())
    );
  }

  protected async state(): Promise<string> {
    return this.neighbours
      .withNewBlocks()
      .map(({ innerHTML }) => innerHTML)
      .join();
  }

  protected async rewrite(): Promise<void> {
    const { field } = this;
    await select(field);
    selectionIn(field);
    if (this.#before && (await paste(field, this.#before, this.#earlier.innerHTML))) return;
    if (announceEdit(field, this.#before)) {
      field.replaceChildren(fragmentOf(document, [...this.#earlier.cloneNode(true).childNodes]));
      announceInput(field, this.#before);
    }
    await nextFrame();
  }
}
