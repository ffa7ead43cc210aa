import { knownAgents } from '../bridge-state.ts';
import { currentSettings, siteAt } from '../consent/policy.ts';
import { requestCards } from '../consent/requests.ts';
import { sitesCards } from '../consent/site-requests.ts';
import { linkStatus } from '../link/link.ts';
import { profileById } from '../profiles/store.ts';
import { sendCards } from '../sends/sends.ts';
import { activityOf } from '../tabs/activity.ts';
import { type HeldTab, heldTabs } from '../tabs/held.ts';
import type { Card, OwnerView, TabView } from './view.ts';

export function currentCards(): Card[] {
  return [...sendCards(), ...requestCards(), ...sitesCards()].sort((a, b) => a.at - b.at);
}

async function tabView({ id, chromeId, owner, shared, origin }: HeldTab): Promise<TabView> {
  const tab = await chrome.tabs.get(chromeId).catch(() => undefined);
  return { id, chromeId, owner, shared, origin, title: tab?.title ?? '', activity: activityOf(id) };
}

export async function currentView(): Promise<OwnerView> {
  const tabs = await Promise.all(heldTabs().map(tabView));
  const { name, paused, policy } = currentSettings();
  return {
    link: linkStatus(),
    browserName: name,
    switches: policy.switches,
    paused,
    sites: policy.sites
      .filter(({ origin }) => siteAt(origin))
      .map((site) => ({ ...site, profileName: site.profile && profileById(site.profile)?.name })),
    grants: policy.grants.filter(({ until }) => Date.now() < until),
    agents: knownAgents(),
    tabs,
    cards: currentCards(),
  };
}
