// Chrome itself brings some tabs to the front, and nothing prevents it. This gives the owner their place back.
import type { TabInfo } from '../platform/chrome-tab.ts';
import type { State } from '../state/state.ts';

/** An activation this close to a "Leave site?" dialog is Chrome's doing, not the owner's. */
const SAME_MOMENT_MS = 1000;

export class Foreground {
  /** For each window, its active tab and the one before, and when that changed. */
  readonly #active = new Map<number, { latest: number[]; at: number }>();
  #focusedWindows: number[] = [];

  constructor({ browser, tabs }: State) {
    void chrome.tabs.query({ active: true }).then((active) => {
      for (const { windowId, id } of active) if (id !== undefined) this.#noteActive(windowId, id);
    });
    void chrome.windows.getAll().then((windows) => {
      this.#focusedWindows = windows.flatMap(({ focused, id }) => (focused && id !== undefined ? [id] : []));
    });
    chrome.tabs.onActivated.addListener(({ windowId, tabId }) => this.#noteActive(windowId, tabId));
    chrome.windows.onRemoved.addListener((windowId) => this.#active.delete(windowId));
    chrome.windows.onFocusChanged.addListener((windowId) => {
      // Focus passes through "no window" on its way from one window to another.
      if (windowId !== chrome.windows.WINDOW_ID_NONE)
        this.#focusedWindows = [windowId, ...this.#focusedWindows].slice(0, 2);
    });
    browser.debuggerEvent.on(({ chromeId, event: { method, params } }) => {
      const isLeaving = method === 'Page.javascriptDialogOpening' && params.type === 'beforeunload';
      if (isLeaving && tabs.byChromeId(chromeId)?.activity === 'running') this.#onLeaveDialog(chromeId).catch(() => {});
    });
  }

  async sendToBack({ id, windowId, active }: TabInfo, windowToo: boolean): Promise<void> {
    const tabBefore = this.#active.get(windowId)?.latest.find((other) => other !== id);
    const windowBefore = this.#focusedWindows.find((other) => other !== windowId);
    await Promise.allSettled([
      active && tabBefore !== undefined && chrome.tabs.update(tabBefore, { active: true }),
      windowToo && windowBefore !== undefined && chrome.windows.update(windowBefore, { focused: true }),
    ]);
  }

  #noteActive(windowId: number, chromeId: number): void {
    const latest = [chromeId, ...(this.#active.get(windowId)?.latest ?? [])].slice(0, 2);
    this.#active.set(windowId, { latest, at: Date.now() });
  }

  async #onLeaveDialog(chromeId: number): Promise<void> {
    const tab = await chrome.tabs.get(chromeId);
    const { latest = [], at = 0 } = this.#active.get(tab.windowId) ?? {};
    const ownerWasThere = latest[0] === chromeId && Date.now() - at > SAME_MOMENT_MS;
    if (!ownerWasThere) await this.sendToBack(tab, false);
  }
}
