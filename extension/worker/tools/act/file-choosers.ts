// A click on a file button would open the system's chooser in front of the owner, so the debugger catches it instead.
import { originOf } from '../../../../authz/origins.ts';
import type { TabContext } from '../../core/context.ts';
import { unlessBlocked } from '../../core/dialogs.ts';
import type { Frame } from '../../core/frame.ts';
import type { ChromeTab } from '../../platform/chrome-tab.ts';

const INTERCEPT = 'Page.setInterceptFileChooserDialog';
const LEAVE_FRAMES = { autoAttach: false, flatten: true, waitForDebuggerOnStart: false };
const ENTER_FRAMES = { ...LEAVE_FRAMES, autoAttach: true, filter: [{ type: 'iframe' }] };

/** A frame from another site runs in a process of its own, which the tab's session neither hears nor commands. */
async function enterInnerFrames(context: TabContext, parentSession?: string): Promise<void> {
  const { send, events, network } = context.chromeTab.debugger;
  const found: string[] = [];
  await send('Target.setAutoAttach', LEAVE_FRAMES, parentSession);
  const stopListening = events.on(({ sessionId, method, params }) => {
    if (method !== 'Target.attachedToTarget' || sessionId !== parentSession) return;
    if (context.site(originOf(params.targetInfo.url))) found.push(params.sessionId);
  });
  await send('Target.setAutoAttach', ENTER_FRAMES, parentSession).finally(stopListening);
  await Promise.allSettled(
    found.flatMap((session) => [
      send('Page.enable', {}, session),
      send(INTERCEPT, { enabled: true }, session),
      network.enable(session),
      enterInnerFrames(context, session),
    ]),
  );
}

function isCrossOrigin({ origin, parent }: Frame): boolean {
  return parent !== undefined && (parent.origin !== origin || isCrossOrigin(parent));
}

export async function catchChoosers(context: TabContext, frame: Frame): Promise<void> {
  const catching = context.chromeTab.debugger.send(INTERCEPT, { enabled: true });
  await unlessBlocked(context, Promise.allSettled([catching, isCrossOrigin(frame) && enterInnerFrames(context)]));
}

/** In the tab that the owner is using, the next chooser may be their own. */
export async function freeChoosersIfInFront(chromeTab: ChromeTab): Promise<void> {
  const { send, dialog } = chromeTab.debugger;
  if (dialog || !(await chromeTab.info()).active) return;
  await send('Target.setAutoAttach', LEAVE_FRAMES);
  await send(INTERCEPT, { enabled: false });
}
