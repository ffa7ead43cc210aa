import type { Args } from '../../../actions/catalog.ts';
import { PosternError } from '../../../actions/errors.ts';
import type { ReplyTo } from '../../../actions/reply.ts';
import { originOf, parseDestination } from '../../../authz/origins.ts';
import { bridgeOrigins } from '../bridge-origins.ts';
import type { TabContext } from '../context.ts';
import { dialogOpenError, isDialogError, openDialog } from '../debugger/dialogs.ts';
import type { NavigationHistory } from '../debugger/protocol.ts';
import { attachTo, command, debuggerFor } from '../debugger/session.ts';
import { snapshotReply } from '../seeing/snapshot.ts';
import { arrive, awaitCommit, showing, timeLeft } from './arrival.ts';
import { pause } from './pause.ts';
import { guardAgainstRepost } from './repost.ts';
import { hasNoPage } from './rouse.ts';
import { watching } from './tab-watch.ts';

const HUNG_MS = 2000;

type Loaded = Promise<ReplyTo<'navigate'>>;

/** `start` sets the navigation off. `ifStayed` throws if it is a fault that no new document came. */
function travel(context: TabContext, start: () => Promise<unknown>, ifStayed?: () => void): Loaded {
  const { chromeId, id } = context.tab;
  return watching(context, async (watch) => {
    const leaving = await showing(context);
    context.beforeInput();
    // The answer to a navigation comes late, or never while a dialog is open. The watch tells how it went.
    let isOrdered = false;
    const refused = start().then(() => {
      isOrdered = true;
      return new Promise<never>(() => undefined);
    });
    try {
      const committed = awaitCommit(context, watch, leaving?.documentId, () => isOrdered);
      if (await Promise.race([committed, refused])) return await arrive(context, watch);
      ifStayed?.();
      return await snapshotReply(context);
    } catch (thrown) {
      if (!isDialogError(thrown)) throw thrown;
      return { head: { tab: id, dialog: openDialog(chromeId) } };
    }
  });
}

/** A dialog on a site that is not allowed cannot be answered, and leaving is the only way out. */
async function refuseUnderDialog(context: TabContext): Promise<void> {
  const dialog = openDialog(context.tab.chromeId);
  if (dialog && context.site(originOf((await showing(context))?.url ?? ''))) throw dialogOpenError(dialog);
}

/** Says whether the debugger is attached. A navigation that overtakes its preparation can crash a new tab. */
async function tryDebugger(context: TabContext): Promise<boolean> {
  try {
    await attachTo(context);
  } catch {
    return false;
  }
  const tab = await chrome.tabs.get(context.tab.chromeId);
  const patience = new AbortController();
  // A page that is hung or gone never answers.
  const limitMs = hasNoPage(tab) ? 0 : timeLeft(context, tab.url?.startsWith('http') ? HUNG_MS : undefined);
  await Promise.race([debuggerFor(context), pause(limitMs, patience.signal)]).catch(() => undefined);
  patience.abort();
  return true;
}

/** Always a GET. The debugger comes first, to catch a dialog raised during the load, but a load can do without it. */
export async function load(context: TabContext, address: string): Loaded {
  const { href: url, origin } = parseDestination(address, bridgeOrigins());
  if (!context.site(origin)) throw new PosternError('site_not_allowed', `The owner has not allowed ${origin}.`);
  const { chromeId, id } = context.tab;
  const isAttached = await tryDebugger(context);
  let failure: string | undefined;
  const viaDebugger = async (): Promise<void> => {
    // Another extension's frame in the new page cuts the answer off, with the navigation well under way.
    const answer = await command<{ errorText?: string }>(chromeId, 'Page.navigate', { url }).catch(() => undefined);
    failure = answer?.errorText;
  };
  const start = isAttached ? viaDebugger : (): Promise<unknown> => chrome.tabs.update(chromeId, { url });
  return travel(context, start, () => {
    if (!failure) return;
    throw new PosternError('not_reachable', 'That address gave no page: it is a download, or its answer was empty.', {
      next: 'Open the page that links to it.',
      details: { tab: id },
    });
  });
}

async function step(context: TabContext, go: 'back' | 'forward'): Loaded {
  const { chromeId } = context.tab;
  await attachTo(context);
  const { currentIndex, entries } = await command<NavigationHistory>(chromeId, 'Page.getNavigationHistory');
  const entry = entries[currentIndex + (go === 'back' ? -1 : 1)];
  if (!entry || entry.url === 'about:blank') {
    throw new PosternError('invalid_request', `There is no page to go ${go} to.`, { next: 'Give a `url` instead.' });
  }
  if (!context.site(originOf(entry.url))) {
    throw new PosternError('site_not_allowed', `Going ${go} leads to a site that the owner has not allowed.`, {
      next: 'Give a `url` instead.',
    });
  }
  // Chrome takes the answer to a form only from its cache here, and never asks for it again.
  return travel(context, () => command(chromeId, 'Page.navigateToHistoryEntry', { entryId: entry.id }));
}

async function reload(context: TabContext): Loaded {
  const { chromeId } = context.tab;
  const [tab, frame] = await Promise.all([chrome.tabs.get(chromeId), showing(context)]);
  if (!frame || frame.errorOccurred || hasNoPage(tab)) return load(context, tab.url ?? '');
  await attachTo(context);
  const guard = await guardAgainstRepost(chromeId);
  const refuseRepost = (): void => {
    if (!guard.hasStopped()) return;
    throw new PosternError(
      'invalid_request',
      'This page is the answer to a form, and reloading would submit it again.',
      {
        next: 'Give its address as `url` to fetch it afresh without the form.',
      },
    );
  };
  return travel(context, () => command(chromeId, 'Page.reload'), refuseRepost);
}

export async function navigate(context: TabContext, { url, go }: Args<'navigate'>): Loaded {
  await refuseUnderDialog(context);
  if (url !== undefined) return load(context, url);
  return go === 'back' || go === 'forward' ? step(context, go) : reload(context);
}
