// The `navigate` tool, and loading an address for `open` and `draft`.
import type { Args } from '../../../../actions/catalog.ts';
import { PosternError } from '../../../../actions/errors.ts';
import type { ReplyTo } from '../../../../actions/reply.ts';
import { originOf, parseDestination } from '../../../../authz/origins.ts';
import { changeByAddress, refuseMasked } from '../../core/address-change.ts';
import type { TabContext } from '../../core/context.ts';
import { attachDebugger, readyDebugger } from '../../core/debugger.ts';
import { isDialogError, shownDialog, throwIfDialogOpen } from '../../core/dialogs.ts';
import { hasNoPage } from '../../core/tab-access.ts';
import { sleep } from '../../lib/wait.ts';
import { snapshotReply } from '../observe/snapshot.ts';
import { blockRepost } from './repost.ts';
import { watching } from './tab-watch.ts';
import { awaitCommit, loadFailed, readNewPage, timeLeft } from './wait-for-navigation.ts';

const HUNG_MS = 2000;

type Loaded = Promise<ReplyTo<'navigate'>>;

/** `start` sets the navigation off. `ifStayed` throws if it is a fault that no new document came. */
function runNavigation(
  context: TabContext,
  find: string | undefined,
  start: () => Promise<unknown>,
  ifStayed?: () => void,
): Loaded {
  const { id } = context.tab;
  return watching(context, async (watch) => {
    const leaving = await context.chromeTab.frame();
    // The answer to a navigation comes late, or never while a dialog is open. The watch tells how it went.
    let isAccepted = false;
    const refused = start().then(() => {
      isAccepted = true;
      return new Promise<never>(() => undefined);
    });
    try {
      const committed = awaitCommit(context, watch, leaving?.documentId, () => isAccepted);
      if (await Promise.race([committed, refused])) return await readNewPage(context, watch, find);
      ifStayed?.();
      return await snapshotReply(context, undefined, find);
    } catch (thrown) {
      if (!isDialogError(thrown)) throw thrown;
      return { head: { tab: id, dialog: shownDialog(context) } };
    }
  });
}

/** A dialog on a site that is not allowed cannot be answered, and leaving is the only way out. */
async function refuseUnderDialog(context: TabContext): Promise<void> {
  const { chromeTab } = context;
  if (chromeTab.debugger.dialog && context.site(originOf((await chromeTab.frame())?.url ?? '')))
    throwIfDialogOpen(context);
}

/** Says whether the debugger is attached. A navigation that overtakes its preparation can crash a new tab. */
async function tryDebugger(context: TabContext): Promise<boolean> {
  try {
    await attachDebugger(context);
  } catch {
    return false;
  }
  const tab = await context.chromeTab.info();
  const patience = new AbortController();
  // A page that is hung or gone never answers.
  const limitMs = hasNoPage(tab) ? 0 : timeLeft(context, tab.url?.startsWith('http') ? HUNG_MS : undefined);
  await Promise.race([readyDebugger(context), sleep(limitMs, patience.signal)]).catch(() => undefined);
  patience.abort();
  return true;
}

/**
 * Always a GET, of an address that the caller has consent for. The debugger comes first, to catch a dialog raised during
 * the load, but a load can do without it.
 */
export async function load(context: TabContext, address: string, find?: string): Loaded {
  const { href: url, origin } = parseDestination(address, context.bridgeOrigins);
  if (!context.site(origin)) throw new PosternError('site_not_allowed', `The owner has not allowed ${origin}.`);
  const { id } = context.tab;
  const isAttached = await tryDebugger(context);
  let failure: string | undefined;
  const viaDebugger = (): Promise<unknown> =>
    context.input.command('Page.navigate', { url }).then(
      ({ errorText }) => {
        failure = errorText;
      },
      // Another extension's frame in the new page cuts the answer off, with the navigation well under way.
      () => undefined,
    );
  const start = isAttached ? viaDebugger : (): Promise<unknown> => context.input.loadWithoutDebugger(url);
  return runNavigation(context, find, start, () => {
    if (!failure) return;
    // The command's answer can come before Chrome's own news of the failure.
    if (failure !== 'net::ERR_ABORTED') throw loadFailed(context, failure);
    throw new PosternError('not_reachable', 'That address gave no page: it is a download, or its answer was empty.', {
      next: 'Open the page that links to it.',
      details: { tab: id },
    });
  });
}

function allowAddress(context: TabContext, url: URL): Promise<void> {
  return context.authorize(async () => changeByAddress(url, context.tab.secrets.mask(url.href)));
}

async function step(context: TabContext, go: 'back' | 'forward', find?: string): Loaded {
  await attachDebugger(context);
  const { currentIndex, entries } = await context.chromeTab.debugger.send('Page.getNavigationHistory');
  const entry = entries[currentIndex + (go === 'back' ? -1 : 1)];
  if (!entry || entry.url === 'about:blank') {
    throw new PosternError('invalid_request', `There is no page to go ${go} to.`, { next: 'Give a `url` instead.' });
  }
  if (!context.site(originOf(entry.url))) {
    throw new PosternError('site_not_allowed', `Going ${go} leads to a site that the owner has not allowed.`, {
      next: 'Give a `url` instead.',
    });
  }
  await allowAddress(context, new URL(entry.url));
  // Chrome takes the answer to a form only from its cache here, and never asks for it again.
  return runNavigation(context, find, () =>
    context.input.command('Page.navigateToHistoryEntry', { entryId: entry.id }),
  );
}

async function reload(context: TabContext, find?: string): Loaded {
  const [tab, frame] = await Promise.all([context.chromeTab.info(), context.chromeTab.frame()]);
  await allowAddress(context, parseDestination(tab.url ?? '', context.bridgeOrigins));
  // The owner may have taken a while to answer, and what they allowed is this address.
  if ((await context.chromeTab.info()).url !== tab.url) {
    throw new PosternError('element_changed', 'The tab has gone to another address meanwhile, so it was not reloaded.');
  }
  if (!frame || frame.errorOccurred || hasNoPage(tab)) return load(context, tab.url ?? '', find);
  await attachDebugger(context);
  const { hasBlocked } = await blockRepost(context.chromeTab);
  const refuseRepost = (): void => {
    if (!hasBlocked()) return;
    throw new PosternError(
      'invalid_request',
      'This page is the answer to a form, and reloading would submit it again.',
      {
        next: 'Give its address as `url` to fetch it afresh without the form.',
      },
    );
  };
  return runNavigation(context, find, () => context.input.command('Page.reload'), refuseRepost);
}

export async function navigate(context: TabContext, { url, go, find }: Args<'navigate'>): Loaded {
  await refuseUnderDialog(context);
  if (url === undefined) return go === 'back' || go === 'forward' ? step(context, go, find) : reload(context, find);
  refuseMasked(url);
  await allowAddress(context, parseDestination(url, context.bridgeOrigins));
  return load(context, url, find);
}
