import type { Args } from '../../../actions/catalog.ts';
import { PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { Reply, ReplyTo } from '../../../actions/reply.ts';
import { permit } from '../consent/authority.ts';
import { currentSettings } from '../consent/policy.ts';
import { load } from '../loading/load.ts';
import { heldTabs, holdTab, releaseTab } from '../tabs/held.ts';
import { mayHoldAnother } from '../tabs/offspring.ts';
import { type Caller, onTab } from './on-tab.ts';
import { destinationOf, refuseWhileSendWaits } from './page-actions.ts';
import { claimTab, isVisibleTo, lookAt } from './tab-access.ts';
import { whereabouts, withWhereabouts } from './whereabouts.ts';

export async function listTabs(agent: string): Promise<ReplyTo<'tabs'>> {
  const browser = currentSettings().name;
  const listed = heldTabs()
    .filter((held) => isVisibleTo(agent, held))
    .map(async (held) => {
      const tab = await lookAt(held).catch(() => undefined);
      return tab ? [{ tab: held.id, ...whereabouts(tab), browser, ...(held.shared && { shared: true as const }) }] : [];
    });
  return { head: { tabs: (await Promise.all(listed)).flat(), browsers: [browser] } };
}

async function createBackgroundTab(): Promise<number> {
  const url = 'about:blank';
  const window = await chrome.windows.getLastFocused({ windowTypes: ['normal'] }).catch(() => undefined);
  // Chrome can run with no window at all, as it does on macOS.
  const tab =
    window && !window.incognito
      ? await chrome.tabs.create({ url, windowId: window.id, active: false })
      : (await chrome.windows.create({ url, focused: false }))?.tabs?.[0];
  if (tab?.id === undefined) throw new PosternError('browser_disconnected', 'Chrome would not open a tab.');
  return tab.id;
}

export async function openTab(caller: Caller, { url }: Args<'open'>): Promise<Reply> {
  const { agent } = caller;
  const destination = destinationOf(agent, url);
  permit({ effect: 'move', agent, origin: destination });
  if (!mayHoldAnother(agent)) {
    throw new PosternError('too_large', `An agent holds at most ${LIMITS.tabsPerAgent} tabs.`, {
      next: '`close` one first.',
    });
  }
  const chromeId = await createBackgroundTab();
  const held = await holdTab(chromeId, { owner: agent, shared: false }).catch(async (thrown: unknown) => {
    await chrome.tabs.remove(chromeId);
    throw thrown;
  });
  return onTab({ ...caller, tab: held.id, effect: 'move', destination, loads: true }, (context) =>
    withWhereabouts(context, () => load(context, url)),
  );
}

/** Chrome would ask "Leave site?" in a tab that it first brings to the front, so the page is unloaded unasked. */
async function removeQuietly(chromeId: number): Promise<void> {
  const discarded = await chrome.tabs.discard(chromeId).catch(() => undefined);
  await chrome.tabs.remove(discarded?.id ?? chromeId).catch(() => undefined);
}

export async function closeTab(tab: string, agent: string): Promise<ReplyTo<'close'>> {
  const held = claimTab(tab, agent);
  await lookAt(held);
  refuseWhileSendWaits(tab);
  if (!held.shared) await removeQuietly(held.chromeId);
  releaseTab(tab);
  return { head: { tab, closed: !held.shared } };
}
