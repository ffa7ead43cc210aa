// Gets a tab ready for input, and keeps it so while an action runs.
import type { TabContext } from '../context.ts';
import { attach } from '../debugger/attach.ts';
import { catchChoosers, freeChoosersIfInFront } from '../debugger/choosers.ts';
import { unlessBlocked } from '../debugger/dialogs.ts';
import { debuggerLeft } from '../debugger/events.ts';
import { command, debuggerFor } from '../debugger/session.ts';
import type { Frame } from '../frames/frames.ts';
import { revealFrame } from '../frames/geometry.ts';
import { pause } from '../loading/pause.ts';
import { type TabWatch, watching } from '../loading/tab-watch.ts';
import { type InputReply, outcome, type Review, report } from './aftermath.ts';
import { ensureDrawing } from './drawing.ts';
import { divertWindowOpen } from './window-open.ts';

const REATTACH_AFTER_MS = 10;
const MOST_ATTACHMENTS = 40;

/** Another extension's frame can end the debugger's session in the middle of an action. Gives the function that stops. */
function stayAttached(context: TabContext, frame: Frame): () => void {
  const attachAgain = async (): Promise<void> => {
    // If it was the owner who ended it, the action is aborted within this pause.
    await pause(REATTACH_AFTER_MS, context.signal);
    await debuggerFor(context);
    await catchChoosers(context, frame);
  };
  let left = MOST_ATTACHMENTS;
  return debuggerLeft.on((chromeId) => {
    if (chromeId === context.tab.chromeId && left-- > 0) attachAgain().catch(() => undefined);
  });
}

/** A foreign frame that finishes loading just after an attach leaves the session in place, but deaf to every command. */
function ensureHeard(context: TabContext): Promise<unknown> {
  return command(context.tab.chromeId, 'Input.setIgnoreInputEvents', { ignore: false }).catch(() => attach(context));
}

/** Readies the tab for input to a frame, runs `act`, and says what came of it. */
export async function withAftermath(
  context: TabContext,
  frame: Frame,
  act: (watch: TabWatch) => Promise<void>,
  review?: Review,
): Promise<InputReply> {
  await debuggerFor(context);
  const stopAttaching = stayAttached(context, frame);
  try {
    await Promise.all([
      ensureHeard(context),
      ensureDrawing(context, frame.top),
      catchChoosers(context, frame),
      revealFrame(frame),
      unlessBlocked(context.tab.chromeId, context.signal, divertWindowOpen(frame)),
    ]);
    return await watching(context, async (watch) => {
      await act(watch);
      return report(context, watch, outcome(context, watch, frame, review));
    });
  } finally {
    stopAttaching();
    freeChoosersIfInFront(context.tab.chromeId).catch(() => undefined);
  }
}

/**
 * As `withAftermath`, once `allowing` has given consent. Readying a tab changes nothing that a person would see, so
 * where the owner will not be asked, it goes on meanwhile.
 */
export async function onceAllowed<Consent>(
  context: TabContext,
  frame: Frame,
  allowing: Promise<Consent>,
  act: (consent: Consent, watch: TabWatch) => Promise<void>,
  review?: Review,
): Promise<InputReply> {
  const site = context.site(frame.origin);
  if (frame.parent || site?.mode !== 'act' || site.profile) await allowing;
  const acting = withAftermath(context, frame, async (watch) => act(await allowing, watch), review);
  // A refusal says more than a failure to ready the tab, and neither may be left running.
  await Promise.allSettled([allowing, acting]);
  await allowing;
  return acting;
}
