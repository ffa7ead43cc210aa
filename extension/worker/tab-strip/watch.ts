// Keeps what is held in step with what the owner does in the tab strip.
import { originOf } from '../../../authz/origins.ts';
import { sleep } from '../lib/wait.ts';
import type { HeldTab } from '../state/held-tabs.ts';
import type { State } from '../state/state.ts';

/** How long a tab that appeared inside the group has to turn out to be an agent's. */
const ADOPTION_MS = 1000;

export function watchTabStrip({ browser, tabs, ready, viewChanged }: State): void {
  const { groups } = browser;
  const bornInGroup = new Set<number>();
  const isUnheld = (chromeId: number): boolean => !tabs.byChromeId(chromeId) && !tabs.isJoining(chromeId);
  const ifHeld = (chromeId: number, act: (tab: HeldTab) => unknown): Promise<unknown> =>
    ready.then(() => {
      const tab = tabs.byChromeId(chromeId);
      return tab && act(tab);
    });

  async function onRegrouped(chromeId: number, groupId: number): Promise<void> {
    const tab = tabs.byChromeId(chromeId);
    if (tab && tab.groupId !== groupId) {
      tabs.release(tab);
      // A closing tab leaves its group too, and that is no decision of the owner's.
      chrome.tabs.get(chromeId).then(
        () => tabs.takeBack(tab),
        () => undefined,
      );
    }
    if (!groups.isOurs(groupId) || !isUnheld(chromeId) || bornInGroup.has(chromeId)) return;
    await tabs.share(chromeId).catch(() => groups.leave(chromeId, groupId));
  }

  // Chrome puts a tab opened from a grouped one into the same group. That is not the owner's consent.
  chrome.tabs.onCreated.addListener(async ({ id, groupId }) => {
    await ready;
    if (id === undefined || !groups.isOurs(groupId)) return;
    bornInGroup.add(id);
    await sleep(ADOPTION_MS);
    if (isUnheld(id)) await groups.leave(id, groupId);
    bornInGroup.delete(id);
  });
  chrome.tabs.onUpdated.addListener(async (chromeId, { groupId, url, title }) => {
    await ready;
    if (groupId !== undefined) await onRegrouped(chromeId, groupId);
    const tab = tabs.byChromeId(chromeId);
    if (tab && url !== undefined) tabs.update(tab, { origin: originOf(url) });
    if (tab && title !== undefined) viewChanged.emit();
  });
  chrome.tabs.onRemoved.addListener((chromeId) => ifHeld(chromeId, (tab) => tabs.release(tab)));
  // Chrome may give a tab a new ID when it discards it to save memory.
  chrome.tabs.onReplaced.addListener((chromeId, removed) => ifHeld(removed, (tab) => tabs.update(tab, { chromeId })));
  // The owner has come to the tab, and gets it as it would be without Postern.
  chrome.tabs.onActivated.addListener(({ tabId }) =>
    ifHeld(
      tabId,
      (tab) => tab.activity !== 'running' && !browser.tab(tabId).debugger.dialog && browser.releaseDebugger(tabId),
    ),
  );
  // There is one banner for the whole extension, and it stands for the idle tabs too.
  browser.debuggingCancelled.on(async () => {
    await ready;
    for (const tab of tabs.all()) tabs.takeBack(tab);
  });
}
