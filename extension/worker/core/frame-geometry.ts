// Where a frame lies in its tab.
import { PosternError } from '../../../actions/errors.ts';
import type { Point } from '../../shared/geometry.ts';
import type { Frame } from './frame.ts';

/** How often a frame may be found to have moved before the point is given up. */
const MOST_SHIFTS = 60;

/** Chrome does not say which element holds a frame, so the two documents work it out between them. */
async function findHolder(frame: Frame, parent: Frame): Promise<string | undefined> {
  const index = await frame.call('indexInParent');
  if (index >= 0) {
    const handle = await parent.call('frameAtIndex', index);
    // A frame that came or went in between would have shifted the count.
    if (index === (await frame.call('indexInParent'))) return handle;
  }
  const token = crypto.randomUUID();
  const greeted = parent.call('frameThatGreets', token);
  // A port keeps its order, so the parent is listening once it has answered a later call.
  const [handle] = await Promise.all([greeted, parent.call('ownOrigin').then(() => frame.call('greetParent', token))]);
  return handle;
}

/** The handle, in the parent document, of the element that holds this frame. */
export async function holderOf(frame: Frame, parent: Frame): Promise<string> {
  frame.notes.holder ??= await findHolder(frame, parent);
  if (!frame.notes.holder)
    throw new PosternError('not_reachable', 'The frame has no place on the page.', { reason: 'hidden' });
  return frame.notes.holder;
}

/**
 * A point in a frame's viewport as a point in the tab's, scrolling the documents around it if they must be.
 * Throws `not_reachable` if the frame is hidden or covered there.
 */
export async function pointInTab(frame: Frame, point: Point): Promise<Point> {
  const { parent } = frame;
  if (!parent) return point;
  return pointInTab(parent, await parent.call('pointThroughFrame', { handle: await holderOf(frame, parent), point }));
}

/** Scrolls a frame into the tab's view. Chrome gives no animation frames to a cross-origin frame that is out of it. */
export async function revealFrame(frame: Frame): Promise<void> {
  const { parent } = frame;
  if (!parent) return;
  await parent.call('revealFrame', await holderOf(frame, parent));
  await revealFrame(parent);
}

/** A point of a frame in the tab, once the frames around it have stopped moving and have been painted where they are. */
export async function steadyPoint(frame: Frame, point: Point): Promise<Point> {
  if (!frame.parent) return point;
  let last = await pointInTab(frame, point);
  for (let shifts = 0; shifts < MOST_SHIFTS; shifts++) {
    await frame.top.call('awaitPaint');
    const now = await pointInTab(frame, point);
    if (Math.hypot(now.x - last.x, now.y - last.y) < 1) return now;
    last = now;
  }
  throw new PosternError('not_reachable', 'The frame that holds the element keeps moving.', { reason: 'moving' });
}

/** For input that needs no pointer: the element must still be where a person could get at it through the frames. */
export async function requireInReach(frame: Frame, ref: string): Promise<void> {
  if (frame.parent) await pointInTab(frame, await frame.call('revealRef', ref));
}
