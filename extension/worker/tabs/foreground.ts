// Chrome itself brings some tabs to the front, and nothing prevents it. This gives the owner their place back.
import { cdpEvents } from '../debugger/events.ts';
import { activityOf } from './activity.ts';
import { heldByChromeId } from './held.ts';

/** An activation this close to a "Leave site?" dialog is Chrome's doing, not the owner's. */
const SAME_MOMENT_MS = 1000;

/** For each window, its active tab and the one before, and when that changed. */
const activeTabs = new Map<number, { latest: number[]; at: number }>();
let focusedWindows: number[] = [];

function noteActive(windowId: number, chromeId: number): void {
  activeTabs.set(windowId, {
    latest: [chromeId, ...(activeTabs.get(windowId)?.latest ?? [])].slice(0, 2),
    at: Date.now(),
  });
}

export async function sendToBack({ id, windowId, active }: chrome.tabs.Tab, windowToo: boolean): Promise<void> {
  const tabBefore = activeTabs.get(windowId)?.latest.find((other) => other !== id);
  const windowBefore = focusedWindows.find((other) => other !== windowId);
  await Promise.allSettled([
    active && tabBefore !== undefined && chrome.tabs.update(tabBefore, { active: true }),
    windowToo && windowBefore !== undefined && chrome.windows.update(windowBefore, { focused: true }),
  ]);
}

async function onLeaveDialog(chromeId: number): Promise<void> {
  const held = heldByChromeId(chromeId);
  if (!held || activityOf(held.id) !== 'running') return;
  const tab = await chrome.tabs.get(chromeId);
  const { latest = [], at = 0 } = activeTabs.get(tab.windowId) ?? {};
  const ownerWasThere = latest[0] === chromeId && Date.now() - at > SAME_MOMENT_MS;
  if (!ownerWasThere) await sendToBack(tab, false);
}

export function watchForeground(): void {
  void chrome.tabs.query({ active: true }).then((tabs) => {
    for (const { windowId, id } of tabs) if (id !== undefined) noteActive(windowId, id);
  });
  void chrome.windows.getAll().then((windows) => {
    focusedWindows = windows.flatMap(({ focused, id }) => (focused && id !== undefined ? [id] : []));
  });
  chrome.tabs.onActivated.addListener(({ windowId, tabId }) => noteActive(windowId, tabId));
  chrome.windows.onRemoved.addListener((windowId) => activeTabs.delete(windowId));
  chrome.windows.onFocusChanged.addListener((windowId) => {
    // Focus passes through "no window" on its way from one window to another.
    if (windowId !== chrome.windows.WINDOW_ID_NONE) focusedWindows = [windowId, ...focusedWindows].slice(0, 2);
  });
  cdpEvents.on(({ chromeId, method, params }) => {
    if (method === 'Page.javascriptDialogOpening' && params.type === 'beforeunload')
      onLeaveDialog(chromeId).catch(() => undefined);
  });
}
