import type { Sight } from '../dom/sight.ts';
import { childrenOf, parentOf } from '../dom/tree.ts';
import { Eye } from '../dom/visibility.ts';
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
  element?: Element;
  sight?: Sight;
  children: readonly Node[];
  index: number;
  state: State;
}

/** A walk of the flat tree that can stop after any node and go on later. Depth costs it no call stack. */
export class Walk<State> {
  eye = new Eye();
  readonly #levels: Level<State>[];
  readonly #visitor: Visitor<State>;

  constructor(root: Element, state: State, visitor: Visitor<State>) {
    const parent = parentOf(root);
    this.#visitor = visitor;
    this.#levels = [{ element: parent, sight: parent && this.eye.sight(parent), children: [root], index: 0, state }];
  }

  /** Call after a pause, in which the page may have changed or scrolled. */
  resume(): void {
    this.eye = new Eye();
    for (const level of this.#levels) level.sight = level.element && this.eye.sight(level.element);
  }

  /** False at the end. */
  step(): boolean {
    const level = this.#levels.at(-1);
    if (!level) return false;
    if (level.children.length >= PREVIEWED_ROWS && level.index % PREVIEWED_ROWS === 0) this.#preview(level);
    const node = level.children[level.index++];
    if (!node) {
      this.#levels.pop();
      this.#visitor.leave(level.state, this.#levels.at(-1)?.state ?? level.state);
    } else if (node instanceof Element) this.#enter(node, level);
    else if (node instanceof Text && level.sight) this.#visitor.text(node, level.sight, level.state);
    return true;
  }

  #preview({ children, index, sight, state }: Level<State>): void {
    if (sight && !this.#visitor.isChoosy?.(state))
      preview(children.slice(index, index + PREVIEWED_ROWS), sight, this.eye);
  }

  #enter(element: Element, outer: Level<State>): void {
    const sight = outer.sight ? this.eye.sightWithin(element, outer.sight) : this.eye.sight(element);
    const state = this.#visitor.enter(element, sight, outer.state);
    if (state === undefined || !sight) return;
    const children = childrenOf(element);
    this.#levels.push({
      element,
      sight,
      children: this.#visitor.select?.(children, state) ?? children,
      index: 0,
      state,
    });
  }
}
