// What came of an action's input: a dialog, a new page, new tabs, or changes to the page that is there.
import { PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { ReplyTo } from '../../../actions/reply.ts';
import type { ChangeOptions } from '../../page/seeing/changes.ts';
import type { TabContext } from '../context.ts';
import { attach } from '../debugger/attach.ts';
import { catchChoosers, freeChoosersIfInFront } from '../debugger/choosers.ts';
import { isDialogError, openDialog, unlessBlocked } from '../debugger/dialogs.ts';
import { debuggerLeft } from '../debugger/events.ts';
import { command, debuggerFor } from '../debugger/session.ts';
import type { Frame } from '../frames/frames.ts';
import { revealFrame } from '../frames/geometry.ts';
import { DocumentGone } from '../frames/port.ts';
import { arrive, awaitCommit, awaitFetches, timeLeft } from '../loading/arrival.ts';
import { pause } from '../loading/pause.ts';
import { type TabWatch, watching } from '../loading/tab-watch.ts';
import { changesReply } from '../seeing/changes.ts';
import { snapshotReply } from '../seeing/snapshot.ts';
import { heldTab } from '../tabs/held.ts';
import { ensureDrawing } from './drawing.ts';
import type { Firing } from './fire.ts';
import { divertWindowOpen } from './window-open.ts';

export type InputReply = ReplyTo<'activate'>;
type Review = () => Promise<ChangeOptions>;

/** How long Chrome may take to act on a page's request for a navigation or a window. */
const HANDOVER_MS = 300;
const LOOK_EVERY_MS = 10;
const MOST_ATTACHMENTS = 40;
const CHOOSER_NOTE = 'This opens a file chooser. Use `upload` on it.';

/** A dialog that the input raised is a result like any other. */
export function acceptFiring(firing: Firing): void {
  if (firing.result !== 'landed' && !isDialogError(firing.error)) throw firing.error;
}

/** Until its site answers, a new tab is on no site, and every call on it would be refused. */
async function awaitFirstPage(context: TabContext, id: string): Promise<void> {
  const limit = Date.now() + timeLeft(context, LIMITS.settleMs);
  for (let held = heldTab(id); held && Date.now() < limit; held = heldTab(id)) {
    const { url, pendingUrl, status } = await chrome.tabs.get(held.chromeId);
    if (url?.startsWith('http') || (!pendingUrl && status === 'complete' && url)) return;
    await pause(LOOK_EVERY_MS, context.signal);
  }
}

async function tabsOpened(context: TabContext, watch: TabWatch): Promise<string[] | undefined> {
  const limit = Date.now() + HANDOVER_MS * (watch.windowsOpened > 0 ? 3 : 0);
  let opened = await context.openedTabs();
  while (opened.length === 0 && Date.now() < limit) {
    await pause(LOOK_EVERY_MS, context.signal);
    opened = await context.openedTabs();
  }
  await Promise.allSettled(opened.map((id) => awaitFirstPage(context, id)));
  return opened.length > 0 ? opened : undefined;
}

async function navigatedTo(reply: Promise<InputReply>): Promise<InputReply> {
  const { head, page } = await reply;
  return { head: { ...head, navigated: true }, page };
}

/** Undefined if the document is gone. */
async function settleIn(
  context: TabContext,
  watch: TabWatch,
  frame: Frame,
): Promise<{ rerouted: boolean; isDone: boolean } | undefined> {
  try {
    let { rerouted } = await frame.call('settle');
    if (watch.navigationAsked) await watch.until(() => watch.stage !== 'none' || watch.isFetching, HANDOVER_MS);
    const settleAgain = async (): Promise<void> => {
      ({ rerouted } = await frame.call('settle'));
    };
    const isDone =
      watch.stage === 'started' || (await awaitFetches(watch, timeLeft(context, LIMITS.settleMs), settleAgain));
    return { rerouted, isDone };
  } catch (thrown) {
    if (thrown instanceof DocumentGone) return undefined;
    throw thrown;
  }
}

/** `review` runs once the page has settled, if it is still there, and says how to list its changes. */
export async function outcome(
  context: TabContext,
  watch: TabWatch,
  frame: Frame,
  review?: Review,
): Promise<InputReply> {
  const { top } = frame;
  const settled = await settleIn(context, watch, frame);
  const options = settled && (await review?.());
  const hasLeft = (watch.stage !== 'none' && watch.stage !== 'ended') || (!settled && frame === top);
  if (hasLeft && (await awaitCommit(context, watch, top.documentId))) return navigatedTo(arrive(context, watch));
  if (!settled) await awaitFetches(watch, timeLeft(context, LIMITS.settleMs), () => top.call('settle'));
  try {
    if (settled?.rerouted) return await navigatedTo(snapshotReply(context));
    const { head, page } = await changesReply(context, options);
    return { head: { ...head, ...(settled?.isDone === false && { loading: true }) }, page };
  } catch (thrown) {
    if (!(thrown instanceof DocumentGone) || !settled) throw thrown;
    return outcome(context, watch, top);
  }
}

/** The input has gone out, so no error from here on may read as if it had not. */
export async function report(context: TabContext, watch: TabWatch, seeing: Promise<InputReply>): Promise<InputReply> {
  const { id, chromeId } = context.tab;
  const { head, page } = await seeing.catch((thrown: unknown): InputReply => {
    if (isDialogError(thrown)) return { head: { tab: id, dialog: openDialog(chromeId) } };
    // A pop-up often closes itself in answer to a click.
    if (context.signal.reason?.code === 'tab_not_found') return { head: { tab: id } };
    if (!(thrown instanceof PosternError) || thrown.code === 'timeout' || context.signal.aborted) throw thrown;
    return { head: { tab: id, note: `The input was given. ${thrown.message}` } };
  });
  const opened = await tabsOpened(context, watch).catch(() => undefined);
  return { head: { ...(watch.chooser && { note: CHOOSER_NOTE }), ...head, opened }, page };
}

/** Another extension's frame can end the debugger's session in the middle of an action. Gives the function that stops. */
function stayAttached(context: TabContext, frame: Frame): () => void {
  const attachAgain = async (): Promise<void> => {
    // If it was the owner who ended it, the action is aborted within this pause.
    await pause(LOOK_EVERY_MS, context.signal);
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
