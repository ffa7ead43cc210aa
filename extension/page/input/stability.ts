// Waits for an element to stop moving.
import { LIMITS } from '../../../actions/limits.ts';
import type { Point } from '../../shared/geometry.ts';
import { nextFrame } from '../dom/timing.ts';
import { closest } from '../dom/tree.ts';
import { surfaceOf } from '../elements/hit-test.ts';
import { activeSince, passingAnimations, restyledSince } from './activity-monitor.ts';
import { unreachable } from './scroll-into-view.ts';

/** A script that moves an element changes the document at least this often. */
const RECENT_MS = 120;
const STILL_MS = 30;
/** One that has been seen to move may only be between two steps. */
const STILL_AFTER_MOVING_MS = 200;
/** An element that bobs for this long without leaving a spot is as still as it will get. */
const BOBBING_MS = 1000;
const SLOWEST_FRAME_MS = 1000;
/** A stall stops the page's timers and animations too, so it says little of rest. */
const MOST_MS_PER_FRAME = 35;

const ONLY_PAINTS =
  /^(offset|computedOffset|easing|composite|opacity|filter|visibility|(background|outline).*|.*(olor|Shadow))$/;

/** Asked of the animations themselves, since a busy browser may draw no frame of one for a while. */
function isAnimated(element: Element): boolean {
  const moves = ({ playState, effect }: Animation): boolean =>
    playState === 'running' &&
    effect instanceof KeyframeEffect &&
    effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => !ONLY_PAINTS.test(property)));
  return closest(element, (at) => at.getAnimations().some(moves)) !== undefined;
}

/** Without any of these signs nothing can be moving it, and no frame need be waited for. */
function mayBeMoving(element: Element): boolean {
  const isActive = activeSince(performance.now() - RECENT_MS) || passingAnimations().length > 0;
  return isActive || element.getRootNode() !== document || isAnimated(element);
}

function centreOf({ x, y, width, height }: DOMRect): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export async function waitForStable(element: Element): Promise<void> {
  const surface = surfaceOf(element);
  const began = performance.now();
  const wasMoved = closest(surface, (at) => restyledSince(at, began - 2 * STILL_AFTER_MOVING_MS)) !== undefined;
  if (!wasMoved && !mayBeMoving(surface)) return;
  const first = centreOf(surface.getBoundingClientRect());
  let [anchor, strayed, needed] = [first, false, wasMoved ? STILL_AFTER_MOVING_MS : STILL_MS];
  let [lookedAt, watchedFor, stillFor] = [began, 0, 0];
  while (performance.now() < began + LIMITS.restMs) {
    await nextFrame(SLOWEST_FRAME_MS);
    const [now, box] = [performance.now(), surface.getBoundingClientRect()];
    const passed = Math.min(now - lookedAt, MOST_MS_PER_FRAME);
    [lookedAt, watchedFor, stillFor] = [now, watchedFor + passed, stillFor + passed];
    const centre = centreOf(box);
    if (Math.hypot(centre.x - anchor.x, centre.y - anchor.y) >= 1) {
      [anchor, stillFor, needed] = [centre, 0, STILL_AFTER_MOVING_MS];
    }
    strayed ||= Math.abs(centre.x - first.x) > box.width / 2 || Math.abs(centre.y - first.y) > box.height / 2;
    if (stillFor >= needed && !isAnimated(surface)) return;
    if (!strayed && now - began >= BOBBING_MS && watchedFor >= STILL_AFTER_MOVING_MS) return;
  }
  throw unreachable(element, 'it keeps moving', 'moving');
}
