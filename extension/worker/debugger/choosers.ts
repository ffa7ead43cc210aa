// A click on a file button would open the system's chooser in front of the owner, so the debugger catches it instead.
import { originOf } from '../../../authz/origins.ts';
import type { TabContext } from '../context.ts';
import type { Frame } from '../frames/frames.ts';
import { raisedDialog, unlessBlocked } from './dialogs.ts';
import { onTabEvent } from './events.ts';
import { command, WATCH_NETWORK } from './session.ts';

const INTERCEPT = 'Page.setInterceptFileChooserDialog';
const LEAVE_FRAMES = { autoAttach: false, flatten: true, waitForDebuggerOnStart: false };
const ENTER_FRAMES = { ...LEAVE_FRAMES, autoAttach: true, filter: [{ type: 'iframe' }] };

/** A frame from another site runs in a process of its own, which the tab's session neither hears nor commands. */
async function enterInnerFrames(context: TabContext, parentSession?: string): Promise<void> {
  const { chromeId } = context.tab;
  const found: string[] = [];
  await command(chromeId, 'Target.setAutoAttach', LEAVE_FRAMES, parentSession);
  const stopListening = onTabEvent(chromeId, ({ sessionId, method, params }) => {
    if (method !== 'Target.attachedToTarget' || sessionId !== parentSession) return;
    if (context.site(originOf(params.targetInfo.url))) found.push(params.sessionId);
  });
  await command(chromeId, 'Target.setAutoAttach', ENTER_FRAMES, parentSession).finally(stopListening);
  await Promise.allSettled(
    found.flatMap((session) => [
      command(chromeId, 'Page.enable', {}, session),
      command(chromeId, INTERCEPT, { enabled: true }, session),
      command(chromeId, 'Network.enable', WATCH_NETWORK, session),
      enterInnerFrames(context, session),
    ]),
  );
}

function isCrossOrigin({ origin, parent }: Frame): boolean {
  return parent !== undefined && (parent.origin !== origin || isCrossOrigin(parent));
}

export async function catchChoosers(context: TabContext, frame: Frame): Promise<void> {
  const { tab, signal } = context;
  const steps = [
    command(tab.chromeId, INTERCEPT, { enabled: true }),
    isCrossOrigin(frame) && enterInnerFrames(context),
  ];
  await unlessBlocked(tab.chromeId, signal, Promise.allSettled(steps));
}

/** In the tab that the owner is using, the next chooser may be their own. */
export async function freeChoosersIfInFront(chromeId: number): Promise<void> {
  if (raisedDialog(chromeId) || !(await chrome.tabs.get(chromeId)).active) return;
  await command(chromeId, 'Target.setAutoAttach', LEAVE_FRAMES);
  await command(chromeId, INTERCEPT, { enabled: false });
}
