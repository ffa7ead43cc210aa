// The `tabs`, `open` and `close` tools.
import type { Args } from '../../../actions/catalog.ts';
import { PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { Reply, ReplyTo } from '../../../actions/reply.ts';
import { mayHoldAnother, mayUseTab } from '../../../authz/tabs.ts';
import { changeByAddress, refuseMasked } from '../core/address-change.ts';
import { Consent } from '../core/consent.ts';
import { learnSecrets } from '../core/learn-secrets.ts';
import { type Caller, runOnTab } from '../core/operation.ts';
import { locationOf, withLocation } from '../core/redact-reply.ts';
import { guardingRedirects } from '../core/redirect-guard.ts';
import { claimTab, refreshTab } from '../core/tab-access.ts';
import { guardOf } from '../core/tab-guard.ts';
import type { State } from '../state/state.ts';
import { load } from './navigate/navigate.ts';
import { destinationOf, refuseWhileSendWaits } from './page-tools.ts';

export async function listTabs(state: State, agent: string): Promise<ReplyTo<'tabs'>> {
  const browser = state.policy.settings.name;
  const listed = state.tabs
    .all()
    .filter((tab) => mayUseTab(agent, tab))
    .map(async (tab) => {
      await learnSecrets(state, tab);
      const info = await refreshTab(state, tab).catch(() => undefined);
      return info
        ? [{ tab: tab.id, ...locationOf(state, tab, info), browser, ...(tab.shared && { shared: true as const }) }]
        : [];
    });
  return { head: { tabs: (await Promise.all(listed)).flat(), browsers: [browser] } };
}

export async function openTab(state: State, caller: Required<Caller>, { url, find }: Args<'open'>): Promise<Reply> {
  const { browser, policy, tabs } = state;
  const { agent } = caller;
  const destination = destinationOf(state, agent, url);
  const move = { effect: 'move', agent, origin: destination } as const;
  policy.permit(move);
  if (!mayHoldAnother(agent, tabs.all())) {
    throw new PosternError('too_large', `An agent holds at most ${LIMITS.tabsPerAgent} tabs.`, {
      next: '`close` one first.',
    });
  }
  refuseMasked(url);
  const deadline = performance.now() + caller.withinMs;
  const callKey = (): string => JSON.stringify([agent, 'open', url]);
  const change = changeByAddress(new URL(url.trim()));
  await new Consent(state, () => move).authorize({ ...caller, deadline }, callKey, async () => change);
  const opened = await browser.openBackgroundTab();
  const { id: tab } = await tabs.hold(opened.id, { owner: agent, shared: false }).catch(async (thrown: unknown) => {
    await opened.close();
    throw thrown;
  });
  const withinMs = deadline - performance.now();
  return runOnTab(state, { ...caller, withinMs, tab, effect: 'move', destination, loads: true }, (context) =>
    guardingRedirects(state, context, destination, () => withLocation(state, context, () => load(context, url, find))),
  );
}

export async function closeTab(state: State, id: string, agent: string): Promise<ReplyTo<'close'>> {
  const tab = claimTab(state, id, agent);
  await refreshTab(state, tab);
  refuseWhileSendWaits(state, agent, id);
  if (!tab.shared) {
    await guardOf(state, tab.chromeId)?.unload();
    await state.browser.tab(tab.chromeId).close();
  }
  state.tabs.release(tab);
  return { head: { tab: id, closed: !tab.shared } };
}
