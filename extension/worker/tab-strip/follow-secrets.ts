// Keeps each tab's secrets in step with the tab, also while no agent is at work in it.
import { learnSecrets } from '../core/learn-secrets.ts';
import type { HeldTab } from '../state/held-tabs.ts';
import type { State } from '../state/state.ts';

export function followSecrets(state: State): void {
  const { tabs, ready } = state;
  const met = new WeakSet<HeldTab>();
  /** A tab that has just been shared, or that an earlier worker held. */
  function meetNewTabs(): void {
    for (const tab of tabs.all().filter((each) => !met.has(each))) {
      met.add(tab);
      void learnSecrets(state, tab);
    }
  }
  tabs.changed.on(meetNewTabs);
  void ready.then(meetNewTabs);

  // The owner may sign in on a page that no agent has looked at, and the next page's address may hold what they typed.
  chrome.tabs.onUpdated.addListener(async (chromeId, { status }) => {
    await ready;
    const tab = tabs.byChromeId(chromeId);
    if (status === 'complete' && tab && tab.activity !== 'running') await learnSecrets(state, tab);
  });
  chrome.tabs.onReplaced.addListener((chromeId, removed) => ready.then(() => tabs.secrets.rename(chromeId, removed)));
  chrome.tabs.onRemoved.addListener((chromeId) => ready.then(() => tabs.secrets.forget(chromeId)));
}
