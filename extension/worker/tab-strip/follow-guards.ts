// Takes up the guards that a stopped worker left, and ends each with its tab.
import { guardOf, TabGuard } from '../core/tab-guard.ts';
import type { State } from '../state/state.ts';

export function followGuards(state: State): void {
  const restored = state.ready.then(() => {
    for (const [chromeId, origin] of state.guards.left) void new TabGuard(state, chromeId, origin).restore();
  });
  const end = (chromeId: number): Promise<void> => restored.then(() => guardOf(state, chromeId)?.end());
  chrome.tabs.onRemoved.addListener(end);
  chrome.tabs.onReplaced.addListener((_added, removed) => end(removed));
  chrome.tabs.onActivated.addListener(async ({ tabId }) => {
    await restored;
    if (guardOf(state, tabId)?.isFenced) await end(tabId);
    for (const guard of state.guards.all()) if (guard instanceof TabGuard) void guard.notePlace();
  });
}
