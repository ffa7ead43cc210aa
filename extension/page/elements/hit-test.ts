// Hit testing: the one rule for what a person could reach. Snapshots mark by it, and input is refused by it.
import type { UnreachableReason } from '../../../actions/errors.ts';
import { type Box, encloses, intersect, overlaps, type Point, pointIn } from '../../shared/geometry.ts';
import { viewportBox } from '../dom/boxes.ts';
import { parseColour } from '../dom/colours.ts';
import { domCachedValue, withDomCache } from '../dom/dom-cache.ts';
import { labelsOf } from '../dom/labels.ts';
import { listenersOf } from '../dom/listeners.ts';
import { CONTROL_ROLES, DIALOG, isTextField, roleOf } from '../dom/roles.ts';
import { closest, contains, elementAt, inDocumentOrder, parentOf } from '../dom/tree.ts';
import { isRendered, type LayoutCache, layoutCache } from '../visibility/index.ts';
import { viewOf } from './drawn-editors.ts';
import { describe, nameOf } from './names.ts';

export type HitTest =
  | { state: 'clear'; point: Point }
  /** Scrolling would bring it into view. */
  | { state: 'offscreen' }
  | { state: 'covered'; cause: string; cover: Element }
  | { state: 'unreachable'; cause: string };

/** Live, so that Chrome searches the document again only once it has changed. */
const dialogElements = document.getElementsByTagName('dialog');
const SMALLEST_TARGET = 2;
const MAX_BOXES = 12;
/** A checkbox's drawing is no larger than this, and a placeholder overhangs its field by no more than half of it. */
const LARGEST_DRAWING = 64;
const WIDGET_LEVELS = 3;
const STEPS = [0.5, 0.25, 0.75, 0.08, 0.92];
/** The last four are on the rim, which may be all that a card has left around the controls in it. */
const SPOTS: (readonly [across: number, down: number])[] = [
  ...STEPS.flatMap((down) => STEPS.map((across) => [across, down] as const)),
  [0, 0.5],
  [1, 0.5],
  [0.5, 0],
  [0.5, 1],
];
const RIM = 1.5;
const IGNORES_POINTER = 'ignores the pointer';

/** Pages lay a transparent native control over a drawing of their own, and it is the control that takes the click. */
function transparentControlBox(element: Element, layouts: LayoutCache): Box | undefined {
  if (
    !element.matches(
      'select, input:is([type=checkbox], [type=radio], [type=file], [type=range], [type=color], [type=date], [role=combobox])',
    )
  )
    return undefined;
  const parent = parentOf(element);
  const outer = parent && layouts.of(parent);
  if (!outer || !isRendered(element)) return undefined;
  const box = element.getBoundingClientRect();
  return overlaps(box, outer.innerBounds, isTextField(element) ? 0 : SMALLEST_TARGET) ? box : undefined;
}

/** A slider that is drawn by its page keeps the native one unseen in its thumb. */
export function thumbOf(element: Element, layouts: LayoutCache): Element | undefined {
  const thumb =
    element instanceof HTMLInputElement && element.type === 'range' && !layouts.box(element)
      ? element.parentElement
      : null;
  const box = thumb && isRendered(element) && layouts.box(thumb);
  return box && box.right - box.left <= LARGEST_DRAWING ? thumb : undefined;
}

/** What a person sees and clicks to work the element, and where it lies. Returns undefined if there is no such thing. */
export function findSurface(element: Element, layouts: LayoutCache): { surface: Element; box: Box } | undefined {
  const view = viewOf(element) ?? thumbOf(element, layouts);
  const own = layouts.box(view ?? element);
  if (view) return own && { surface: view, box: own };
  if (own && overlaps(own, own, SMALLEST_TARGET)) return { surface: element, box: own };
  if (element.matches('input:is([type=checkbox], [type=radio], [type=file])')) {
    for (const surface of labelsOf(element)) {
      const box = layouts.box(surface);
      if (box && overlaps(box, box, SMALLEST_TARGET)) return { surface, box };
    }
  }
  // A field that grows as it is typed into starts out as a sliver.
  const box =
    own && isTextField(element) && overlaps(own, own) && own.bottom - own.top > SMALLEST_TARGET
      ? own
      : transparentControlBox(element, layouts);
  return box && { surface: element, box };
}

/** The element itself, a drawn editor's view, or the label through which a hidden checkbox or file input is worked. */
export function surfaceOf(element: Element): Element {
  return findSurface(element, layoutCache())?.surface ?? element;
}

