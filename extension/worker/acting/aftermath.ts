// What came of an action's input: a dialog, a new page, new tabs, or changes to the page that is there.
import { PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { ReplyTo } from '../../../actions/reply.ts';
import type { ChangeOptions } from '../../page/seeing/changes.ts';
import type { TabContext } from '../context.ts';
import { isDialogError, openDialog } from '../debugger/dialogs.ts';
import type { Frame } from '../frames/frames.ts';
import { DocumentGone } from '../frames/port.ts';
import { arrive, awaitCommit, awaitFetches, timeLeft } from '../loading/arrival.ts';
import { pause } from '../loading/pause.ts';
import type { TabWatch } from '../loading/tab-watch.ts';
import { changesReply } from '../seeing/changes.ts';
import { snapshotReply } from '../seeing/snapshot.ts';
import { heldTab } from '../tabs/held.ts';
import type { Firing } from './fire.ts';

export type InputReply = ReplyTo<'activate'>;
export type Review = () => Promise<ChangeOptions>;

/** How long Chrome may take to act on a page's request for a navigation or a window. */
const HANDOVER_MS = 300;
const LOOK_EVERY_MS = 10;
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

/** A page whose requests have been answered must settle after that, so it does not wait out the first settling too. */
async function settleFirst(watch: TabWatch, frame: Frame): Promise<{ rerouted: boolean; drawn: number }> {
  const first = frame.call('settle');
  const answered = watch.until(() => watch.requestsMade > 0 && !watch.isFetching, HANDOVER_MS);
  const isOvertaken = await Promise.race([first.then(() => false), answered]);
  const drawn = isOvertaken ? watch.requestsMade : 0;
  return { ...(await (isOvertaken ? frame.call('settle') : first)), drawn };
}

/** Undefined if the document is gone. */
async function settleIn(
  context: TabContext,
  watch: TabWatch,
  frame: Frame,
): Promise<{ rerouted: boolean; isDone: boolean } | undefined> {
  try {
    let { rerouted, drawn } = await settleFirst(watch, frame);
    if (watch.navigationAsked) await watch.until(() => watch.stage !== 'none' || watch.isFetching, HANDOVER_MS);
    const settleAgain = async (): Promise<void> => {
      ({ rerouted } = await frame.call('settle'));
    };
    const isDone =
      watch.stage === 'started' || (await awaitFetches(watch, timeLeft(context, LIMITS.settleMs), settleAgain, drawn));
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
    const { head, page } = await changesReply(context, options, top);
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
