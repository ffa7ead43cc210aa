// Builds what the owner's pages show.
import type { Card, OwnerView, TabView } from '../../shared/view.ts';
import { sendCards } from '../send/cards.ts';
import type { HeldTab } from '../state/held-tabs.ts';
import type { State } from '../state/state.ts';
import { standingOf } from '../tab-strip/standing.ts';

export function cardsOf({ bridge, ledger, requests, siteRequests, notices }: State): Card[] {
  return [
    ...sendCards(ledger.current, bridge.connection ? bridge.orphans : []),
    ...requests.cards(),
    ...siteRequests.cards(),
    ...notices.cards(),
  ].sort((a, b) => a.at - b.at);
}

async function tabView(state: State, held: HeldTab): Promise<TabView> {
  const { id, chromeId, owner, shared, origin } = held;
  const tab = await chrome.tabs.get(chromeId).catch(() => undefined);
  return {
    id,
    chromeId,
    owner,
    shared,
    origin,
    title: tab?.title ?? '',
    activity: standingOf(state, held),
    doing: held.doing,
  };
}

function guardView({ guards }: State): OwnerView['guard'] {
  const channels = new Map(guards.all().flatMap((guard) => guard.channels.map((each) => [each.id, each] as const)));
  const stopped = [...guards.listed.values()].filter(({ id }) => !guards.lookUps.has(id) && !channels.has(id));
  return { lookUps: [...guards.lookUps.all], stopped, channels: [...channels.values()] };
}

export async function viewOf(state: State): Promise<OwnerView> {
  const { bridge, policy, profiles, outbox } = state;
  const tabs = await Promise.all(state.tabs.all().map((tab) => tabView(state, tab)));
  const { switches, sites, grants } = policy.current;
  return {
    link: bridge.status,
    browserName: policy.settings.name,
    switches,
    paused: policy.settings.paused,
    sites: sites
      .filter(({ origin }) => policy.siteAt(origin))
      .map((site) => ({ ...site, profileName: profiles.byId(site.profile)?.name })),
    grants: grants.filter(({ until }) => Date.now() < until),
    guard: guardView(state),
    agents: [...new Set([...bridge.agents, ...tabs.flatMap(({ owner }) => owner ?? [])])],
    tabs,
    cards: cardsOf(state),
    outcomes: outbox.open.filter(
      ({ wasApproved, isUnseen, result }) =>
        isUnseen || (wasApproved && result?.outcome !== 'unknown' && !result?.byOwner),
    ),
    outboxRevision: outbox.open.map(({ endedAt }) => endedAt ?? '').join(''),
  };
}