function isControl(element: Element): boolean {
  if (element instanceof HTMLLabelElement) return element.control !== null;
  return CONTROL_ROLES.has(roleOf(element)) || element.hasAttribute('onclick');
}

/** The box that a drop-down is drawn in, which is no more than a line higher than its field. */
function widgetAround(field: Element): Element | undefined {
  const { height } = field.getBoundingClientRect();
  let widget = field.parentElement ?? undefined;
  for (let level = 0; level < WIDGET_LEVELS; level++) {
    const outer = widget?.parentElement;
    if (!outer || outer.getBoundingClientRect().height > height + LARGEST_DRAWING / 2) break;
    if (outer.querySelectorAll('input, select, textarea').length > 1) break;
    widget = outer;
  }
  return widget;
}

/** A drop-down shows its value over its field, and opens on a click anywhere in its box. */
function isValueOf(element: Element, node: Node): boolean {
  if (!(node instanceof Element) || !element.matches('input[role=combobox]')) return false;
  const widget = widgetAround(element);
  const isPlain = closest(node, (at) => at === widget || isControl(at) || at.matches('svg, [aria-label]')) === widget;
  return isPlain && widget !== undefined && getComputedStyle(node).position !== 'fixed';
}

/** Pages draw a checkbox, or a field's placeholder, in a neighbour that lies over the control and passes the click on. */
function isDrawingOf(element: Element, node: Node): boolean {
  if (!(node instanceof Element) || !element.matches('input, textarea') || isControl(node)) return false;
  if (node.contains(element) || !element.parentElement?.contains(node) || node.matches(':has(a, button, input)'))
    return false;
  const [drawn, own] = [node.getBoundingClientRect(), element.getBoundingClientRect()];
  const hasWords = Boolean(node.textContent?.trim());
  if (element.matches('[type=checkbox], [type=radio]'))
    return !hasWords && Math.max(drawn.width, drawn.height) <= LARGEST_DRAWING;
  const { backgroundColor, opacity } = getComputedStyle(node);
  const fits = drawn.width <= own.width + LARGEST_DRAWING / 2 && drawn.height <= own.height + LARGEST_DRAWING / 2;
  return isTextField(element) && hasWords && fits && opacity !== '0' && parseColour(backgroundColor)[3] === 0;
}

/** Its listener may be further up, so a cursor or a tab stop of its own counts too, and so do marked words in a sentence. */
function mayBeOwnControl(element: Element, hit: Element): boolean {
  if (hit === element || element.matches('button, input, select, textarea, summary')) return false;
  const hasOwnWords = [...element.childNodes].some((node) => node instanceof Text && /\S/.test(node.data));
  if (hasOwnWords && !CONTROL_ROLES.has(roleOf(element)) && !(element instanceof HTMLLabelElement)) return true;
  const standsOut = (at: Element): boolean =>
    listenersOf(at).has('press') ||
    at.matches(
      '[tabindex]:not([tabindex^="-"]), [title], [aria-label], [class*=btn i], [class*=button i], [class*=icon i], svg',
    ) ||
    getComputedStyle(at).cursor !== getComputedStyle(parentOf(at) ?? at).cursor;
  return closest(hit, (at) => at === element || standsOut(at)) !== element;
}

/** Whether a click that lands on `node` works the element, and not some other control inside it. */
export function hits(element: Element, node: Node): boolean {
  if (node === element || isDrawingOf(element, node) || isValueOf(element, node)) return true;
  const view = viewOf(element) ?? thumbOf(element, layoutCache());
  const labels: readonly Element[] = view ? [view] : labelsOf(element);
  const taker = closest(node, (at) => at === element || labels.includes(at) || isControl(at));
  if (!taker) return false;
  if (taker === element || labels.includes(taker)) return true;
  // A wrapper stands for the one control that it is built around.
  if (!contains(element, taker)) return false;
  return (
    (isTextField(taker) && roleOf(element) === 'combobox') ||
    (nameOf(taker) === nameOf(element) && nameOf(element) !== '')
  );
}

/** In the document's own tree, in order. Chrome skips whole branches for one attribute, and none for a list of selectors. */
export function allDialogs(): Element[] {
  const stated = [...document.querySelectorAll('[role$=dialog]')].filter((each) => each.matches(DIALOG));
  return [...new Set([...dialogElements, ...stated])].sort(inDocumentOrder);
}

/** Asked once, since a hit test takes longer the more a page holds. */
export const hitInMiddle = domCachedValue((): Element | null => {
  const { x, y } = pointIn(viewportBox());
  return elementAt(x, y) ?? null;
});

