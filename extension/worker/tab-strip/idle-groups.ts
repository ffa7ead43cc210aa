// Chrome saves each group that is open when it quits as a chip on the bookmarks bar, and no extension hears of a quit in
// time. So Postern's group lasts only while it is in use.
import { LIMITS } from '../../../actions/limits.ts';
import { sleep } from '../lib/wait.ts';
import type { HeldTab } from '../state/held-tabs.ts';
import type { State } from '../state/state.ts';
import { isWorkTitle } from './group-title.ts';
import { standingOf } from './standing.ts';

const SWEEP_MS = 2000;
/** A restored group gets its title and its tabs just after Chrome tells of it. */
const RESTORE_MS = 500;

export function parkIdleGroups(state: State): void {
  const { browser, tabs, ready } = state;
  const { groups } = browser;

  /** The group is the owner's reminder that a tab of theirs is shared, or that a send needs them. */
  function isIdle(tab: HeldTab | undefined): boolean {
    if (!tab || tab.shared || performance.now() - tab.usedAt < LIMITS.groupIdleMs) return false;
    return [undefined, 'done', 'failed'].includes(standingOf(state, tab));
  }

  async function sweep(): Promise<void> {
    await ready;
    for (const groupId of new Set(tabs.all().flatMap((tab) => (isIdle(tab) ? tab.groupId : [])))) {
      const members = groups.isOurs(groupId) ? await chrome.tabs.query({ groupId }) : [];
      const areIdle = members.every(({ id = -1, active }) => !active && isIdle(tabs.byChromeId(id)));
      if (members.length > 0 && areIdle) tabs.park(groupId);
    }
  }

  /** A group from before a restart or an update, or one opened from its chip, holds nothing for any agent. */
  async function dissolveLeftovers(): Promise<void> {
    await Promise.all([ready, sleep(RESTORE_MS)]);
    for (const { id, title } of (await chrome.tabGroups?.query({})) ?? []) {
      if (isWorkTitle(title) && !groups.isOurs(id)) await groups.dissolve(id).catch(() => undefined);
    }
  }

  setInterval(sweep, SWEEP_MS);
  void dissolveLeftovers();
  chrome.tabGroups?.onCreated.addListener(dissolveLeftovers);
  // The owner must see that the tab they have come to is still an agent's.
  chrome.tabs.onActivated.addListener(async ({ tabId }) => {
    await ready;
    const tab = tabs.byChromeId(tabId);
    if (tab) await tabs.unpark(tab);
  });
}
