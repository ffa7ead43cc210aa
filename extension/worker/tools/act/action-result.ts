// What came of an action's input: a dialog, a new page, new tabs, or changes to the page that is there.
import { PosternError } from '../../../../actions/errors.ts';
import { LIMITS } from '../../../../actions/limits.ts';
import type { ReplyTo } from '../../../../actions/reply.ts';
import { WAITING_TAB } from '../../../shared/page-calls/form-hold.ts';
import type { ChangeOptions } from '../../../shared/page-calls/snapshot.ts';
import type { TabContext } from '../../core/context.ts';
import { isDialogError, shownDialog } from '../../core/dialogs.ts';
import type { Frame } from '../../core/frame.ts';
import type { InputResult } from '../../core/interceptor.ts';
import { sleep } from '../../lib/wait.ts';
import type { ChromeTab } from '../../platform/chrome-tab.ts';
import { DocumentGone } from '../../platform/page-port.ts';
import type { TabWatch } from '../navigate/tab-watch.ts';
import { awaitCommit, awaitFetches, readNewPage, timeLeft } from '../navigate/wait-for-navigation.ts';
import { changesReply, snapshotReply } from '../observe/snapshot.ts';

export type InputReply = ReplyTo<'activate'>;
/** `later` leaves the changes for the call's next step to list. */
export type Review = (watch: TabWatch) => Promise<ChangeOptions | 'later'>;

/** How long Chrome may take to act on a page's request for a navigation or a window. */
const HANDOVER_MS = 300;
const LOOK_EVERY_MS = 10;
const CHOOSER_NOTE = 'This opens a file chooser. Use `upload` on it.';
const TAKE_IT = 'Do not click again. To read the file, use `download` on the same ref.';
const DOWNLOAD_NOTE = `Chrome began to download a file for the owner. ${TAKE_IT}`;
const VANISHED_NOTE = `It opened a tab that did not stay, which is what a download does. ${TAKE_IT}`;

/** A dialog that the input raised is a result like any other. */
export function acceptInput(result: InputResult): void {
  if (result.got !== 'all' && !isDialogError(result.error)) throw result.error;
}

/** Until its site answers, a new tab is on no site, and every call on it would be refused. */
async function awaitFirstPage(context: TabContext, opened: ChromeTab): Promise<void> {
  const limit = performance.now() + timeLeft(context, LIMITS.settleMs);
  while (performance.now() < limit) {
    const { url, pendingUrl, status } = await opened.info();
    if (url?.startsWith('http') || (!pendingUrl && status === 'complete' && url && !url.startsWith(WAITING_TAB)))
      return;
    await sleep(LOOK_EVERY_MS, context.signal);
  }
}

async function tabsOpened(context: TabContext, watch: TabWatch): Promise<string[] | undefined> {
  const limit = performance.now() + HANDOVER_MS * (watch.windowsOpened > 0 ? 3 : 0);
  let opened = await context.openedTabs();
  while (opened.length === 0 && performance.now() < limit) {
    await sleep(LOOK_EVERY_MS, context.signal);
    opened = await context.openedTabs();
  }
  const waits = await Promise.allSettled(opened.map(({ chromeTab }) => awaitFirstPage(context, chromeTab)));
  const staying = opened.filter((_tab, index) => waits[index]?.status === 'fulfilled');
  return staying.length > 0 ? staying.map(({ id }) => id) : undefined;
}

async function navigatedTo(reply: Promise<InputReply>): Promise<InputReply> {
  const { head, page } = await reply;
  return { head: { ...head, navigated: true }, page };
}

/** A page whose requests have been answered must go idle after that, so it need not do so before as well. */
async function firstIdle(watch: TabWatch, frame: Frame): Promise<{ rerouted: boolean; drawn: number }> {
  const first = frame.call('waitForDomIdle');
  const answered = watch.until(() => watch.requestsMade > 0 && !watch.isFetching, HANDOVER_MS);
  const isOvertaken = await Promise.race([first.then(() => false), answered]);
  const drawn = isOvertaken ? watch.requestsMade : 0;
  return { ...(await (isOvertaken ? frame.call('waitForDomIdle') : first)), drawn };
}

/** Undefined if the document is gone. */
async function idleIn(
  context: TabContext,
  watch: TabWatch,
  frame: Frame,
): Promise<{ rerouted: boolean; isDone: boolean } | undefined> {
  try {
    let { rerouted, drawn } = await firstIdle(watch, frame);
    if (watch.navigationAsked) await watch.until(() => watch.stage !== 'none' || watch.isFetching, HANDOVER_MS);
    const idleAgain = async (): Promise<void> => {
      ({ rerouted } = await frame.call('waitForDomIdle'));
    };
    const isDone =
      watch.stage === 'started' || (await awaitFetches(watch, timeLeft(context, LIMITS.settleMs), idleAgain, drawn));
    return { rerouted, isDone };
  } catch (thrown) {
    if (thrown instanceof DocumentGone) return undefined;
    throw thrown;
  }
}

/** `review` runs once the page is idle, if it is still there, and says how to list its changes. */
export async function resultOfInput(
  context: TabContext,
  watch: TabWatch,
  frame: Frame,
  review?: Review,
): Promise<InputReply> {
  const { top } = frame;
  const idle = await idleIn(context, watch, frame);
  const options = idle && (await review?.(watch));
  const hasLeft = (watch.stage !== 'none' && watch.stage !== 'ended') || (!idle && frame === top);
  if (hasLeft && (await awaitCommit(context, watch, top.documentId))) return navigatedTo(readNewPage(context, watch));
  if (!idle) await awaitFetches(watch, timeLeft(context, LIMITS.settleMs), () => top.call('waitForDomIdle'));
  try {
    if (idle?.rerouted) return await navigatedTo(snapshotReply(context));
    if (options === 'later') return { head: { tab: context.tab.id } };
    const { head, page } = await changesReply(context, options, top);
    return { head: { ...head, ...(idle?.isDone === false && { loading: true }) }, page };
  } catch (thrown) {
    if (!(thrown instanceof DocumentGone) || !idle) throw thrown;
    return resultOfInput(context, watch, top);
  }
}

/** The input has gone out, so no error from here on may read as if it had not. */
export async function replyAfterInput(
  context: TabContext,
  watch: TabWatch,
  result: Promise<InputReply>,
): Promise<InputReply> {
  const { id } = context.tab;
  const { head, page } = await result.catch((thrown: unknown): InputReply => {
    if (isDialogError(thrown)) return { head: { tab: id, dialog: shownDialog(context) } };
    // A pop-up often closes itself in answer to a click.
    if (context.signal.reason?.code === 'tab_not_found') return { head: { tab: id } };
    if (!(thrown instanceof PosternError) || thrown.code === 'timeout' || context.signal.aborted) throw thrown;
    const { message, next, details } = thrown.failure;
    return {
      head: { tab: id, note: `The input was given. ${message}${details?.reason === 'sign_in' ? ` ${next}` : ''}` },
    };
  });
  const opened = await tabsOpened(context, watch).catch(() => undefined);
  const download = watch.download && context.tab.secrets.mask(watch.download).slice(0, LIMITS.nameChars);
  const hasVanished = watch.windowsOpened > 0 && !opened && !context.signal.aborted && !context.tab.shared;
  const note = download ? DOWNLOAD_NOTE : watch.chooser ? CHOOSER_NOTE : hasVanished ? VANISHED_NOTE : undefined;
  return { head: { ...(note && { note }), ...head, opened, ...(download && { download }) }, page };
}
