import { LIMITS } from '../../../actions/limits.ts';
import type { Point } from '../dom/boxes.ts';
import { surfaceOf } from '../dom/reach.ts';
import { contains } from '../dom/tree.ts';
import { nextFrame } from './clock.ts';
import { stirredSince } from './presence.ts';
import { unreachable } from './reveal.ts';

/** A script that moves an element changes the document at least this often. */
const RECENT_MS = 120;
const STILL_MS = 30;
/** One that has been seen to move may only be between two steps. */
const STILL_AFTER_MOVING_MS = 150;
/** An element that bobs for this long without leaving a spot is as still as it will get. */
const BOBBING_MS = 1000;

function isAnimated(element: Element): boolean {
  return document.getAnimations().some(({ playState, effect }) => {
    const target = effect instanceof KeyframeEffect ? effect.target : null;
    return playState === 'running' && target !== null && contains(target, element);
  });
}

/** Without any of these signs nothing can be moving it, and no frame need be waited for. */
function mayBeMoving(element: Element): boolean {
  return stirredSince(performance.now() - RECENT_MS) || element.getRootNode() !== document || isAnimated(element);
}

function centreOf({ x, y, width, height }: DOMRect): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export async function comeToRest(element: Element): Promise<void> {
  const surface = surfaceOf(element);
  if (!mayBeMoving(surface)) return;
  const began = performance.now();
  const first = centreOf(surface.getBoundingClientRect());
  let [anchor, stillSince, needed, strayed] = [first, began, STILL_MS, false];
  while (performance.now() < began + LIMITS.restMs) {
    await nextFrame();
    const [now, box] = [performance.now(), surface.getBoundingClientRect()];
    const centre = centreOf(box);
    if (Math.hypot(centre.x - anchor.x, centre.y - anchor.y) >= 1) {
      [anchor, stillSince, needed] = [centre, now, STILL_AFTER_MOVING_MS];
    }
    strayed ||= Math.abs(centre.x - first.x) > box.width / 2 || Math.abs(centre.y - first.y) > box.height / 2;
    if (now - stillSince >= needed || (!strayed && now - began >= BOBBING_MS)) return;
  }
  throw unreachable(element, 'it keeps moving');
}
