// Caches layout for one synchronous job.
import { type Box, overlaps } from '../../shared/geometry.ts';
import { boxOf } from '../dom/boxes.ts';
import { domCachedValue } from '../dom/dom-cache.ts';
import { isDrawnAsDots } from '../dom/secrets.ts';
import { childrenOf, parentOf } from '../dom/tree.ts';
import { hasContrast } from './contrast.ts';
import { isFolded, type LayoutInfo, layoutOf, SMALLEST_TEXT } from './layout.ts';
import { isOccluded } from './occlusion.ts';

const range = new Range();

function isLegible(box: Box, layout: LayoutInfo): boolean {
  const { style } = layout;
  const height = box.bottom - box.top;
  if (height < SMALLEST_TEXT || !overlaps(box, layout.innerBounds, 1)) return false;
  if (style.visibility !== 'visible' || isFolded(layout)) return false;
  if (height > 2 * SMALLEST_TEXT && Number.parseFloat(style.fontSize) < SMALLEST_TEXT) return false;
  return !isDrawnAsDots(style) && hasContrast(layout, box);
}

/** Use it only while nothing can change or scroll. */
class LayoutCache {
  readonly #layoutInfos = new Map<Element, LayoutInfo | undefined>();

  readonly #measured = new Map<Text, Box | null>();

  readonly #layoutOf = this.within.bind(this);

  /** Returns undefined when neither the element nor anything inside it can be seen. */
  of(element: Element): LayoutInfo | undefined {
    const known = this.#layoutInfos.get(element);
    if (known) return known;
    const unknown: Element[] = [];
    let at: Element | undefined = element;
    for (; at && !this.#layoutInfos.has(at); at = parentOf(at)) unknown.push(at);
    let layout = at && this.#layoutInfos.get(at);
    for (const each of unknown.reverse()) {
      layout = layout || each === document.documentElement ? layoutOf(each, layout) : undefined;
      this.#layoutInfos.set(each, layout);
    }
    return layout;
  }

  /** The same, for a walk that already knows the parent. */
  within(element: Element, outer: LayoutInfo): LayoutInfo | undefined {
    let layout = this.#layoutInfos.get(element);
    if (!layout) {
      layout = layoutOf(element, outer);
      this.#layoutInfos.set(element, layout);
    }
    return layout;
  }

  /** Where the text lies, or undefined if a person could not read it. `layout` is its parent's. */
  textBox(text: Text, layout: LayoutInfo | undefined): Box | undefined {
    if (!layout) return undefined;
    const known = this.#measured.get(text);
    if (known !== undefined) return known ?? undefined;
    this.measure([[text, layout]]);
    return this.#measured.get(text) ?? undefined;
  }

  /** Works out `textBox` for many texts at once. */
  measure(texts: readonly [Text, LayoutInfo][]): void {
    const boxes = texts.map((each) => {
      range.selectNodeContents(each[0]);
      return boxOf(range);
    });
    // A live range slows every later change to the text that it lies in.
    range.selectNodeContents(document);
    texts.forEach((each, index) => {
      const box = boxes[index] as Box;
      this.#measured.set(each[0], isLegible(box, each[1]) ? box : null);
    });
  }

  /** As `textBox`, and nothing opaque lies over it. A covered control keeps its name, so names do not ask this. */
  isReadable(text: Text, layout: LayoutInfo | undefined): boolean {
    const box = this.textBox(text, layout);
    return Boolean(box && layout && !isOccluded(layout, box, this.#layoutOf));
  }

  /** False for a field whose value is drawn so that nobody could read it. */
  isValueReadable(field: Element): boolean {
    const layout = this.of(field);
    if (!layout || !field.matches('input:read-write, input[readonly], textarea')) return true;
    return Number.parseFloat(layout.style.fontSize) >= SMALLEST_TEXT && hasContrast(layout, this.ownBox(field));
  }

  /** Where the element's own box lies, seen or not. */
  ownBox(element: Element): Box {
    const layout = this.#layoutInfos.get(element);
    if (!layout) return boxOf(element);
    layout.box ??= boxOf(element);
    return layout.box;
  }

  /** Where the element lies, or undefined if it is not to be seen. One with no size of its own lies where its content does. */
  box(element: Element, depth = 0): Box | undefined {
    const layout = this.of(element);
    if (!layout) return undefined;
    const box = this.ownBox(element);
    if (overlaps(box, layout.bounds) && layout.style.visibility === 'visible') return box;
    if (overlaps(box, box) || depth > 8) return undefined;
    for (const child of childrenOf(element)) {
      const inner =
        child instanceof Element ? this.box(child, depth + 1) : child instanceof Text && this.textBox(child, layout);
      if (inner) return inner;
    }
    return undefined;
  }
}

export type { LayoutCache };

/** All that is read within one `withDomCache` shares one. */
export const layoutCache = domCachedValue(() => new LayoutCache());
