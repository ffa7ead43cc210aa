// Gets a tab ready for input, and keeps it so while an action runs.
import { mayAskOwner } from '../../../../authz/sites.ts';
import type { TabContext } from '../../core/context.ts';
import { ensureResponsive, readyDebugger } from '../../core/debugger.ts';
import { unlessBlocked } from '../../core/dialogs.ts';
import { ensurePainting } from '../../core/first-paint.ts';
import type { Frame } from '../../core/frame.ts';
import { revealFrame } from '../../core/frame-geometry.ts';
import { sleep } from '../../lib/wait.ts';
import { type TabWatch, watching } from '../navigate/tab-watch.ts';
import { divertWindowOpen } from '../navigate/window-open.ts';
import { type InputReply, type Review, replyAfterInput, resultOfInput } from './action-result.ts';
import { catchChoosers, freeChoosersIfInFront } from './file-choosers.ts';

const REATTACH_AFTER_MS = 10;
const MOST_ATTACHMENTS = 40;

/** Another extension's frame can end the debugger's session in the middle of an action. Returns the function that stops. */
function stayAttached(context: TabContext, frame: Frame): () => void {
  const attachAgain = async (): Promise<void> => {
    // If it was the owner who ended it, the action is aborted within this pause.
    await sleep(REATTACH_AFTER_MS, context.signal);
    await readyDebugger(context);
    await catchChoosers(context, frame);
  };
  let left = MOST_ATTACHMENTS;
  return context.chromeTab.debugger.detached.on(() => left-- > 0 && attachAgain().catch(() => undefined));
}

/** Readies the tab for input to a frame, runs `act`, and says what came of it. */
export async function withPreparedTab(
  context: TabContext,
  frame: Frame,
  act: (watch: TabWatch) => Promise<void>,
  review?: Review,
): Promise<InputReply> {
  await readyDebugger(context);
  const stopAttaching = stayAttached(context, frame);
  try {
    await Promise.all([
      ensureResponsive(context),
      ensurePainting(frame.top),
      catchChoosers(context, frame),
      revealFrame(frame),
      unlessBlocked(context, divertWindowOpen(frame)),
    ]);
    return await watching(context, async (watch) => {
      await act(watch);
      return replyAfterInput(context, watch, resultOfInput(context, watch, frame, review));
    });
  } finally {
    stopAttaching();
    freeChoosersIfInFront(context.chromeTab).catch(() => undefined);
  }
}

/**
 * As `withPreparedTab`, once `allowing` has given consent. Readying a tab changes nothing that a person would see, so
 * where the owner will not be asked, it goes on meanwhile.
 */
export async function onceAllowed<Allowed>(
  context: TabContext,
  frame: Frame,
  allowing: Promise<Allowed>,
  act: (allowed: Allowed, watch: TabWatch) => Promise<void>,
  review?: Review,
): Promise<InputReply> {
  if (frame.parent || mayAskOwner(context.site(frame.origin))) await allowing;
  const acting = withPreparedTab(context, frame, async (watch) => act(await allowing, watch), review);
  // A refusal says more than a failure to ready the tab, and neither may be left running.
  await Promise.allSettled([allowing, acting]);
  await allowing;
  return acting;
}
