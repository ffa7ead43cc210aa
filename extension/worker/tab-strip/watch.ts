// Keeps what is held in step with what the owner does in the tab strip.
import { originOf } from '../../../authz/origins.ts';
import type { HeldTab } from '../state/held-tabs.ts';
import type { State } from '../state/state.ts';
import { watchArrivals } from './arrivals.ts';
import { takeAllBack } from './banner.ts';
import { followSecrets } from './follow-secrets.ts';
import { parkIdleGroups } from './idle-groups.ts';

export function watchTabStrip(state: State): void {
  const { browser, tabs, ready, viewChanged } = state;
  const ifHeld = (chromeId: number, act: (tab: HeldTab) => unknown): Promise<unknown> =>
    ready.then(() => {
      const tab = tabs.byChromeId(chromeId);
      return tab && act(tab);
    });

  /** The event may be out of date: a group that moves to another window lets go of its tabs, and takes them in again. */
  async function onRegrouped(tab: HeldTab, groupId: number): Promise<void> {
    await tab.regrouping;
    if (groupId === tab.groupId) return;
    if (tab.isParked) return tabs.unpark(tab);
    const now = await chrome.tabs.get(tab.chromeId).catch(() => undefined);
    // A closing tab leaves its group too, and that is no decision of the owner's.
    if (!now) tabs.release(tab);
    else if (now.groupId !== tab.groupId) tabs.takeBack(tab);
  }

  watchArrivals(state);
  followSecrets(state);
  parkIdleGroups(state);
  chrome.tabs.onUpdated.addListener(async (chromeId, { groupId, url, title }) => {
    await ready;
    const tab = tabs.byChromeId(chromeId);
    if (tab && url !== undefined) tabs.update(tab, { origin: originOf(url) });
    if (tab && title !== undefined) viewChanged.emit();
    if (tab && groupId !== undefined) await onRegrouped(tab, groupId);
  });
  chrome.tabs.onRemoved.addListener((chromeId) => ifHeld(chromeId, (tab) => tabs.release(tab)));
  // Chrome may give a tab a new ID when it discards it to save memory.
  chrome.tabs.onReplaced.addListener((chromeId, removed) =>
    ifHeld(removed, (tab) => {
      browser.groups.places.replace(removed, chromeId);
      tabs.update(tab, { chromeId });
    }),
  );
  // The owner has come to the tab, and gets it as it would be without Postern.
  chrome.tabs.onActivated.addListener(({ tabId }) =>
    ifHeld(
      tabId,
      (tab) => tab.activity !== 'running' && !browser.tab(tabId).debugger.dialog && browser.releaseDebugger(tabId),
    ),
  );
  browser.debuggingCancelled.on(() => ready.then(() => takeAllBack(state)));
}
