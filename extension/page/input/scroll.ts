// Finds the scroller that `scroll` means, and scrolls it.
import type { Point } from '../../shared/geometry.ts';
import type { Direction, Scrolled } from '../../shared/page-calls/input.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { closest, descendants, elementAt } from '../dom/tree.ts';
import { topModal } from '../elements/hit-test.ts';
import { resolveRef } from '../refs/refs.ts';
import { isRendered } from '../visibility/index.ts';
import { noteInput } from './dom-idle.ts';
import { scrollIntoReach } from './scroll-into-view.ts';

/** A little of the last view stays in the next. */
const PAGE_SHARE = 0.85;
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

function scrollerFor(element: Element, sideways: boolean): Element | undefined {
  const isScroller = (each: Element): boolean => scrolls(each, sideways);
  return [element, ...descendants(element)].find(isScroller) ?? closest(element, isScroller);
}

/** Returns undefined if there is nothing here to scroll that way. */
export function scrollBy({ ref, direction }: ParamsOf<'scrollBy'>): Scrolled | undefined {
  const sideways = isSideways(direction);
  const scroller = ref ? scrollerFor(resolveRef(ref), sideways) : mainScroller(sideways);
  if (!scroller) return undefined;
  noteInput();
  const position = (): number => (sideways ? scroller.scrollLeft : scroller.scrollTop);
  const before = position();
  const view = sideways ? Math.min(scroller.clientWidth, innerWidth) : Math.min(scroller.clientHeight, innerHeight);
  const distance = direction === 'top' || direction === 'bottom' ? scroller.scrollHeight : view * PAGE_SHARE;
  const signed = direction === 'up' || direction === 'left' || direction === 'top' ? -distance : distance;
  scroller.scrollBy({ [sideways ? 'left' : 'top']: signed, behavior: 'instant' });
  // A reversed list counts back from its end.
  const percent = Math.round((100 * position()) / rangeOf(scroller, sideways));
  return { moved: position() !== before, percent: position() < 0 ? 100 + percent : percent };
}

export async function revealRef(ref: string): Promise<Point> {
  noteInput();
  return scrollIntoReach(resolveRef(ref));
}
