// Occlusion: text that lies under something opaque. It goes by paint order, so it works out of view too.
import { type Box, encloses } from '../../shared/geometry.ts';
import { parseColour } from '../dom/colours.ts';
import { contains, parentOf } from '../dom/tree.ts';
import type { LayoutInfo } from './layout.ts';

/** These lie over a page only for the moment. */
const PASSING = 'dialog, [role], [popover], :has(a, button, input, [role])';
const OPAQUE = 0.97;
const MOST_CHILDREN = 40;
const NO_OCCLUDERS: readonly LayoutInfo[] = [];

type LayoutOf = (element: Element, outer: LayoutInfo) => LayoutInfo | undefined;

function isOpaque({ style, opacity }: LayoutInfo): boolean {
  return parseColour(style.backgroundColor)[3] * opacity > OPAQUE && style.visibility === 'visible';
}

/** Returns undefined for an element that is painted with the ordinary flow. */
function layerOf({ style, position }: LayoutInfo): number | undefined {
  const layer = Number.parseInt(style.zIndex, 10);
  if (!Number.isNaN(layer)) return layer;
  return position !== 'static' || style.transform !== 'none' || style.opacity !== '1' || style.isolation !== 'auto'
    ? 0
    : undefined;
}

/** The opaque, absolutely placed children of this element and of its ancestors. */
function occludersAround(layout: LayoutInfo, layoutOf: LayoutOf): readonly LayoutInfo[] {
  if (layout.occluders) return layout.occluders;
  let occluders = layout.outer ? occludersAround(layout.outer, layoutOf) : NO_OCCLUDERS;
  let child = layout.element.lastElementChild;
  for (let count = 0; child && count < MOST_CHILDREN; count++, child = child.previousElementSibling) {
    const occluder = layoutOf(child, layout);
    if (occluder?.position === 'absolute' && isOpaque(occluder) && !child.matches(PASSING))
      occluders = [...occluders, occluder];
  }
  layout.occluders = occluders;
  return occluders;
}

function isUnder(occluder: LayoutInfo, layout: LayoutInfo): boolean {
  const above = layerOf(occluder) ?? 0;
  for (let at: LayoutInfo | undefined = layout; at && at.element !== occluder.outer?.element; at = at.outer) {
    if (at.element === occluder.element) return false;
    const layer = layerOf(at);
    const comesLater = occluder.element.compareDocumentPosition(at.element) & Node.DOCUMENT_POSITION_FOLLOWING;
    if (layer !== undefined && (layer > above || (layer === above && comesLater))) return false;
  }
  return above >= 0;
}

/** A negative `z-index` puts a box under the backgrounds of its own ancestors. */
function isBehindAncestor(layout: LayoutInfo, box: Box): boolean {
  const sunk = layout.positioned;
  if (!sunk || (layerOf(sunk) ?? 0) >= 0) return false;
  for (let at = sunk.outer; at?.outer && at.element !== document.body; at = at.outer) {
    const startsStack =
      at.style.zIndex !== 'auto' ||
      /^(fixed|sticky)$/.test(at.position) ||
      layerOf({ ...at, position: 'static' }) === 0;
    if (startsStack) return false;
    if (isOpaque(at) && encloses(at.element.getBoundingClientRect(), box)) return true;
  }
  return false;
}

/** `box` is where the text lies, and `layout` is its parent's. */
export function isOccluded(layout: LayoutInfo, box: Box, layoutOf: LayoutOf): boolean {
  const occluders = occludersAround(layout, layoutOf);
  if (occluders.length === 0 && !layout.positioned) return false;
  const core = { left: box.left, right: box.right, top: box.top + 2, bottom: box.bottom - 2 };
  const covers = (occluder: LayoutInfo): boolean =>
    encloses(occluder.element.getBoundingClientRect(), core) &&
    encloses(occluder.bounds, core) &&
    isUnder(occluder, layout);
  return occluders.some(covers) || isBehindAncestor(layout, core);
}

/**
 * A stricter test for one text that is in view, by hit test. It also counts what only lies over the page for the moment,
 * such as a dialog or a fixed bar.
 */
export function isCoveredNow(text: Text): boolean {
  const range = new Range();
  range.selectNodeContents(text);
  const [box] = range.getClientRects();
  const root = text.getRootNode() as Document | ShadowRoot;
  const stack = box ? root.elementsFromPoint((box.left + box.right) / 2, (box.top + box.bottom) / 2) : [];
  const own = stack.findIndex((each) => contains(each, text));
  // A text that ignores the pointer is not in the stack, so nothing says what is above it.
  const isInStack = own >= 0 && getComputedStyle(parentOf(text) as Element).pointerEvents !== 'none';
  return isInStack && stack.slice(0, own).some(hasOpaqueBackground);
}

export function hasOpaqueBackground(element: Element): boolean {
  const { backgroundColor, opacity } = getComputedStyle(element);
  return (
    parseColour(backgroundColor)[3] * Number(opacity) > OPAQUE && element.checkVisibility({ opacityProperty: true })
  );
}
