// Whether a person could work an element that has no control's role.
import { DROP_ZONE, invitesDrop, isDashed } from '../dom/drop-zones.ts';
import type { LayoutInfo } from '../visibility/index.ts';

const HANDLED = `[onclick], [ondblclick], [onmousedown], [onmouseup], [onpointerdown], [oncontextmenu], [onmouseover], [onmouseenter],
  [draggable=true], [tabindex]:not([tabindex^="-"]), [aria-haspopup], [aria-expanded], [aria-selected], [aria-sort],
  ${DROP_ZONE}, canvas, video, audio`;
const INVITING = /^(pointer|grab|move|zoom-in|context-menu|copy)$/;
const ITEMS = new Set(['listitem', 'row']);

/** A page's listeners cannot be seen from here. */
export function looksOperable(
  element: Element,
  role: string,
  layout: LayoutInfo,
  cursor: string,
  outerCursor: string,
): boolean {
  if (!layout.outer || (layout.tag === 'body' && element === document.body)) return false;
  // The cursor is inherited, so it marks only the outermost element that has it, and the items of a list that has it.
  if (INVITING.test(cursor) && (cursor !== outerCursor || ITEMS.has(role))) return true;
  const { firstChild } = element;
  if (firstChild instanceof Text && invitesDrop(firstChild.data)) return true;
  return (
    element.hasAttributes() && (element.matches(HANDLED) || (layout.display !== 'inline' && isDashed(layout.style)))
  );
}
