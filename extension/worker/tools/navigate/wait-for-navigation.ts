// Waits for a navigation to end. Events say so soonest, and the tab's present state is read too, in case one is missed.
import { PosternError } from '../../../../actions/errors.ts';
import { LIMITS } from '../../../../actions/limits.ts';
import type { ReplyTo } from '../../../../actions/reply.ts';
import { originOf } from '../../../../authz/origins.ts';
import { mayAskOwner } from '../../../../authz/sites.ts';
import type { TabContext } from '../../core/context.ts';
import { startPaintingEarly } from '../../core/first-paint.ts';
import { topFrame } from '../../core/frames.ts';
import { hasNoPage, noPageError } from '../../core/tab-access.ts';
import { DocumentGone } from '../../platform/page-port.ts';
import { snapshotReply } from '../observe/snapshot.ts';
import { exchangeHoverStyles } from './hover-styles.ts';
import type { TabWatch } from './tab-watch.ts';
import { divertWindowOpen } from './window-open.ts';

const LOOK_EVERY_MS = 200;
/** Kept back from the deadline, for the snapshot. */
const RESERVE_MS = 2000;
/** A document that is still arriving after this long is read as far as it goes. */
const PARSING_MS = 10_000;
const SIGN_IN = "The site asks for HTTP authentication, in a dialog of Chrome's own.";
const SIGN_IN_NEXT = 'Call `handoff` so that the owner can sign in.';

export function timeLeft({ deadline }: TabContext, wantedMs = Number.POSITIVE_INFINITY): number {
  return Math.max(0, Math.min(wantedMs, deadline - RESERVE_MS - performance.now()));
}

function signInNeeded({ tab }: TabContext): PosternError {
  return new PosternError('not_reachable', SIGN_IN, {
    reason: 'sign_in',
    next: SIGN_IN_NEXT,
    details: { tab: tab.id },
  });
}

export function loadFailed(context: TabContext, reason: string): PosternError {
  if (reason === 'net::ERR_INVALID_AUTH_CREDENTIALS') return signInNeeded(context);
  const { tab } = context;
  const isFormAnswer = reason === 'net::ERR_CACHE_MISS';
  const why = isFormAnswer ? 'it is the answer to a form, and Postern never submits one again' : reason;
  return new PosternError('not_reachable', `The page did not load: ${why}.`, {
    next: isFormAnswer ? 'Go on with `navigate`.' : 'Check the address, then `navigate` again.',
    details: { tab: tab.id },
  });
}

/**
 * Says whether a new document came. None does for a fragment, a download or an empty answer.
 * Until Chrome has taken the command (`isAccepted`), a tab at rest only means that the navigation is yet to start.
 */
export async function awaitCommit(
  context: TabContext,
  watch: TabWatch,
  leaving: string | undefined,
  isAccepted = (): boolean => true,
): Promise<boolean> {
  const { id } = context.tab;
  while (timeLeft(context) > 0) {
    const before = watch.stage;
    if (!watch.hasCommitted && before !== 'failed') {
      const look = before === 'ended' ? LOOK_EVERY_MS / 10 : LOOK_EVERY_MS;
      await watch.until(() => watch.stage !== before && watch.stage !== 'started', timeLeft(context, look));
    }
    if (watch.hasCommitted) return true;
    if (watch.stage === 'failed') throw loadFailed(context, watch.failure);
    if (watch.stage === 'none' && !isAccepted()) continue;
    const [tab, frame] = await Promise.all([context.chromeTab.info(), context.chromeTab.frame()]);
    if (!tab.pendingUrl && hasNoPage(tab)) throw noPageError(tab);
    if (tab.pendingUrl || !frame) continue;
    if (frame.documentId !== leaving && frame.url !== 'about:blank' && !frame.errorOccurred) return true;
    if (watch.stage === 'ended' || tab.status === 'complete') return false;
  }
  void context.chromeTab.debugger.send('Page.stopLoading').catch(() => undefined);
  throw new PosternError('timeout', 'The site did not answer in time, so the load was stopped.', {
    next: 'Look at the tab with `snapshot`, or try again later.',
    details: { tab: id },
  });
}

