// What differs from the baseline: lines that are new or altered, then a word on those that have gone.
import type { ChangeOptions } from '../../shared/page-calls/snapshot.ts';
import { shorten } from '../dom/strings.ts';
import { closest, parentOf } from '../dom/tree.ts';
import { takeAfterword } from '../elements/afterword.ts';
import { peekRef } from '../refs/refs.ts';
import type { Baseline, Known } from './baseline.ts';
import { type Line, wording } from './line.ts';
import { Order } from './order.ts';
import { Region } from './region.ts';
import { type Choices, MAX_WHOLE_LINES, OutlineSelection } from './selections.ts';

const MOST_GONE = 5;
const MOST_MOVED = 40;
/** In elements. Anything larger lays out a page, and is no row of a list. */
const LARGEST_ROW = 80;
const FOLLOWS_VALUE = /^(checked|mixed|filled|empty|placeholder=)/;

function withoutValue(line: Line): string {
  return wording({ ...line, value: undefined, states: line.states.filter((state) => !FOLLOWS_VALUE.test(state)) });
}

function rowAround(line: Line): Line | undefined {
  let at: Line | undefined = line;
  while (at && at.role !== 'row' && at.role !== 'listitem') at = at.parent;
  return at && !(at.node as Element).getElementsByTagName('*')[LARGEST_ROW] ? at : undefined;
}

export class Changes extends OutlineSelection {
  readonly #met = new Set<Node>();
  /** Rows that were given whole, and the lines in them. */
  readonly #given = new Set<Node>();
  /** Text that a page takes away and draws again is no change. */
  readonly #removedTexts = new Map<string, Node[]>();
  readonly #listed = new Set<Node>();
  readonly #order = new Order();
  #isReordering = false;

  constructor(
    baseline: Baseline,
    private readonly options: ChangeOptions,
  ) {
    super(baseline);
  }

