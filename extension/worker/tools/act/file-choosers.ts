// A click on a file button would open the system's chooser in front of the owner, so the debugger catches it instead.
import type { TabContext } from '../../core/context.ts';
import { unlessBlocked } from '../../core/dialogs.ts';
import type { Frame } from '../../core/frame.ts';
import { attachToFrames, leaveFrames } from '../../core/inner-frames.ts';
import type { ChromeTab } from '../../platform/chrome-tab.ts';

const INTERCEPT = 'Page.setInterceptFileChooserDialog';

export async function catchChoosers(context: TabContext, frame: Frame): Promise<void> {
  const catchIn = (sessionId?: string): Promise<void> =>
    context.chromeTab.debugger.send(INTERCEPT, { enabled: true }, sessionId);
  await unlessBlocked(context, Promise.allSettled([catchIn(), attachToFrames(frame, catchIn)]));
}

/** In the tab that the owner is using, the next chooser may be their own. */
export async function freeChoosersIfInFront(chromeTab: ChromeTab): Promise<void> {
  const { send, dialog, signals } = chromeTab.debugger;
  // A guard lets go of the whole tab at the owner's first input.
  if (dialog || !(await chromeTab.info()).active || signals.frames) return;
  await leaveFrames(chromeTab);
  await send(INTERCEPT, { enabled: false });
}
