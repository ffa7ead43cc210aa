import { PosternError } from '../../../actions/errors.ts';
import { originOf } from '../../../authz/origins.ts';
import { siteAt } from '../consent/policy.ts';
import { chromePermits, pruneSites } from '../consent/sites.ts';
import { type HeldTab, heldTab, releaseTab, updateTab } from '../tabs/held.ts';

export function tabNotFound(tab: string): PosternError {
  return new PosternError('tab_not_found', `${tab} is not one of your tabs. It may have been closed or taken back.`);
}

export function wentDark(tab: string, origin: string): PosternError {
  return new PosternError('site_not_allowed', `The tab is at ${origin}, which the owner has not allowed.`, {
    next: 'If this is a sign-in page, call `handoff`. Otherwise `navigate` away, or `open` the site to ask for it.',
    details: { tab, origin },
  });
}

export function isVisibleTo(agent: string, held: HeldTab): boolean {
  return held.owner === agent || held.owner === null;
}

/** The agent's tab. A shared one goes to the first agent that uses it. */
export function claimTab(tab: string, agent: string): HeldTab {
  const held = heldTab(tab);
  if (!held || !isVisibleTo(agent, held)) throw tabNotFound(tab);
  updateTab(tab, { owner: agent });
  return held;
}

/** Asks Chrome itself, since the event that tells of a revocation may still be on its way. */
export async function lookAt(held: HeldTab): Promise<chrome.tabs.Tab> {
  const [tab, permitted] = await Promise.all([
    chrome.tabs.get(held.chromeId).catch(() => undefined),
    !siteAt(held.origin) || chromePermits(held.origin),
  ]);
  if (!permitted) await pruneSites();
  if (tab?.groupId !== held.groupId) releaseTab(held.id);
  if (!tab || !heldTab(held.id)) throw tabNotFound(held.id);
  updateTab(held.id, { origin: originOf(tab.url ?? '') });
  return tab;
}
