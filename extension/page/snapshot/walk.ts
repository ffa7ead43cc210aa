// A walk of the flat tree that can stop after any node and go on later. Depth costs it no call stack.
import { childrenOf, parentOf } from '../dom/tree.ts';
import { type LayoutInfo, layoutCache } from '../visibility/index.ts';
import { PREFETCHED_ROWS, prefetchStyles } from './style-prefetch.ts';

/** `State` is what an element hands down to its content. */
export interface Visitor<State> {
  /** `layout` is absent for an element that cannot be seen. Returning undefined skips the content. */
  enter(element: Element, layout: LayoutInfo | undefined, outer: State): State | undefined;
  text(text: Text, layout: LayoutInfo, state: State): void;
  leave(state: State, outer: State): void;
  /** True where children that are out of view will be skipped. */
  skipsOffscreen?(state: State): boolean;
  /** Narrows the children before any is looked at. */
  select?(children: readonly Node[], state: State): readonly Node[];
}

interface Level<State> {
  readonly element?: Element;
  layout?: LayoutInfo;
  readonly children: readonly Node[];
  readonly state: State;
  /** Where the walk goes on once this level is done. */
  readonly outer?: Position<State>;
}

/** The child that is visited next. */
export interface Position<State> {
  readonly level: Level<State>;
  readonly index: number;
}

export class Walk<State> {
  layouts = layoutCache();
  #level: Level<State> | undefined;
  #index = 0;

  constructor(
    root: Element,
    state: State,
    private readonly visitor: Visitor<State>,
  ) {
    const parent = parentOf(root);
    this.#level = {
      element: parent,
      layout: parent && this.layouts.of(parent),
      children: [root],
      state,
      outer: undefined,
    };
  }

  /** Returns undefined at the end. */
  get position(): Position<State> | undefined {
    return this.#level && { level: this.#level, index: this.#index };
  }

  set position(position: Position<State> | undefined) {
    this.#level = position?.level;
    this.#index = position?.index ?? 0;
  }

  /** Call after a pause, in which the page may have changed or scrolled. */
  resume(): void {
    this.layouts = layoutCache();
    for (let level = this.#level; level; level = level.outer?.level)
      level.layout = level.element && this.layouts.of(level.element);
  }

  /** False at the end. */
  step(): boolean {
    const level = this.#level;
    if (!level) return false;
    if (level.children.length >= PREFETCHED_ROWS && this.#index % PREFETCHED_ROWS === 0) this.#prefetchStyles(level);
    const node = level.children[this.#index++];
    if (!node) {
      this.position = level.outer;
      this.visitor.leave(level.state, (level.outer?.level ?? level).state);
    } else if (node instanceof Element) this.#enter(node, level);
    else if (node instanceof Text && level.layout) this.visitor.text(node, level.layout, level.state);
    return true;
  }

  #prefetchStyles({ children, layout, state }: Level<State>): void {
    if (layout && !this.visitor.skipsOffscreen?.(state))
      prefetchStyles(children.slice(this.#index, this.#index + PREFETCHED_ROWS), layout, this.layouts);
  }

  #enter(element: Element, outer: Level<State>): void {
    const layout = outer.layout ? this.layouts.within(element, outer.layout) : this.layouts.of(element);
    const state = this.visitor.enter(element, layout, outer.state);
    if (state === undefined || !layout) return;
    const all = childrenOf(element);
    const children = this.visitor.select?.(all, state) ?? all;
    this.#level = { element, layout, children, state, outer: this.position };
    this.#index = 0;
  }
}
