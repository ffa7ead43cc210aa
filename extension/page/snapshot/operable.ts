// Whether a person could work an element that has no control's role.
import { type Colour, overlaps } from '../../shared/geometry.ts';
import { parseColour } from '../dom/colours.ts';
import { DROP_ZONE, invitesDrop, isDashed } from '../dom/drop-zones.ts';
import { hasHoverEffect } from '../dom/hover-styles.ts';
import { hearsPress, listenersOf, listensForItems, listensForShapes } from '../dom/listeners.ts';
import { CONTROL_ROLES } from '../dom/roles.ts';
import { closest, nodesIn } from '../dom/tree.ts';
import type { LayoutCache, LayoutInfo } from '../visibility/index.ts';
import { iconOf } from './icons.ts';

export const HANDLED = `[onclick], [ondblclick], [onmousedown], [onmouseup], [onpointerdown], [oncontextmenu], [onmouseover], [onmouseenter],
  [draggable=true], [tabindex]:not([tabindex^="-"]), [aria-haspopup], [aria-expanded], [aria-selected], [aria-sort],
  ${DROP_ZONE}, canvas, video, audio`;
const INVITING = /^(pointer|grab|move|zoom-in|context-menu|copy|crosshair|\w+-resize)$/;
const CONTROL = [
  'a[href], button, input, select, textarea, label, legend',
  ...[...CONTROL_ROLES].map((role) => `[role=${role}]`),
].join();
const STRUCTURE = 'table, form, [role=grid], [role=tree], [role=dialog]';
const AREAS = new Set(['region', 'group', 'list']);
const SMALLEST_AREA = 16;
const ITEMS = new Set(['listitem', 'row']);
/** In elements. One that holds more listens on behalf of what is inside it. */
const LARGEST_LISTENER = 100;
const LARGEST_ICON = 48;

/** One whose words all belong to controls inside it listens for those. */
function isWrapper(element: Element): boolean {
  const isControl = (part: Element): boolean => part.matches(CONTROL) || listenersOf(part).has('press');
  const texts = nodesIn(element, NodeFilter.SHOW_TEXT).filter((text) => /[\p{L}\p{N}]/u.test(text.textContent ?? ''));
  if (texts.length === 0 || element.querySelector(STRUCTURE))
    return element.querySelector(`${CONTROL}, ${STRUCTURE}`) !== null;
  return texts.every((text) => closest(text, (at) => at === element || isControl(at)) !== element);
}

function listensForItself(element: Element): boolean {
  const kinds = listenersOf(element);
  if (kinds.size === 0) return false;
  const isOnlyTooltip =
    kinds.size === 1 && kinds.has('hover') && element.getAttributeNames().some((name) => /tip|title/.test(name));
  if (isOnlyTooltip) return false;
  if (element.localName === 'svg' || !element.firstElementChild) return true;
  const { width, height } = element.getBoundingClientRect();
  if (width > innerWidth / 2 && height > innerHeight / 2) return false;
  if (kinds.has('drop')) return true;
  return !element.getElementsByTagName('*')[LARGEST_LISTENER] && !isWrapper(element);
}

/** What holds it takes its clicks for it. */
function isHeardItem({ element, tag, outer }: LayoutInfo): boolean {
  if (element instanceof SVGElement) {
    const isShape = tag === 'text' || element instanceof SVGGeometryElement;
    return (
      isShape &&
      element.ownerSVGElement !== null &&
      listensForShapes(element.ownerSVGElement) &&
      !hearsPress(element.parentElement?.closest('g') ?? element)
    );
  }
  if (tag === 'td') {
    const body = outer?.outer;
    const table = [body?.element, body?.outer?.element].find((each) => each && hearsPress(each));
    return (
      table !== undefined &&
      !table.getElementsByTagName('*')[LARGEST_LISTENER] &&
      !element.firstElementChild &&
      /\S/.test(element.textContent)
    );
  }
  const list = outer?.element;
  return (
    list !== undefined &&
    hearsPress(list) &&
    listensForItems(list) &&
    (list.hasAttribute('onclick') || listensForItself(list))
  );
}

/** A row that is clicked as a whole hands its cursor down to its star and its bin. */
function isIconInRow(element: Element, { tag }: LayoutInfo): boolean {
  if (
    !element.hasAttributes() ||
    (tag !== 'svg' && element.firstChild) ||
    !element.closest('tr, li, [role=row], [role=listitem]')
  )
    return false;
  const { width, height } = element.getBoundingClientRect();
  return (
    Math.max(width, height) <= LARGEST_ICON && !element.parentElement?.closest('svg') && iconOf(element).length > 0
  );
}

/** `isInRow`: the nearest line above it is a row's. */
export function looksOperable(
  element: Element,
  role: string,
  layout: LayoutInfo,
  cursor: string,
  outerCursor: string,
  isInRow: boolean,
): boolean {
  if (!layout.outer || (layout.tag === 'body' && element === document.body)) return false;
  // The cursor is inherited, so it marks only the outermost element that has it, and the items of a list that has it.
  if (INVITING.test(cursor) && (cursor !== outerCursor || ITEMS.has(role) || (isInRow && isIconInRow(element, layout))))
    return true;
  if (listensForItself(element) || isHeardItem(layout) || (cursor !== 'pointer' && hasHoverEffect(element, 'cursor')))
    return true;
  const { firstChild } = element;
  // One with a name is a place to jump to.
  if (layout.tag === 'a' && firstChild && !element.matches('[name], :is(h1, h2, h3, h4, h5, h6) > *')) return true;
  if (firstChild instanceof Text && invitesDrop(firstChild.data)) return true;
  return (
    element.hasAttributes() && (element.matches(HANDLED) || (layout.display !== 'inline' && isDashed(layout.style)))
  );
}

function hexOf(colour: Colour): string {
  return colour
    .slice(0, 3)
    .map((channel) => Math.round(channel).toString(16).padStart(2, '0'))
    .join('');
}

/** As states: what tells one element with no words from the next. */
export function appearanceOf(element: Element, { tag, style }: LayoutInfo): string[] {
  if (listenersOf(element).has('drop')) return ['drop target'];
  const icon = iconOf(element);
  if (icon.length > 0) return icon;
  const isShape = element instanceof SVGGeometryElement;
  const colour = parseColour(
    isShape ? style.fill.replace('none', style.stroke.replace('none', 'transparent')) : style.backgroundColor,
  );
  return [
    ...(isShape || tag === 'canvas' || tag === 'svg' ? [tag] : []),
    ...(colour[3] > 0 ? [`color=#${hexOf(colour)}`] : []),
  ];
}

/** A board's column is where a card can be dragged to, above all when it has none. */
export function isEmptyArea(element: Element, role: string, layouts: LayoutCache): boolean {
  if (!AREAS.has(role) || !element.matches('[aria-label], [aria-labelledby]') || element.childElementCount > 1)
    return false;
  const box =
    !element.querySelector(':not(div, ul, ol), [role]') && !element.textContent.trim() && layouts.box(element);
  return Boolean(box && overlaps(box, box, SMALLEST_AREA));
}
