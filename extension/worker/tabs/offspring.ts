import { LIMITS } from '../../../actions/limits.ts';
import { ready } from '../ready.ts';
import { Signal } from '../signal.ts';
import { activityOf } from './activity.ts';
import { type HeldTab, heldByChromeId, heldTabs, holdTab } from './held.ts';

/** A held tab has opened another. `adopted` gives its ID, or nothing if it closed at once. */
export const tabOpened = new Signal<{ opener: string; adopted: Promise<string | undefined> }>();

/** For each window, its active tab and the one before. */
const activeTabs = new Map<number, number[]>();
let focusedWindows: number[] = [];

export function mayHoldAnother(agent: string): boolean {
  return heldTabs().filter((tab) => tab.owner === agent).length < LIMITS.tabsPerAgent;
}

/** Chrome brings a tab that a page opens to the front; this gives the owner their place back. */
async function restoreForeground(opened: chrome.tabs.Tab, openerWindow: number): Promise<void> {
  if (opened.windowId !== openerWindow) {
    const before = focusedWindows.find((id) => id !== opened.windowId);
    if (before !== undefined && before !== chrome.windows.WINDOW_ID_NONE)
      await chrome.windows.update(before, { focused: true });
    return;
  }
  const before = activeTabs.get(opened.windowId)?.find((id) => id !== opened.id);
  if (opened.active && before !== undefined) await chrome.tabs.update(before, { active: true });
}

async function adopt(chromeId: number, opener: HeldTab, owner: string, byAgent: boolean): Promise<string | undefined> {
  const [opened, source] = await Promise.all([chrome.tabs.get(chromeId), chrome.tabs.get(opener.chromeId)]);
  // With the opener in front of the owner and no action under way, the click was the owner's own.
  if (!byAgent && source.active) return undefined;
  if (!byAgent && opener.shared) return undefined;
  await restoreForeground(opened, source.windowId).catch(() => undefined);
  if (!mayHoldAnother(owner)) return undefined;
  const held = await holdTab(chromeId, { owner, shared: false, windowId: source.windowId }).catch(() =>
    holdTab(chromeId, { owner, shared: false }),
  );
  return held.id;
}

export function watchOffspring(): void {
  const remember = (windowId: number, chromeId: number): void => {
    activeTabs.set(windowId, [chromeId, ...(activeTabs.get(windowId) ?? [])].slice(0, 2));
  };
  void chrome.tabs.query({ active: true }).then((tabs) => {
    for (const { windowId, id } of tabs) if (id !== undefined) remember(windowId, id);
  });
  void chrome.windows.getAll().then((windows) => {
    focusedWindows = windows.flatMap(({ focused, id }) => (focused && id !== undefined ? [id] : []));
  });
  chrome.tabs.onActivated.addListener(({ windowId, tabId }) => remember(windowId, tabId));
  chrome.windows.onRemoved.addListener((windowId) => activeTabs.delete(windowId));
  chrome.windows.onFocusChanged.addListener((windowId) => {
    // Focus passes through "no window" on its way from one window to another.
    if (windowId !== chrome.windows.WINDOW_ID_NONE) focusedWindows = [windowId, ...focusedWindows].slice(0, 2);
  });

  chrome.webNavigation.onCreatedNavigationTarget.addListener(async ({ sourceTabId, tabId }) => {
    await ready;
    const opener = heldByChromeId(sourceTabId);
    if (!opener?.owner) return;
    const adopted = adopt(tabId, opener, opener.owner, activityOf(opener.id) === 'running').catch(() => undefined);
    tabOpened.emit({ opener: opener.id, adopted });
  });
}
