// Tabs that an agent's page opens become that agent's.
import { isAgentsPopup, mayHoldAnother } from '../../../authz/tabs.ts';
import { sendOn } from '../core/form-hold.ts';
import { guardOf } from '../core/tab-guard.ts';
import type { HeldTab } from '../state/held-tabs.ts';
import type { State } from '../state/state.ts';
import type { Foreground } from './foreground.ts';

export function adoptPopups(state: State, foreground: Foreground): void {
  const { browser, tabs, ready } = state;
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

  /** A tab that cannot be put under its opener's form hold or guard stays blank. */
  async function receive(chromeId: number, url: string, opener: HeldTab, owner: string): Promise<HeldTab | undefined> {
    const hold = guardOf(state, opener.chromeId) ?? opener.forms.hold;
    const tab = await adopt(chromeId, opener, owner);
    if (hold && !tab) return undefined;
    if (tab) await hold?.extendTo(tab);
    await sendOn(browser.tab(chromeId), url);
    return tab;
  }

  chrome.webNavigation.onCreatedNavigationTarget.addListener(async ({ sourceTabId, tabId, url }) => {
    await ready;
    tabs.secrets.inherit(tabId, sourceTabId);
    const opener = tabs.byChromeId(sourceTabId);
    if (opener?.owner)
      tabs.opened.emit({
        opener,
        adopted: receive(tabId, url, opener, opener.owner).catch(() => tabs.byChromeId(tabId)),
      });
  });
}
