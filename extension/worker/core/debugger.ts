// The tab's debugger, as one operation uses it.
import { PosternError } from '../../../actions/errors.ts';
import { sleep } from '../lib/wait.ts';
import type { Debugger } from '../platform/debugger.ts';
import { unlessBlocked } from './dialogs.ts';
import type { FrameAccess } from './frame-access.ts';
import { allFrames, topFrame } from './frames.ts';

/** Other extensions' frames stay parked for as long as Postern stays. */
function parkingFor(access: FrameAccess): (waitMs: number) => Promise<void> {
  return async (waitMs) => {
    const frames = await allFrames(await topFrame(access));
    await Promise.allSettled(frames.map((frame) => frame.call('parkForeignFrames')));
    await sleep(waitMs, access.signal);
  };
}

function sessionOf(access: FrameAccess): ReturnType<Debugger['use']> {
  access.signal.throwIfAborted();
  return access.chromeTab.debugger.use(parkingFor(access));
}

/** Attaches without waiting on the page. That is enough for commands that the browser itself answers. */
export function attachDebugger(access: FrameAccess): Promise<void> {
  return sessionOf(access).attached;
}

/** Readies the tab for input and screenshots. Throws `not_reachable` with the cause if Chrome refuses. */
export async function readyDebugger(access: FrameAccess): Promise<void> {
  const prepare = (): Promise<unknown> => unlessBlocked(access, sessionOf(access).prepared);
  // Another extension's frame can arrive just after attaching, which ends the session.
  await prepare().catch((thrown) => (thrown instanceof PosternError ? Promise.reject(thrown) : prepare()));
}

export function ensureResponsive(access: FrameAccess): Promise<void> {
  return access.chromeTab.debugger.ensureResponsive(parkingFor(access));
}
