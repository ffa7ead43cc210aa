// A point in an element, given as fractions of its box.
import type { Point } from '../../shared/geometry.ts';
import { withDomCache } from '../dom/dom-cache.ts';
import { isSecret } from '../dom/secrets.ts';
import { nextFrame } from '../dom/timing.ts';
import { closest, elementAt, parentOf } from '../dom/tree.ts';
import { coverCause, hits, surfaceOf } from '../elements/hit-test.ts';
import { describe } from '../elements/names.ts';
import type { ActionTarget } from './actionability.ts';
import { unreachable } from './scroll-into-view.ts';

/** Another document takes the input there, where no interceptor of this one sees it. */
export const FRAME = 'iframe, frame, object, embed';
/** The far edge of a box is no longer in it. */
const EDGE_PX = 0.5;

export function pointOf(element: Element, [across = 0.5, down = 0.5]: readonly number[]): Point {
  const { left, top, width, height } = surfaceOf(element).getBoundingClientRect();
  const along = (length: number, share: number): number => Math.max(EDGE_PX, Math.min(length * share, length - 1));
  return { x: left + along(width, across), y: top + along(height, down) };
}

function hitAt(element: Element, at: readonly number[]): Element | undefined {
  const { x, y } = pointOf(element, at);
  return elementAt(x, y);
}

function isInside(element: Element, hit: Element | undefined): boolean {
  const surface = surfaceOf(element);
  return hit !== undefined && closest(hit, (each) => each === surface) !== undefined;
}

/** An element can be larger than its scroller, so it is the point that is brought to the middle. */
export function scrollToPoint(element: Element, at: readonly number[]): void {
  for (
    let outer = parentOf(surfaceOf(element));
    outer && !isInside(element, hitAt(element, at));
    outer = parentOf(outer)
  ) {
    const isPage = outer === document.documentElement;
    if (!isPage && !/auto|scroll/.test(getComputedStyle(outer).overflow)) continue;
    const { left, top, width, height } = isPage
      ? new DOMRect(0, 0, innerWidth, innerHeight)
      : outer.getBoundingClientRect();
    const { x, y } = pointOf(element, at);
    (isPage ? window : outer).scrollBy({ left: x - left - width / 2, top: y - top - height / 2, behavior: 'instant' });
  }
}

/** Throws `not_reachable` unless input there would work this element, and at no greater risk than was allowed. */
export async function reachPoint({ element, stillValid }: ActionTarget, at: readonly number[]): Promise<Point> {
  if (!isInside(element, hitAt(element, at))) {
    scrollToPoint(element, at);
    await nextFrame();
  }
  return withDomCache(() => {
    const hit = hitAt(element, at);
    if (!hit) throw unreachable(element, 'that point is off screen', 'offscreen');
    const isForbidden = hit.matches(FRAME) || closest(hit, isSecret) !== undefined;
    if (!isForbidden && hits(element, hit) && stillValid(hit)) return pointOf(element, at);
    if (!isForbidden && !isInside(element, hit))
      throw unreachable(element, `at that point it is ${coverCause(hit)}`, 'covered');
    throw unreachable(element, `that point is on ${hit.matches(FRAME) ? 'a frame' : describe(hit)}`, 'other_target');
  });
}