/** The dialog that the browser itself keeps on top, making all else inert. */
export function topModal(): Element | undefined {
  // A click anywhere lands on the topmost modal dialog or its backdrop, even when that is in a shadow root.
  const hit = hitInMiddle();
  const isModal = (element: Element): boolean => element.matches('dialog:modal');
  return (hit && closest(hit, isModal)) ?? [...dialogElements].findLast(isModal);
}

/** With no article, since a snapshot says it on many lines. */
function coveredBy(cover: Element): string {
  return `covered by ${describe(cover).replace(/^the /, '')}`;
}

/** Why no pointer or key can get to a visible element, whatever is scrolled. */
export function inertCause(element: Element, modal: Element | undefined): string | undefined {
  const stop = closest(element, (at) => at === modal || at.hasAttribute('inert'));
  if (modal && !contains(modal, element)) return coveredBy(modal);
  return stop && stop !== modal ? 'inert' : undefined;
}

/** Why the element cannot be reached at all: it is hidden, inert or behind a modal dialog. */
export function unreachableCause(element: Element): string | undefined {
  const found = element.isConnected ? findSurface(element, layoutCache()) : undefined;
  return found ? inertCause(found.surface, topModal()) : 'hidden';
}

/** Names what lies on top by its dialog if it has one, a dialog's backdrop included. */
export function coverCause(cover: Element): string {
  const isBackdrop = encloses(cover.getBoundingClientRect(), viewportBox());
  const front = (isBackdrop && hitInMiddle()) || cover;
  const dialog = closest(cover, (at) => at.matches(DIALOG)) ?? closest(front, (at) => at.matches(DIALOG));
  return coveredBy(dialog ?? cover);
}

function withinRim({ left, top, right, bottom }: Box): Box {
  const rim = Math.min(RIM, (right - left) / 2, (bottom - top) / 2);
  return { left: left + rim, top: top + rim, right: right - rim, bottom: bottom - rim };
}

/**
 * Looks for a point that hits, the middle first, in each box of an element that wraps over lines. Returns what covers it
 * if none does. `wantsBest` asks for the best point, and not just any.
 */
export function findClickPoint(
  element: Element,
  surface: Element,
  box: Box,
  layouts: LayoutCache,
  wantsBest = false,
): Point | Element | undefined {
  const parent = parentOf(surface);
  const layout = layouts.of(surface);
  const clip = (layout && !layout.scrolls ? layout : parent && layouts.of(parent))?.clip ?? viewportBox();
  const lines: Box[] = [...surface.getClientRects()].filter((line) => overlaps(line, line));
  const shown = (lines.length > 0 ? lines : [box]).filter((line) => overlaps(line, clip, 0.5)).slice(0, MAX_BOXES);
  let cover: Element | undefined;
  let doubtful: Point | undefined;
  for (const [across, down] of SPOTS) {
    for (const line of shown) {
      const point = pointIn(withinRim(intersect(line, clip)), across, down);
      const hit = elementAt(point.x, point.y);
      if (!hit || !hits(element, hit)) cover ??= hit;
      else if (wantsBest && mayBeOwnControl(element, hit)) doubtful ??= point;
      else return point;
    }
  }
  return doubtful ?? cover;
}

export function causeOf(surface: Element, cover: Element): string {
  return contains(cover, surface) && getComputedStyle(surface).pointerEvents === 'none'
    ? IGNORES_POINTER
    : coverCause(cover);
}

/** Of a cause that this file words. */
export function reasonOf(cause: string | undefined): UnreachableReason {
  if (cause === undefined) return 'offscreen';
  return cause === 'hidden' ? cause : cause === IGNORES_POINTER ? 'disabled' : 'covered';
}

/** How things stand now. It never scrolls. */
export function hitTest(element: Element): HitTest {
  return withDomCache(() => runHitTest(element));
}

function runHitTest(element: Element): HitTest {
  const layouts = layoutCache();
  const found = element.isConnected ? findSurface(element, layouts) : undefined;
  if (!found) return { state: 'unreachable', cause: 'hidden' };
  const outcome = findClickPoint(element, found.surface, found.box, layouts, found.surface === element);
  // The browser's hit test passes over inert content, so a hit needs no further check.
  if (outcome && !(outcome instanceof Element)) return { state: 'clear', point: outcome };
  const cause = inertCause(found.surface, topModal());
  if (cause) return { state: 'unreachable', cause };
  return outcome
    ? { state: 'covered', cause: causeOf(found.surface, outcome), cover: outcome }
    : { state: 'offscreen' };
}
