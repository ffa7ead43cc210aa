// The one rule for what a person could reach. The snapshot marks by it, and input is aimed and refused by it.
import { type Box, encloses, intersect, overlaps, type Point, pointIn, viewportBox } from './boxes.ts';
import { describe, nameOf } from './names.ts';
import { CONTROL_ROLES, roleOf } from './roles.ts';
import { isTextField } from './state.ts';
import { closest, contains, elementAt, parentOf } from './tree.ts';
import { Eye } from './visibility.ts';

export type Reach =
  | { state: 'clear'; point: Point }
  /** Scrolling would bring it into view. */
  | { state: 'offscreen' }
  | { state: 'covered'; cause: string; cover: Element }
  | { state: 'barred'; cause: string };

export const DIALOG = 'dialog, [role=dialog], [role=alertdialog]';
/** Live, so that Chrome searches the document again only once it has changed. */
const dialogElements = document.getElementsByTagName('dialog');
const SMALLEST_TARGET = 2;
const MAX_BOXES = 12;
const STEPS = [0.5, 0.25, 0.75, 0.08, 0.92];
const SPOTS = STEPS.flatMap((down) => STEPS.map((across) => [across, down] as const));

function labelsOf(element: Element): HTMLLabelElement[] {
  const { labels } = element as HTMLInputElement;
  return labels instanceof NodeList ? [...labels] : [];
}

/** Pages lay a transparent native control over a drawing of their own, and it is the control that takes the click. */
function glassBox(element: Element, eye: Eye): Box | undefined {
  if (
    !element.matches(
      'select, input:is([type=checkbox], [type=radio], [type=file], [type=range], [type=color], [type=date], [role=combobox])',
    )
  )
    return undefined;
  const parent = parentOf(element);
  const outer = parent && eye.sight(parent);
  if (!outer || !element.checkVisibility({ visibilityProperty: true })) return undefined;
  const box = element.getBoundingClientRect();
  return overlaps(box, outer.inside, isTextField(element) ? 0 : SMALLEST_TARGET) ? box : undefined;
}

/** What a person sees and clicks to work the element, and where it lies. Nothing if there is no such thing. */
export function findSurface(element: Element, eye: Eye): { surface: Element; box: Box } | undefined {
  const own = eye.box(element);
  if (own && overlaps(own, own, SMALLEST_TARGET)) return { surface: element, box: own };
  if (element.matches('input:is([type=checkbox], [type=radio], [type=file])')) {
    for (const surface of labelsOf(element)) {
      const box = eye.box(surface);
      if (box && overlaps(box, box, SMALLEST_TARGET)) return { surface, box };
    }
  }
  // A field that grows as it is typed into starts out as a sliver.
  const box =
    own && isTextField(element) && overlaps(own, own) && own.bottom - own.top > SMALLEST_TARGET
      ? own
      : glassBox(element, eye);
  return box && { surface: element, box };
}

/** The element itself, or the label through which a hidden checkbox, radio button or file input is worked. */
export function surfaceOf(element: Element): Element {
  return findSurface(element, new Eye())?.surface ?? element;
}

function isControl(element: Element): boolean {
  if (element instanceof HTMLLabelElement) return element.control !== null;
  return CONTROL_ROLES.has(roleOf(element)) || element.hasAttribute('onclick');
}

/** Whether a click that lands on `node` works the element, and not some other control inside it. */
export function hits(element: Element, node: Node): boolean {
  const labels: Element[] = labelsOf(element);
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

/** The dialog that the browser itself keeps on top, making all else inert. */
export function topModal(): Element | undefined {
  const { right, bottom } = viewportBox();
  // A click anywhere lands on the topmost modal dialog or its backdrop, even when that is in a shadow root.
  const hit = elementAt(right / 2, bottom / 2);
  const isModal = (element: Element): boolean => element.matches('dialog:modal');
  return (hit && closest(hit, isModal)) ?? [...dialogElements].findLast(isModal);
}

/** Why no pointer or key can get to a visible element, whatever is scrolled. */
export function inertCause(element: Element, modal: Element | undefined): string | undefined {
  const stop = closest(element, (at) => at === modal || at.hasAttribute('inert'));
  if (modal && !contains(modal, element)) return `covered by ${describe(modal)}`;
  return stop && stop !== modal ? 'inert' : undefined;
}

/** Why the element cannot be reached at all: it is hidden, inert or behind a modal dialog. */
export function barrierOf(element: Element): string | undefined {
  const found = element.isConnected ? findSurface(element, new Eye()) : undefined;
  return found ? inertCause(found.surface, topModal()) : 'hidden';
}

/** Names what lies on top by its dialog if it has one, a dialog's backdrop included. */
export function coverCause(cover: Element): string {
  const isBackdrop = encloses(cover.getBoundingClientRect(), viewportBox());
  const { right, bottom } = viewportBox();
  const front = (isBackdrop && elementAt(right / 2, bottom / 2)) || cover;
  const dialog = closest(cover, (at) => at.matches(DIALOG)) ?? closest(front, (at) => at.matches(DIALOG));
  return `covered by ${describe(dialog ?? cover)}`;
}

/** Looks for a point that hits, the middle first, in each box of an element that wraps over lines. */
export function probe(element: Element, surface: Element, box: Box, eye: Eye): Point | Element | undefined {
  const parent = parentOf(surface);
  const sight = eye.sight(surface);
  const window = (sight && !sight.scrolls ? sight : parent && eye.sight(parent))?.window ?? viewportBox();
  const lines: Box[] = [...surface.getClientRects()].filter((line) => overlaps(line, line));
  const shown = (lines.length > 0 ? lines : [box]).filter((line) => overlaps(line, window, 0.5)).slice(0, MAX_BOXES);
  let cover: Element | undefined;
  for (const [across, down] of SPOTS) {
    for (const line of shown) {
      const point = pointIn(intersect(line, window), across, down);
      const hit = elementAt(point.x, point.y);
      if (hit && hits(element, hit)) return point;
      cover ??= hit;
    }
  }
  return cover;
}

export function causeOf(surface: Element, cover: Element): string {
  return contains(cover, surface) && getComputedStyle(surface).pointerEvents === 'none'
    ? 'ignores the pointer'
    : coverCause(cover);
}

/** How things stand now. It never scrolls. */
export function reach(element: Element): Reach {
  const eye = new Eye();
  const found = element.isConnected ? findSurface(element, eye) : undefined;
  if (!found) return { state: 'barred', cause: 'hidden' };
  const outcome = probe(element, found.surface, found.box, eye);
  // The browser's hit test passes over inert content, so a hit needs no further check.
  if (outcome && !(outcome instanceof Element)) return { state: 'clear', point: outcome };
  const cause = inertCause(found.surface, topModal());
  if (cause) return { state: 'barred', cause };
  return outcome
    ? { state: 'covered', cause: causeOf(found.surface, outcome), cover: outcome }
    : { state: 'offscreen' };
}
