import { LIMITS } from '../../../actions/limits.ts';
import { ready } from '../ready.ts';
import { Signal } from '../signal.ts';
import { activityOf } from './activity.ts';
import { sendToBack } from './foreground.ts';
import { type HeldTab, heldByChromeId, heldTabs, holdTab } from './held.ts';

/** A held tab has opened another. `adopted` gives its ID, or nothing if it closed at once. */
export const tabOpened = new Signal<{ opener: string; adopted: Promise<string | undefined> }>();

export function mayHoldAnother(agent: string): boolean {
  return heldTabs().filter((tab) => tab.owner === agent).length < LIMITS.tabsPerAgent;
}

async function adopt(chromeId: number, opener: HeldTab, owner: string, byAgent: boolean): Promise<string | undefined> {
  const [opened, source] = await Promise.all([chrome.tabs.get(chromeId), chrome.tabs.get(opener.chromeId)]);
  // With the opener in front of the owner and no action under way, the click was the owner's own.
  if (!byAgent && source.active) return undefined;
  if (!byAgent && opener.shared) return undefined;
  await sendToBack(opened, opened.windowId !== source.windowId);
  if (!mayHoldAnother(owner)) return undefined;
  const held = await holdTab(chromeId, { owner, shared: false, windowId: source.windowId }).catch(() =>
    holdTab(chromeId, { owner, shared: false }),
  );
  return held.id;
}

export function watchOffspring(): void {
  chrome.webNavigation.onCreatedNavigationTarget.addListener(async ({ sourceTabId, tabId }) => {
    await ready;
    const opener = heldByChromeId(sourceTabId);
    if (!opener?.owner) return;
    const adopted = adopt(tabId, opener, opener.owner, activityOf(opener.id) === 'running').catch(() => undefined);
    tabOpened.emit({ opener: opener.id, adopted });
  });
}
