// Which document each frame element holds.
import { Frame } from '../../core/frame.ts';
import { holderOf } from '../../core/frame-geometry.ts';
import { enterChildren, isUnreadable } from '../../core/frames.ts';

/** A frame that may be entered, or the origin of one that may not. */
export type Inner = Frame | { origin: string };

const PATIENCE_MS = 2000;

/** What each frame element of a document holds, by the element's handle. One that cannot be told is left out. */
export async function framesByHolder(parent: Frame): Promise<Map<string, Inner>> {
  const patience = AbortSignal.timeout(PATIENCE_MS);
  const hurried = new Frame({ ...parent.access, signal: AbortSignal.any([parent.access.signal, patience]) }, parent);
  const children = await enterChildren(hurried);
  const found = new Map<string, Inner>();
  const place = async (child: Frame): Promise<void> => {
    try {
      found.set(await holderOf(child, hurried), new Frame(parent.access, child));
    } catch (thrown) {
      if (!isUnreadable(thrown)) throw thrown;
    }
  };
  await Promise.all(children.filter((child) => child instanceof Frame).map(place));
  // No script runs in a frame that is shut, so it can be told only by where its element points.
  const shut = children.filter((child) => !(child instanceof Frame)).map(({ origin }) => origin);
  for (const { handle, origin } of shut.length > 0 ? await parent.call('frameTargets') : []) {
    if (!found.has(handle) && shut.includes(origin)) found.set(handle, { origin });
  }
  return found;
}
