// Text that lies under something opaque. It goes by paint order and not by hit test, so it works out of view too.
import { type Box, encloses } from './boxes.ts';
import { parseColour } from './colours.ts';
import type { Sight } from './sight.ts';

/** These lie over a page only for the moment. */
const PASSING = 'dialog, [role], [popover], :has(a, button, input, [role])';
const MOST_CHILDREN = 40;
const NO_LIDS: readonly Sight[] = [];

type Look = (element: Element, outer: Sight) => Sight | undefined;

function isOpaque({ style, opacity }: Sight): boolean {
  return parseColour(style.backgroundColor)[3] * opacity > 0.97 && style.visibility === 'visible';
}

/** Nothing for an element that is painted with the ordinary flow. */
function layerOf({ style, position }: Sight): number | undefined {
  const layer = Number.parseInt(style.zIndex, 10);
  if (!Number.isNaN(layer)) return layer;
  return position !== 'static' || style.transform !== 'none' || style.opacity !== '1' || style.isolation !== 'auto'
    ? 0
    : undefined;
}

/** The opaque, absolutely placed children of this element and of its ancestors. */
function lidsAround(sight: Sight, look: Look): readonly Sight[] {
  if (sight.lids) return sight.lids;
  let lids = sight.outer ? lidsAround(sight.outer, look) : NO_LIDS;
  let child = sight.element.lastElementChild;
  for (let count = 0; child && count < MOST_CHILDREN; count++, child = child.previousElementSibling) {
    const lid = look(child, sight);
    if (lid?.position === 'absolute' && isOpaque(lid) && !child.matches(PASSING)) lids = [...lids, lid];
  }
  sight.lids = lids;
  return lids;
}

function isUnder(lid: Sight, sight: Sight): boolean {
  const above = layerOf(lid) ?? 0;
  for (let at: Sight | undefined = sight; at && at.element !== lid.outer?.element; at = at.outer) {
    if (at.element === lid.element) return false;
    const layer = layerOf(at);
    const comesLater = lid.element.compareDocumentPosition(at.element) & Node.DOCUMENT_POSITION_FOLLOWING;
    if (layer !== undefined && (layer > above || (layer === above && comesLater))) return false;
  }
  return above >= 0;
}

/** A negative `z-index` puts a box under the backgrounds of its own ancestors. */
function hasSunk(sight: Sight, box: Box): boolean {
  const sunk = sight.positioned;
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

/** `box` is where the text lies, and `sight` is its parent's. */
export function isBuried(sight: Sight, box: Box, look: Look): boolean {
  const lids = lidsAround(sight, look);
  if (lids.length === 0 && !sight.positioned) return false;
  const core = { left: box.left, right: box.right, top: box.top + 2, bottom: box.bottom - 2 };
  const covers = (lid: Sight): boolean =>
    encloses(lid.element.getBoundingClientRect(), core) && encloses(lid.reach, core) && isUnder(lid, sight);
  return lids.some(covers) || hasSunk(sight, core);
}
