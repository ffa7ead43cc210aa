// Searches the outline for a phrase, for `find` and `wait`.
import { DIALOG, isEditor } from '../dom/roles.ts';
import { redact } from '../dom/secrets.ts';
import { collapse, comparable, foldQuotes } from '../dom/strings.ts';
import { closest, contains, isBlock, parentOf } from '../dom/tree.ts';
import { drawsOnlyPart } from '../elements/field-text.ts';
import { RowContextReader } from '../refs/row-context.ts';
import { readableText } from '../visibility/index.ts';
import { type Line, LONGEST_VALUE } from './line.ts';
import { SearchPrefilter } from './search-prefilter.ts';
import { type Choices, MAX_WHOLE_LINES, OutlineSelection } from './selections.ts';

const EXCERPT_MARGIN = 150;
const MOST_EXCERPTS = 3;
const PARTIAL_REMARK = '(no match in what is drawn: `read` an editor that is `partial` with `within`)';
const LARGEST_ROW = 80;
const LARGEST_BLOCK = 500;

/** An editor is also `partial` if it holds unseen text, which no reading would give. */
function hasUndrawnText({ node, states }: Line): boolean {
  return states.includes('partial') && node instanceof Element && (!isEditor(node) || drawsOnlyPart(node));
}

/** A link in a sentence is a line of its own, which puts a space before the comma after it. */
function searchable(text: string): string {
  return comparable(text).replace(/ (?=[.,;:!?)\]])|(?<=[([]) /g, '');
}

/** Finds a phrase in a stream of lines, even where it runs over several. */
class Matcher {
  readonly #phrase: string;
  #recent: { line: Line; text: string }[] = [];

  constructor(
    phrase: string,
    private readonly withValues: boolean,
  ) {
    this.#phrase = searchable(phrase) || phrase;
  }

  /** The lines that hold a match that ends in this one. */
  feed(line: Line): Line[] {
    const phrase = this.#phrase;
    const held = this.withValues && (line.value || line.options) ? [line.value ?? '', ...(line.options ?? [])] : [];
    const text = line.name && searchable(line.name);
    if (text.includes(phrase) || held.some((each) => searchable(each).includes(phrase))) {
      this.#recent = [];
      return [line];
    }
    if (!text || line.container) return [];
    let joined = text;
    for (let index = this.#recent.length - 1; index >= 0; index--) {
      if (joined.length - text.length >= phrase.length) {
        this.#recent.splice(0, index + 1);
        break;
      }
      joined = `${this.#recent[index]?.text}${/^[.,;:!?)\]]/.test(joined) ? '' : ' '}${joined}`;
      if (joined.includes(phrase))
        return [
          ...this.#recent
            .splice(0)
            .slice(index)
            .map((each) => each.line),
          line,
        ];
    }
    this.#recent.push({ line, text });
    return [];
  }

