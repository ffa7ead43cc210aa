// Tabs that an agent's page opens become that agent's.
import { isAgentsPopup, mayHoldAnother } from '../../../authz/tabs.ts';
import type { HeldTab } from '../state/held-tabs.ts';
import type { State } from '../state/state.ts';
import type { Foreground } from './foreground.ts';

export function adoptPopups({ tabs, ready }: State, foreground: Foreground): void {
  async function adopt(chromeId: number, opener: HeldTab, owner: string): Promise<HeldTab | undefined> {
    const isActing = opener.activity === 'running';
    const [opened, source] = await Promise.all([chrome.tabs.get(chromeId), chrome.tabs.get(opener.chromeId)]);
    if (!isAgentsPopup({ isActing, isInFront: source.active, shared: opener.shared })) return undefined;
    await foreground.sendToBack(opened, opened.windowId !== source.windowId);
    if (!mayHoldAnother(owner, tabs.all())) return undefined;
    const holder = { owner, shared: false };
    // The page tells of a form's secrets as it submits it, which can be a moment after Chrome tells of the new tab.
    tabs.secrets.inherit(chromeId, opener.chromeId);
    return tabs.hold(chromeId, holder, source.windowId).catch(() => tabs.hold(chromeId, holder));
  }

  chrome.webNavigation.onCreatedNavigationTarget.addListener(async ({ sourceTabId, tabId }) => {
    await ready;
    tabs.secrets.inherit(tabId, sourceTabId);
    const opener = tabs.byChromeId(sourceTabId);
    if (opener?.owner) tabs.opened.emit({ opener, adopted: adopt(tabId, opener, opener.owner).catch(() => undefined) });
  });
}
