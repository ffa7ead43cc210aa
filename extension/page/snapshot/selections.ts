// Which lines a snapshot has, and in what order.
import { viewOf } from '../elements/drawn-editors.ts';
import type { RefAllocator } from '../refs/refs.ts';
import { type LayoutCache, layoutCache } from '../visibility/index.ts';
import { Baseline } from './baseline.ts';
import type { Line } from './line.ts';
import { Outline } from './outline.ts';
import type { Choice, Selection } from './printer.ts';
import { openDialogs, Region } from './region.ts';

/** A longer page is not compared whole after each action. */
export const MAX_WHOLE_LINES = 1000;

export type Choices = Selection['choices'];

/** Draws on outlines, and tells the baseline what was printed. */
export abstract class OutlineSelection implements Selection {
  readonly choices = this.choose();
  protected readonly baseline: Baseline;
  protected allocator!: RefAllocator;
  /** The outlines under way, the innermost last. */
  readonly #outlines: Outline[] = [];

  constructor(baseline = Baseline.existing() ?? Baseline.fresh()) {
    this.baseline = baseline;
  }

  get layouts(): LayoutCache {
    return this.#outlines.at(-1)?.layouts ?? layoutCache();
  }

  resume(allocator: RefAllocator): void {
    this.allocator = allocator;
    for (const outline of this.#outlines) outline.resume();
  }

  printed(line: Line, ref: string | undefined): void {
    this.baseline.note(line, ref);
  }

  protected abstract choose(): Choices;

  protected *linesOf(...outline: ConstructorParameters<typeof Outline>): Generator<Line | undefined> {
    const made = new Outline(...outline);
    if (this.#outlines.length === 0) this.baseline.beginWalk();
    this.#outlines.push(made);
    try {
      yield* made.lines();
    } finally {
      this.#outlines.pop();
    }
  }
}

function choiceOf(line: Line | undefined): Choice | undefined {
  return line && !line.container ? { line } : undefined;
}

/** Everything inside one element. */
export class Subtree extends OutlineSelection {
  constructor(private readonly root: Element) {
    super();
  }

  protected *choose(): Choices {
    for (const line of this.linesOf(viewOf(this.root) ?? this.root))
      yield line?.node === this.root ? { line } : choiceOf(line);
  }
}

/** The whole document, in order. */
export class InOrder extends OutlineSelection {
  #lastPrinted?: Node;

  constructor() {
    super(Baseline.fresh());
  }

  override printed(line: Line, ref: string | undefined): void {
    super.printed(line, ref);
    this.#lastPrinted = line.node;
  }

  protected *choose(): Choices {
    this.baseline.noteViewport();
    for (const line of this.linesOf(document.documentElement)) yield choiceOf(line);
    this.baseline.whole = this.baseline.known.size <= MAX_WHOLE_LINES;
  }

  missesForeground(): boolean {
    if (scrollY > 0 || openDialogs(this.layouts).length > 0) return true;
    const region = new Region({ from: this.#lastPrinted });
    for (const line of this.linesOf(document.documentElement, { region })) {
      if (line && !line.container && !this.baseline.known.has(line.node)) return true;
    }
    return false;
  }
}

/** Open dialogs, then the viewport, then the rest from the top. No line comes twice. */
export class ForegroundFirst extends OutlineSelection {
  readonly #taken = new Set<Node>();

  constructor() {
    super(Baseline.fresh());
  }

  protected *choose(): Choices {
    const root = document.documentElement;
    for (const dialog of openDialogs(this.layouts)) yield* this.#untaken(this.linesOf(dialog));
    yield* this.#untaken(this.linesOf(root, { region: new Region() }));
    this.baseline.noteViewport();
    yield* this.#untaken(this.linesOf(root), '(outside the viewport, from the top)');
  }

  *#untaken(lines: Generator<Line | undefined>, heading?: string): Choices {
    let remark = heading;
    for (const line of lines) {
      if (!line || line.container || this.#taken.has(line.node)) {
        yield;
        continue;
      }
      if (remark) yield remark;
      remark = undefined;
      if (!heading) this.#taken.add(line.node);
      yield { line };
    }
  }
}
