// The part of a page that is in the viewport, and any elements that are wanted wherever they are.
import { type Box, overlaps, pointIn } from '../../shared/geometry.ts';
import { viewportBox } from '../dom/boxes.ts';
import { DIALOG } from '../dom/roles.ts';
import { closest, elementAt, isBlock, parentOf } from '../dom/tree.ts';
import { allDialogs, hitInMiddle, topModal } from '../elements/hit-test.ts';
import type { LayoutCache, LayoutInfo } from '../visibility/index.ts';

const STRIDE = 32;
const PROBES = [0.03, 0.5, 0.97];

function probed(): Element[] {
  const viewport = viewportBox();
  const points = PROBES.flatMap((down) => PROBES.map((across) => pointIn(viewport, across, down)));
  return points.flatMap(({ x, y }) => elementAt(x, y) ?? []);
}

/** The open dialogs, the topmost first. */
export function openDialogs(layouts: LayoutCache): Element[] {
  const middle = hitInMiddle();
  const front = [topModal(), middle && closest(middle, (at) => at.matches(DIALOG))];
  const all = [...front, ...allDialogs().reverse()];
  return [...new Set(all)].filter((dialog): dialog is Element => Boolean(dialog && layouts.box(dialog)));
}

function addWithAncestors(set: Set<Node>, nodes: Iterable<Node>): void {
  for (const start of nodes) for (let at: Node | undefined = start; at && !set.has(at); at = parentOf(at)) set.add(at);
}

interface Bounds {
  /** Wanted whole, wherever they are. */
  wanted?: ReadonlySet<Node>;
  /** What comes before this node's block is left out. */
  from?: Node;
  /** Of the viewport, only the blocks that hold one of these are wanted. */
  only?: Iterable<Node>;
}

export class Region {
  readonly #wanted: ReadonlySet<Node>;
  /** Elements that lead to something wanted, or to something that floats in view far from its parent. */
  readonly #leading = new Set<Node>();
  /** The siblings before each of these are left out. */
  readonly #firsts = new Set<Node>();
  readonly #only?: Set<Node>;
  readonly #viewport = viewportBox();

  constructor({ wanted = new Set(), from, only }: Bounds = {}) {
    this.#wanted = wanted;
    for (let at = from && closest(from, isBlock); at; at = parentOf(at)) this.#firsts.add(at);
    addWithAncestors(this.#leading, [...wanted, ...probed()]);
    if (!only) return;
    this.#only = new Set();
    addWithAncestors(this.#only, [...wanted, ...only]);
  }

  holds(element: Element, { clip, outer, scrolls }: LayoutInfo): 'wholly' | 'partly' | undefined {
    if (this.#wanted.has(element)) return 'wholly';
    if (this.#only?.has(element) === false) return undefined;
    if (!outer || this.#leading.has(element)) return 'partly';
    const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
    if (width * height === 0 || overlaps({ left, top, right, bottom }, clip)) return 'partly';
    // Content can hang out of the bottom of a box that has itself scrolled away.
    return !scrolls && overlaps({ left, top, right, bottom: top + element.scrollHeight }, clip) ? 'partly' : undefined;
  }

  /** In a long list, a stretch whose two ends lie off the same edge of the viewport is not looked at. */
  narrow(all: readonly Node[]): readonly Node[] {
    const first = this.#firsts.size > 0 ? all.findIndex((child) => this.#firsts.has(child)) : 0;
    const children = first > 0 ? all.slice(first) : all;
    if (children.length < 4 * STRIDE) return children;
    const kept: Node[] = [];
    for (let from = 0; from < children.length; from += STRIDE) {
      const stretch = children.slice(from, from + STRIDE);
      const [first, last] = [stretch.find(isElement), stretch.findLast(isElement)].map((end) =>
        this.#side(end?.getBoundingClientRect()),
      );
      kept.push(...(first && first === last ? stretch.filter((node) => this.#leading.has(node)) : stretch));
    }
    return kept;
  }

  #side(box: Box | undefined): 'above' | 'below' | undefined {
    if (!box || box.top === box.bottom) return undefined;
    return box.bottom < 0 ? 'above' : box.top > this.#viewport.bottom ? 'below' : undefined;
  }
}

function isElement(node: Node): node is Element {
  return node instanceof Element;
}
