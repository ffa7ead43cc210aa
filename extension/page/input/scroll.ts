// Finds the scroller that `scroll` means, and scrolls it.
import { intersect, type Point, pointIn } from '../../shared/geometry.ts';
import type { Direction, Scrolled } from '../../shared/page-calls/input.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { viewportBox } from '../dom/boxes.ts';
import { listenersOf } from '../dom/listeners.ts';
import { roleOf } from '../dom/roles.ts';
import { closest, contains, descendants, elementAt } from '../dom/tree.ts';
import { topModal } from '../elements/hit-test.ts';
import { resolveRef } from '../refs/refs.ts';
import { isRendered } from '../visibility/index.ts';
import { activeSince, awaitPaint, startMonitor } from './activity-monitor.ts';
import { noteInput } from './dom-idle.ts';
import { scrollIntoSight } from './scroll-into-view.ts';
import { EVENT_INIT } from './shortcuts.ts';

/** A little of the last view stays in the next. */
const PAGE_SHARE = 0.85;
const FAR_PX = 10_000_000;
const SAMPLES = [0.5, 0.25, 0.75, 0.1, 0.9];

function isSideways(direction: Direction): boolean {
  return direction === 'left' || direction === 'right';
}

function rangeOf(element: Element, sideways: boolean): number {
  return sideways ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
}

function overflowOf(element: Element, sideways: boolean): string {
  return getComputedStyle(element)[sideways ? 'overflowX' : 'overflowY'];
}

/** Whether a person could scroll it. The page's own overflow is the root's, or else the body's. */
function scrolls(element: Element, sideways: boolean): boolean {
  if (rangeOf(element, sideways) < 1) return false;
  const root = overflowOf(document.documentElement, sideways);
  if (element === document.scrollingElement) {
    return !/hidden|clip/.test(root === 'visible' && document.body ? overflowOf(document.body, sideways) : root);
  }
  if (element === document.body && root === 'visible') return false;
  return /auto|scroll/.test(overflowOf(element, sideways));
}

/** The scroller under most of the viewport: the page, an app's main pane, or a dialog that lies over them. */
function mainScroller(sideways: boolean): Element | undefined {
  const isScroller = (element: Element): boolean => scrolls(element, sideways);
  const modal = topModal() ?? [...document.querySelectorAll('[aria-modal=true]')].findLast((each) => isRendered(each));
  const inModal = modal && [modal, ...descendants(modal)].find(isScroller);
  if (inModal) return inModal;
  const votes = new Map<Element, number>();
  for (const across of SAMPLES) {
    for (const down of SAMPLES) {
      const hit = elementAt(across * innerWidth, down * innerHeight);
      const scroller = hit && closest(hit, isScroller);
      if (scroller) votes.set(scroller, (votes.get(scroller) ?? 0) + 1);
    }
  }
  const [winner] = [...votes].sort(([, a], [, b]) => b - a);
  return winner?.[0] ?? [...descendants(document)].find(isScroller);
}

function distanceOf(direction: Direction, view: number, whole: number): number {
  const distance = direction === 'top' || direction === 'bottom' ? whole : view * PAGE_SHARE;
  return direction === 'up' || direction === 'left' || direction === 'top' ? -distance : distance;
}

/** For a list that listens for the wheel and draws its own rows. Returns undefined if nothing there listens. */
async function turnWheel(area: Element, direction: Direction): Promise<Scrolled | undefined> {
  const box = intersect(area.getBoundingClientRect(), viewportBox());
  const { x, y } = pointIn(box);
  const hit = elementAt(x, y);
  const target = hit && contains(area, hit) ? hit : area;
  // There the wheel would set a value, which scrolling has no leave to do.
  if (closest(target, (each) => each.matches('input, select') || /^(slider|spinbutton)$/.test(roleOf(each))))
    return undefined;
  const sideways = isSideways(direction);
  const list = closest(target, (each) => listenersOf(each).has('wheel')) ?? area;
  const view = sideways ? Math.min(list.clientWidth, innerWidth) : Math.min(list.clientHeight, innerHeight);
  const turn = { [sideways ? 'deltaX' : 'deltaY']: distanceOf(direction, view, FAR_PX), clientX: x, clientY: y };
  noteInput();
  const began = performance.now();
  await startMonitor();
  const isTaken = !target.dispatchEvent(new WheelEvent('wheel', { ...turn, ...EVENT_INIT }));
  if (!isTaken && !listenersOf(list).has('wheel')) return undefined;
  await awaitPaint();
  return { moved: activeSince(began) };
}

/** Returns undefined if there is nothing here to scroll that way. */
export async function scrollBy({ ref, direction }: ParamsOf<'scrollBy'>): Promise<Scrolled | undefined> {
  const sideways = isSideways(direction);
  const isScroller = (each: Element): boolean => scrolls(each, sideways);
  const element = ref ? resolveRef(ref) : undefined;
  const own = element ? [element, ...descendants(element)].find(isScroller) : mainScroller(sideways);
  const turned = own ? undefined : await turnWheel(element ?? document.documentElement, direction);
  const scroller = own ?? (element && closest(element, isScroller));
  if (turned?.moved || !scroller) return turned;
  noteInput();
  const position = (): number => (sideways ? scroller.scrollLeft : scroller.scrollTop);
  const before = position();
  const view = sideways ? Math.min(scroller.clientWidth, innerWidth) : Math.min(scroller.clientHeight, innerHeight);
  scroller.scrollBy({
    [sideways ? 'left' : 'top']: distanceOf(direction, view, scroller.scrollHeight),
    behavior: 'instant',
  });
  // A reversed list counts back from its end.
  const percent = Math.round((100 * position()) / rangeOf(scroller, sideways));
  return { moved: position() !== before, percent: position() < 0 ? 100 + percent : percent };
}

export async function revealRef(ref: string): Promise<Point> {
  noteInput();
  return scrollIntoSight(resolveRef(ref));
}
