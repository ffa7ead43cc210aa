// An edit of an editor that draws its own text, or only part of it. Nothing in the page says where a character of such
// an editor is, so all its text is copied, changed, and pasted over itself in one edit.
import type { FieldEntry } from '../../shared/page-calls/input.ts';
import { withDomCache } from '../dom/dom-cache.ts';
import { editContextOf } from '../dom/edit-context.ts';
import { nextFrame, waitFor } from '../dom/timing.ts';
import { bare, fieldText } from '../elements/field-text.ts';
import { NOT_KEPT, type Outcome, outcomeOf, UndoableEdit } from './edit.ts';
import { refuseSearchOfSecret } from './fields.ts';
import { isPassage, type Splice, spliced, spliceFor, withLineFeeds } from './passages.ts';
import { offerPaste, pressKey } from './shortcuts.ts';
import { announceEdit, insert, requireFocus } from './text-editing.ts';
import { keepsValue } from './value-match.ts';
import { copyAll, deselect } from './whole-text.ts';

declare const TextUpdateEvent: new (type: string, init: object) => Event;

/** An editor may ask its extensions what to make of a paste before it draws it. */
const REDRAW_MS = 600;

/** As the browser does with text that is typed over the selection of an EditContext. */
function typeInto(field: Element, text: string): void {
  const context = editContextOf(field);
  if (!context) insert(field, text);
  if (!context || !announceEdit(field, text)) return;
  const range = { updateRangeStart: 0, updateRangeEnd: context.text.length };
  context.updateText(0, context.text.length, text);
  context.updateSelection(text.length, text.length);
  const caret = { selectionStart: text.length, selectionEnd: text.length };
  context.dispatchEvent(new TextUpdateEvent('textupdate', { ...range, ...caret, text }));
}

export class DrawnEdit extends UndoableEdit {
  readonly #before?: string;
  readonly #splice: Splice;
  #outcome: Outcome = {};
  #drawnBefore = '';
  #drawnAfter = '';

  /** All of the editor is selected. `earlier` is its text with its own line ends, if it gave that. */
  constructor(
    field: Element,
    entry: FieldEntry & { value: string },
    private readonly earlier: string | undefined,
  ) {
    super(field);
    this.#before = earlier === undefined ? undefined : withLineFeeds(earlier);
    refuseSearchOfSecret(field, earlier ?? '', entry);
    this.#splice = spliceFor(this.#before ?? '', entry.value, entry);
    if (!isPassage(entry)) this.replaced = earlier?.length;
  }

  #drawn(): string {
    return withDomCache(() => fieldText(this.field)?.text ?? '');
  }

  async #write(text: string): Promise<void> {
    const { field } = this;
    const drawn = this.#drawn();
    requireFocus(field);
    const isTaken = text ? offerPaste(field, text) : pressKey(field, 'Backspace');
    if (!isTaken) typeInto(field, text);
    await waitFor(() => this.#drawn() !== drawn, AbortSignal.any([]), REDRAW_MS);
    await nextFrame();
  }

  async make(recheck: () => void): Promise<undefined> {
    const text = spliced(this.#before ?? '', this.#splice);
    recheck();
    this.#drawnBefore = this.#drawn();
    if (text !== this.#before) await this.#write(this.earlier?.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
    return undefined;
  }

  async #read(): Promise<string | undefined> {
    const { text } = await copyAll(this.field);
    deselect(this.field, 'end');
    return text;
  }

  /** For an editor that gives no copy, what it draws is all that there is to go by. */
  #outcomeInView(): Outcome {
    const wanted = bare(this.#splice.value);
    const lines = this.#drawn()
      .split('\n')
      .map((line) => bare(line).replace(/^\d+/, ''));
    const isAlike = !wanted ? this.#drawn() !== this.#drawnBefore : lines.every((line) => wanted.includes(line));
    return isAlike
      ? { remark: 'does not give all its text, so only what it draws was checked' }
      : { refusal: NOT_KEPT };
  }

  protected async inspect(): Promise<Outcome> {
    if (!this.field.isConnected) this.#outcome = { remark: 'was removed before it could be checked' };
    else {
      const text = await this.#read();
      // An editor of code has no mask, so a text that is only like the value and did not change was not taken.
      const keeps = (wanted: string, landed: string): boolean => text !== this.earlier && keepsValue(wanted, landed);
      this.#outcome =
        text === undefined
          ? this.#outcomeInView()
          : outcomeOf(this.#before ?? '', this.#splice, withLineFeeds(text), keeps);
      this.#drawnAfter = this.#drawn();
    }
    return this.#outcome;
  }

  review(): Outcome {
    // In a short text all is drawn, so a page that has since put the earlier text back shows that it has.
    const isShort = this.#before !== undefined && bare(this.#drawnBefore) === bare(this.#before);
    const isReverted =
      isShort &&
      this.#drawnAfter !== this.#drawnBefore &&
      this.field.isConnected &&
      this.#drawn() === this.#drawnBefore;
    return isReverted && spliced(this.#before ?? '', this.#splice) !== this.#before
      ? { refusal: NOT_KEPT }
      : this.#outcome;
  }

  protected async isAsBefore(): Promise<boolean> {
    return this.earlier === undefined ? this.#drawn() === this.#drawnBefore : (await this.#read()) === this.earlier;
  }

  protected async state(): Promise<string> {
    return (await this.#read()) ?? this.#drawn();
  }

  protected async rewrite(): Promise<void> {
    if (this.earlier === undefined) return;
    await copyAll(this.field);
    await this.#write(this.earlier);
  }
}
