// A frame from another site runs in a process of its own, which the tab's session neither hears nor commands.
import { originOf } from '../../../authz/origins.ts';
import type { ChromeTab } from '../platform/chrome-tab.ts';
import type { Frame } from './frame.ts';
import type { FrameAccess } from './frame-access.ts';

const LEAVE_FRAMES = { autoAttach: false, flatten: true, waitForDebuggerOnStart: false };
const ENTER_FRAMES = { ...LEAVE_FRAMES, autoAttach: true, filter: [{ type: 'iframe' }] };

type Prepare = (sessionId: string) => Promise<unknown>;

async function enter(access: FrameAccess, prepare?: Prepare, parentSession?: string): Promise<void> {
  const { send, events, network } = access.chromeTab.debugger;
  const found: string[] = [];
  await send('Target.setAutoAttach', LEAVE_FRAMES, parentSession);
  const stopListening = events.on(({ sessionId, method, params }) => {
    if (method !== 'Target.attachedToTarget' || sessionId !== parentSession) return;
    if (access.site(originOf(params.targetInfo.url))) found.push(params.sessionId);
  });
  await send('Target.setAutoAttach', ENTER_FRAMES, parentSession).finally(stopListening);
  await Promise.allSettled(
    found.flatMap((session) => [
      send('Page.enable', {}, session),
      prepare?.(session),
      network.enable(session),
      enter(access, prepare, session),
    ]),
  );
}

function isCrossOrigin({ origin, parent }: Frame): boolean {
  return parent !== undefined && (parent.origin !== origin || isCrossOrigin(parent));
}

/** Gives the allowed frames sessions of their own, if this frame needs one. */
export async function attachToFrames(frame: Frame, prepare?: Prepare): Promise<void> {
  // Under "Guard" every frame has one, and must keep it.
  const { frames } = frame.access.chromeTab.debugger.signals;
  if (frames) await Promise.allSettled([...frames].map((session) => prepare?.(session)));
  else if (isCrossOrigin(frame)) await enter(frame.access, prepare);
}

export function leaveFrames(chromeTab: ChromeTab): Promise<void> {
  return chromeTab.debugger.send('Target.setAutoAttach', LEAVE_FRAMES);
}
