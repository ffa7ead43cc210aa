// Scrolls an element to where a click hits it.
import { PosternError, type UnreachableReason } from '../../../actions/errors.ts';
import { intersect, type Point, pointIn } from '../../shared/geometry.ts';
import { viewportBox } from '../dom/boxes.ts';
import { nextFrame } from '../dom/timing.ts';
import { closest, contains } from '../dom/tree.ts';
import { hitTest, reasonOf, surfaceOf } from '../elements/hit-test.ts';
import { sentenceAbout } from '../elements/names.ts';
import { activeSince, passingAnimations } from './activity-monitor.ts';

/** Where in its scroller an element is tried, in turn: the shift is a share of the viewport's height. */
const PLACEMENTS: ({ shift?: number } & ScrollIntoViewOptions)[] = [
  { block: 'center', inline: 'nearest' },
  { block: 'center', inline: 'center', shift: -0.25 },
  { block: 'center', inline: 'center', shift: 0.25 },
  { block: 'end', inline: 'end' },
  { block: 'start', inline: 'start' },
  { block: 'end', inline: 'start' },
  { block: 'start', inline: 'end' },
];

/** How long a cover that is fading or sliding away is given to go. */
const PASSING_COVER_MS = 1000;
const RECENT_MS = 100;

export function unreachable(
  element: Element,
  cause: string,
  reason: UnreachableReason = reasonOf(cause),
): PosternError {
  return new PosternError('not_reachable', sentenceAbout(element, `cannot be reached: ${cause}`), { reason });
}

export function scrollToPlacement(element: Element, placement: number): void {
  const { shift = 0, ...where } = PLACEMENTS[placement] ?? {};
  const surface = surfaceOf(element);
  // An element with `display: contents` has no box to scroll to.
  const boxed = surface.getClientRects().length > 0 ? surface : (surface.firstElementChild ?? surface);
  boxed.scrollIntoView({ ...where, behavior: 'instant' });
  if (shift === 0) return;
  const scrolls = (each: Element): boolean => each !== boxed && each.scrollTop > 0;
  (closest(boxed, scrolls) ?? window).scrollBy({ top: shift * innerHeight, behavior: 'instant' });
}

function staysPut(element: Element): boolean {
  return /fixed|sticky|absolute/.test(getComputedStyle(element).position);
}

function tryPlacements(element: Element): ReturnType<typeof hitTest> {
  let found = hitTest(element);
  for (const placement of PLACEMENTS.keys()) {
    const mayHelp = found.state === 'offscreen' || (found.state === 'covered' && closest(found.cover, staysPut));
    if (!mayHelp) break;
    scrollToPlacement(element, placement);
    found = hitTest(element);
  }
  return found;
}

/**
 * Scrolls only if it must, and returns a point that hits the element. Throws `not_reachable` with the cause.
 * `isCoverLeaving` gives a cover time to go even on a page that is still.
 */
export async function scrollIntoReach(element: Element, isCoverLeaving = false): Promise<Point> {
  const limit = performance.now() + PASSING_COVER_MS;
  let isActive = isCoverLeaving || activeSince(performance.now() - RECENT_MS);
  let found = tryPlacements(element);
  // A page hears of an animation's end only in the next frame, so there is always one more look.
  for (let mayClear = true; found.state !== 'clear' && performance.now() < limit && mayClear; ) {
    isActive ||= passingAnimations().length > 0;
    mayClear = isActive;
    await nextFrame();
    found = hitTest(element);
    if (found.state === 'offscreen') found = tryPlacements(element);
  }
  if (found.state === 'clear') return found.point;
  if (found.state === 'offscreen')
    throw unreachable(element, 'it is off screen, and scrolling does not help', 'offscreen');
  throw unreachable(element, found.cause);
}

/** The same for what gets no click: a list may be filled by its own options. */
export async function scrollIntoSight(element: Element, isCoverLeaving = false): Promise<Point> {
  if (hitTest(element).state === 'offscreen') scrollToPlacement(element, 0);
  const found = hitTest(element);
  if (found.state !== 'covered' || !contains(element, found.cover)) return scrollIntoReach(element, isCoverLeaving);
  return pointIn(intersect(found.cover.getBoundingClientRect(), viewportBox()));
}
