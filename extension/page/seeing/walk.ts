import type { Sight } from '../dom/sight.ts';
import { childrenOf, parentOf } from '../dom/tree.ts';
import { openEye } from '../dom/visibility.ts';
import { PREVIEWED_ROWS, preview } from './preview.ts';

/** `State` is what an element hands down to its content. */
export interface Visitor<State> {
  /** `sight` is absent for an element that cannot be seen. Giving nothing skips the content. */
  enter(element: Element, sight: Sight | undefined, outer: State): State | undefined;
  text(text: Text, sight: Sight, state: State): void;
  leave(state: State, outer: State): void;
  /** True where children that are out of view will be skipped. */
  isChoosy?(state: State): boolean;
  /** Narrows the children before any is looked at. */
  select?(children: readonly Node[], state: State): readonly Node[];
}

interface Level<State> {
  readonly element?: Element;
  sight?: Sight;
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

/** A walk of the flat tree that can stop after any node and go on later. Depth costs it no call stack. */
export class Walk<State> {
  eye = openEye();
  #level: Level<State> | undefined;
  #index = 0;
  readonly #visitor: Visitor<State>;

  constructor(root: Element, state: State, visitor: Visitor<State>) {
    const parent = parentOf(root);
    this.#visitor = visitor;
    this.#level = {
      element: parent,
      sight: parent && this.eye.sight(parent),
      children: [root],
      state,
      outer: undefined,
    };
  }

  /** Nothing at the end. */
  get position(): Position<State> | undefined {
    return this.#level && { level: this.#level, index: this.#index };
  }

  set position(position: Position<State> | undefined) {
    this.#level = position?.level;
    this.#index = position?.index ?? 0;
  }

  /** Call after a pause, in which the page may have changed or scrolled. */
  resume(): void {
    this.eye = openEye();
    for (let level = this.#level; level; level = level.outer?.level)
      level.sight = level.element && this.eye.sight(level.element);
  }

  /** False at the end. */
  step(): boolean {
    const level = this.#level;
    if (!level) return false;
    if (level.children.length >= PREVIEWED_ROWS && this.#index % PREVIEWED_ROWS === 0) this.#preview(level);
    const node = level.children[this.#index++];
    if (!node) {
      this.position = level.outer;
      this.#visitor.leave(level.state, (level.outer?.level ?? level).state);
    } else if (node instanceof Element) this.#enter(node, level);
    else if (node instanceof Text && level.sight) this.#visitor.text(node, level.sight, level.state);
    return true;
  }

  #preview({ children, sight, state }: Level<State>): void {
    if (sight && !this.#visitor.isChoosy?.(state))
      preview(children.slice(this.#index, this.#index + PREVIEWED_ROWS), sight, this.eye);
  }

  #enter(element: Element, outer: Level<State>): void {
    const sight = outer.sight ? this.eye.sightWithin(element, outer.sight) : this.eye.sight(element);
    const state = this.#visitor.enter(element, sight, outer.state);
    if (state === undefined || !sight) return;
    const all = childrenOf(element);
    const children = this.#visitor.select?.(all, state) ?? all;
    this.#level = { element, sight, children, state, outer: this.position };
    this.#index = 0;
  }
}