async function awaitStage(
  context: TabContext,
  watch: TabWatch,
  reached: () => boolean,
  limitMs: number,
): Promise<boolean> {
  const limit = performance.now() + timeLeft(context, limitMs);
  while (
    !(await watch.until(
      () => reached() || watch.stage === 'started',
      Math.min(LOOK_EVERY_MS, limit - performance.now()),
    ))
  ) {
    if ((await context.chromeTab.info()).status === 'complete') return true;
    if (performance.now() >= limit) return false;
  }
  return true;
}

/**
 * Lets the page draw what it fetches, for as long as one fetch leads to another. Says whether that came to an end.
 * The first `alreadyDrawn` requests had been answered before the page last went idle.
 */
export async function awaitFetches(
  watch: TabWatch,
  limitMs: number,
  waitForIdle: () => Promise<unknown>,
  alreadyDrawn = 0,
): Promise<boolean> {
  const limit = performance.now() + limitMs;
  for (let drawn = alreadyDrawn; watch.isFetching || watch.requestsMade > drawn; ) {
    if (!(await watch.until(() => !watch.isFetching, limit - performance.now())) || performance.now() > limit)
      return false;
    drawn = watch.requestsMade;
    if (watch.stage === 'started') break;
    await waitForIdle();
  }
  return true;
}

async function readNewDocument(
  context: TabContext,
  watch: TabWatch,
  find?: string,
): Promise<ReplyTo<'navigate'> | undefined> {
  const frame = await topFrame(context);
  exchangeHoverStyles(frame, 'before');
  const isParsed = await awaitStage(
    context,
    watch,
    () => watch.stage === 'parsed' || watch.stage === 'loaded',
    PARSING_MS,
  );
  // Any sooner, and each node that is parsed would be looked at.
  startPaintingEarly(frame);
  const limit = performance.now() + timeLeft(context, LIMITS.lateLoadMs);
  const isLoaded =
    isParsed &&
    (await awaitStage(context, watch, () => watch.stage === 'loaded', limit - performance.now())) &&
    (await awaitFetches(watch, limit - performance.now(), () => frame.call('waitForDomIdle')));
  const hasLeft = (): boolean => watch.stage === 'started';
  if (hasLeft()) return undefined;
  const snapshot = snapshotReply(context, frame, find);
  // Under "Read" nothing else would recognise the site, and its profile must judge the next address.
  const recognised = context.profileOf(frame);
  const [now] = await Promise.all([context.chromeTab.frame(), Promise.allSettled([snapshot, recognised])]);
  if (hasLeft() || now?.documentId !== frame.documentId) return undefined;
  const { head, page } = await snapshot;
  exchangeHoverStyles(frame, 'after');
  // Done while the agent reads the answer, this is no part of its first click.
  if (!mayAskOwner(context.site(frame.origin))) void divertWindowOpen(frame);
  const status = watch.statuses.get(now.url.replace(/#.*/, '')) ?? 0;
  if (isLoaded && status === 200 && !(await recognised.catch(() => true))) context.noteOtherSoftware(now.url);
  const challenge = watch.isChallenged && { note: `${SIGN_IN} ${SIGN_IN_NEXT}` };
  return {
    head: { ...head, ...challenge, ...(status >= 400 && { status }), ...(!isLoaded && { loading: true }) },
    page,
  };
}

/** The snapshot of the document that has just been committed, or of the one that it sends the tab on to. */
export async function readNewPage(context: TabContext, watch: TabWatch, find?: string): Promise<ReplyTo<'navigate'>> {
  for (;;) {
    const frame = await context.chromeTab.frame();
    if (frame && !context.site(originOf(frame.url))) return { head: { tab: context.tab.id } };
    const reply = await readNewDocument(context, watch, find).catch((thrown: unknown) => {
      if (!(thrown instanceof DocumentGone)) throw thrown;
    });
    if (reply) return reply;
    if (!(await awaitCommit(context, watch, frame?.documentId))) return snapshotReply(context, undefined, find);
  }
}