  /** The first few matches in a long value, each exactly as it stands with the text around it. */
  #valueExcerpt(line: Line, value: string): Line {
    if (value.length <= LONGEST_VALUE) return line;
    const words = this.#phrase.split(' ').map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    const matches = [...foldQuotes(value).matchAll(new RegExp(words.join('\\s+'), 'giu'))];
    if (matches.length === 0) return line;
    const shown = matches.slice(0, MOST_EXCERPTS);
    const margin = Math.floor(EXCERPT_MARGIN / shown.length);
    let [excerpt, end] = ['', 0];
    for (const { 0: match, index } of shown) {
      const from = Math.max(end, index - margin);
      excerpt += from > end ? '…' : '';
      end = Math.min(value.length, index + match.length + margin);
      excerpt += value.slice(from, end).toWellFormed();
    }
    const mark = `excerpt of ${value.length} characters, ${matches.length} ${matches.length === 1 ? 'match' : 'matches'}`;
    return { ...line, value: end < value.length ? `${excerpt}…` : excerpt, states: [...line.states, mark] };
  }

  /** A long text is cut down to the part that matched, and so is a long list of options. */
  excerpt(line: Line): Line {
    if (line.options) {
      const options = line.options.filter((option) => searchable(option).includes(this.#phrase));
      return options.length > 0 && line.options.length > 25 ? { ...line, options } : line;
    }
    if (line.value) return this.#valueExcerpt(line, line.value);
    const at = foldQuotes(line.name).toLowerCase().indexOf(this.#phrase);
    if (line.role || at < 0) return line;
    const [from, to] = [Math.max(0, at - EXCERPT_MARGIN), at + this.#phrase.length + EXCERPT_MARGIN];
    return {
      ...line,
      name: `${from > 0 ? '…' : ''}${line.name.slice(from, to).toWellFormed()}${to < line.name.length ? '…' : ''}`,
    };
  }
}

/** The lines that match, each with the rest of its row: the text that is found is seldom the thing to click. */
export class Search extends OutlineSelection {
  readonly #matcher: Matcher;
  readonly #prefilter: SearchPrefilter;
  readonly #taken = new Set<Node>();
  readonly #frames = new Set<Node>();
  #metPartial = false;
  /** With no earlier look to compare with, the next action is compared with what this search went through. */
  #isFirstLook = this.baseline.known.size === 0;

  constructor(
    private readonly root: Element,
    private readonly phrase: string,
  ) {
    super();
    this.#matcher = new Matcher(phrase, true);
    this.#prefilter = new SearchPrefilter(phrase);
  }

  protected *choose(): Choices {
    yield* this.#search(this.#prefilter.filter);
    if (this.#isFirstLook && !this.#prefilter.hasDropped && this.root === document.documentElement) {
      this.baseline.whole = true;
      this.baseline.noteViewport();
    }
    this.#isFirstLook = false;
    if (this.#taken.size === 0 && this.#prefilter.hasDropped) yield* this.#search();
    if (this.#taken.size === 0 && this.#metPartial) yield PARTIAL_REMARK;
  }

  *#search(filter?: SearchPrefilter['filter']): Choices {
    for (const line of this.linesOf(this.root, { filter })) {
      this.#metPartial ||= line !== undefined && hasUndrawnText(line);
      const matched = line ? this.#matcher.feed(line) : [];
      for (const each of matched) yield* this.#withRow(each);
      const { known } = this.baseline;
      this.#isFirstLook &&= known.size < MAX_WHOLE_LINES;
      if (line && this.#isFirstLook && !line.container && !known.has(line.node)) this.baseline.note(line, undefined);
      const isNewFrame = line?.frame && !this.#taken.has(line.node) && !this.#frames.has(line.node);
      if (isNewFrame) this.#frames.add(line.node);
      yield isNewFrame ? { line, quiet: true } : undefined;
    }
  }

  *#withRow(match: Line): Choices {
    const row = this.#taken.has(match.node) ? undefined : this.#rowOf(match);
    let parent = match.parent;
    while (row && parent && contains(row, parent.node)) parent = parent.parent;
    for (const line of row ? this.linesOf(row, { parent }) : [match]) {
      const found = line?.node === match.node;
      if (!line || this.#taken.has(line.node) || (line.container && !found) || (line.frame && !found)) continue;
      this.#taken.add(line.node);
      if (found && (line.node instanceof Text || line.role === 'clickable')) yield* this.#words(line);
      else
        yield {
          line: this.#matcher.excerpt(line),
          found: found ? (line.node as Element) : undefined,
          quiet: line.frame && true,
        };
    }
  }

  /** A ref names the element that holds the words that were found, since its neighbour in the sentence may do the opposite. */
  *#words(line: Line): Choices {
    const phrase = searchable(this.phrase);
    const holds = (element: Element): boolean => searchable(element.textContent).includes(phrase);
    const first = line.node instanceof Element ? line.node : (parentOf(line.node) as Element);
    const block = (first !== line.node && closest(first, isBlock)) || first;
    const parts = block.getElementsByTagName('*')[LARGEST_BLOCK] ? [] : [...block.querySelectorAll('*')];
    const wordsIn = (part: Element): string => redact(collapse(readableText(part)));
    const isInLine = (part: Element): boolean =>
      searchable(wordsIn(part)).includes(phrase) && searchable(line.name).includes(searchable(wordsIn(part)));
    const holders = parts.filter((part) => holds(part) && ![...part.children].some(holds) && isInLine(part));
    const shown = this.#matcher.excerpt(line);
    const whole = holders.find((part) => searchable(wordsIn(part)) === searchable(line.name));
    if (whole || holders.length === 0)
      return yield { line: shown, found: whole ?? closest(first, (at) => at === block || holds(at)) };
    const text = { ...line, role: '', print: undefined, surface: undefined, states: [] };
    yield { line: { ...text, name: shown.name }, isPart: first === line.node };
    for (const part of holders.slice(0, MOST_EXCERPTS))
      yield { line: this.#matcher.excerpt({ ...text, name: wordsIn(part) }), found: part, isPart: true };
  }

  #rowOf({ node }: Line): Element | undefined {
    const element = node instanceof Element ? node : parentOf(node);
    const rows = element ? new RowContextReader().around(element).flatMap((each) => each.element.deref() ?? []) : [];
    const isSmall = (row: Element): boolean => !row.getElementsByTagName('*')[LARGEST_ROW];
    return rows.findLast((row) => !row.matches(DIALOG) && isSmall(row) && contains(this.root, row));
  }
}

/** Prints one remark if the phrase is on the page, and gives no refs. */
export class TextPresence extends OutlineSelection {
  readonly #matcher: Matcher;

  constructor(phrase: string) {
    super();
    // What the agent typed into a field is not the page's answer.
    this.#matcher = new Matcher(phrase, false);
  }

  protected *choose(): Choices {
    for (const line of this.linesOf(document.documentElement)) {
      if (line && this.#matcher.feed(line).length > 0) return yield 'found';
      yield line?.frame && { line, quiet: true };
    }
  }
}