  protected *choose(): Choices {
    const { baseline } = this;
    const { whole } = baseline;
    const dirty = baseline.takeDirty();
    const allIsNews = whole || baseline.knowsViewport || this.options.scrolled;
    const filled = new Set<Node | undefined>(this.options.filled?.map(peekRef));
    this.#noteRemovedTexts();
    baseline.whole = false;
    const region = whole ? undefined : new Region({ wanted: dirty, only: allIsNews ? undefined : this.#seenNodes() });
    for (const line of this.linesOf(document.documentElement, { region })) {
      if (line) this.#met.add(line.node);
      const known = line && baseline.known.get(line.node);
      if (!line || this.#given.has(line.node)) yield;
      else if (
        known ? this.#differs(line, known, filled.has(line.node)) : this.#isNew(line, allIsNews ? undefined : dirty)
      )
        yield* this.#withRow(line);
      else {
        if (known && !line.container) this.#order.meet(line, known);
        if (known || !line.container) baseline.note(line, known?.ref);
        yield line.frame && { line, quiet: true };
      }
    }
    yield* this.#reordered();
    yield* this.#gone(whole);
    const afterword = takeAfterword((element) => this.#listed.has(element));
    if (afterword) yield `(${afterword})`;
    baseline.whole = whole && baseline.known.size <= MAX_WHOLE_LINES;
    if (allIsNews) baseline.noteViewport();
  }

  override printed(line: Line, ref: string | undefined): void {
    // A line that is given for its place keeps the place that the walk noted.
    const known = this.#isReordering && this.baseline.known.get(line.node);
    if (known) known.ref = ref;
    else super.printed(line, ref);
    this.#listed.add(line.node);
  }

  *#reordered(): Choices {
    const moved = this.#order.moved();
    if (moved.length === 0) return;
    this.#isReordering = true;
    yield '(in a new order:)';
    for (const line of moved.slice(0, MOST_MOVED)) yield { line };
    if (moved.length > MOST_MOVED) yield `(and ${moved.length - MOST_MOVED} more lines have moved)`;
    this.#isReordering = false;
  }

  /** What an action has scrolled into view is no news, so the answer need not wait while it is taken in. */
  afterAnswer(): void {
    const { baseline } = this;
    if (baseline.knowsViewport) return;
    for (const line of this.linesOf(document.documentElement, { region: new Region() })) {
      if (line && !line.container && !baseline.known.has(line.node)) baseline.note(line, undefined);
    }
    baseline.noteViewport();
  }

  /** Part of a row does not say which row it is, and the parts that two rows share would be left out of the second. */
  *#withRow(changed: Line): Choices {
    const row = rowAround(changed);
    if (row) yield* this.#wholeRow(row);
    if (!this.#given.has(changed.node)) yield { line: changed };
  }

  *#wholeRow({ node, parent }: Line): Choices {
    if (this.#given.has(node)) return;
    for (const line of this.linesOf(node as Element, { parent })) {
      if (!line || line.frame || this.#given.has(line.node)) continue;
      this.#met.add(line.node);
      this.#given.add(line.node);
      if (!line.container) yield { line };
    }
    this.#given.add(node);
  }

  *#seenNodes(): Generator<Node> {
    for (const [node, { line }] of this.baseline.known) yield line.surface ?? node;
  }

  #noteRemovedTexts(): void {
    for (const [node, { line }] of this.baseline.known) {
      if (line.print !== undefined || line.container || node.isConnected) continue;
      const twins = this.#removedTexts.get(line.name) ?? [];
      this.#removedTexts.set(line.name, twins);
      twins.push(node);
    }
  }

  #differs(line: Line, known: Known, filled: boolean): boolean {
    if (known.ref && line.print !== undefined && this.allocator.held(line.node as Element, line.print) !== known.ref)
      return true;
    if (this.options.hovered && line.surface && !known.line.surface) return true;
    return filled ? withoutValue(line) !== withoutValue(known.line) : wording(line) !== wording(known.line);
  }

  /** With `dirty`, a line that was never seen may only have been scrolled to, and is new only if it was touched. */
  #isNew(line: Line, dirty: Set<Node> | undefined): boolean {
    if (line.container) return false;
    const twin = line.print === undefined ? this.#removedTexts.get(line.name)?.shift() : undefined;
    const known = twin && this.baseline.known.get(twin);
    if (known) this.#order.meet(line, known);
    if (twin) return !this.baseline.known.delete(twin);
    return !dirty || (dirty.size > 0 && closest(line.node, (at) => dirty.has(at)) !== undefined);
  }

  *#gone(whole: boolean): Choices {
    const { known } = this.baseline;
    const { layouts } = this;
    const isHidden = (node: Node): boolean => {
      const element = node instanceof Element ? node : parentOf(node);
      return !element || (!(element instanceof HTMLInputElement) && !layouts.of(element));
    };
    const gone = new Map<Node, Known>();
    for (const [node, entry] of known) {
      if (this.#met.has(node)) continue;
      const worthALook = known.size <= MAX_WHOLE_LINES || entry.line.depth === 0;
      if (whole || !node.isConnected || (worthALook && isHidden(entry.line.surface ?? node))) gone.set(node, entry);
    }
    for (const node of gone.keys()) known.delete(node);
    // A row that has lost a part, such as its mark for unread, is a changed row.
    for (const [node, { line }] of [...gone]) {
      const row = rowAround(line);
      if (!row || gone.has(row.node) || !this.#met.has(row.node)) continue;
      yield* this.#wholeRow(row);
      gone.delete(node);
    }
    const isNamed = ({ container, role }: Line): boolean => !container || !/^(row|listitem|status|alert)$/.test(role);
    const outermost = [...gone.values()].filter(
      ({ line }) => isNamed(line) && !(line.parent && gone.has(line.parent.node) && isNamed(line.parent)),
    );
    const named = outermost
      .slice(0, MOST_GONE)
      .map(({ line }) =>
        wording({ ...line, name: shorten(line.name, 40), value: undefined, options: undefined, states: [] }),
      );
    const more = outermost.length - named.length;
    if (named.length > 0) yield `(gone: ${named.join(', ')}${more > 0 ? ` and ${more} more` : ''})`;
  }
}
