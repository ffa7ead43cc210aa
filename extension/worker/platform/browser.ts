// Chrome, as the levels above see it. Construct it in the worker's first turn, since it adds listeners.
import { PosternError } from '../../../actions/errors.ts';
import type { HoverStyles } from '../../shared/page-calls/snapshot.ts';
import { hostPattern } from '../../shared/ui-protocol.ts';
import { BoundedMap } from '../lib/bounded-map.ts';
import { Emitter } from '../lib/emitter.ts';
import type { CdpEvent } from './cdp.ts';
import { ChromeTab } from './chrome-tab.ts';
import { Navigations } from './navigations.ts';
import { Stores } from './stores.ts';
import { TabGroups } from './tab-groups.ts';

const SITES_REMEMBERED = 20;

export class Browser {
  readonly stores = new Stores();
  readonly groups = new TabGroups(this.stores);
  readonly secretSeen = new Emitter<{ chromeId: number; value: string }>();
  readonly debuggerEvent = new Emitter<{ chromeId: number; event: CdpEvent }>();
  /** The owner pressed "Cancel" on Chrome's debugging banner. A crash or another extension's frame also detaches. */
  readonly debuggingCancelled = new Emitter();
  readonly #navigations = new Navigations();
  readonly #hoverStyles = new BoundedMap<string, HoverStyles>(SITES_REMEMBERED);
  readonly #tabs = new Map<number, ChromeTab>();

  constructor() {
    chrome.debugger.onEvent.addListener(({ tabId: chromeId, sessionId }, method, params) => {
      if (chromeId === undefined) return;
      const event = { method, params, sessionId } as CdpEvent;
      this.tab(chromeId).debugger.onEvent(event);
      this.debuggerEvent.emit({ chromeId, event });
    });
    chrome.debugger.onDetach.addListener(({ tabId = -1 }, reason) => {
      this.#tabs.get(tabId)?.debugger.onDetach();
      if (reason === 'canceled_by_user') this.debuggingCancelled.emit();
    });
    chrome.tabs.onRemoved.addListener((chromeId) => this.#forget(chromeId));
    chrome.tabs.onReplaced.addListener((_added, removed) => this.#forget(removed));
  }

  tab(chromeId: number): ChromeTab {
    const onSecret = (value: string): void => this.secretSeen.emit({ chromeId, value });
    const tab = this.#tabs.get(chromeId) ?? new ChromeTab(chromeId, this.#navigations, this.#hoverStyles, onSecret);
    this.#tabs.set(chromeId, tab);
    return tab;
  }

  releaseDebugger(chromeId: number): void {
    const session = this.#tabs.get(chromeId)?.debugger;
    if (!session?.isHeld) void session?.release();
  }

  async openBackgroundTab(): Promise<ChromeTab> {
    const url = 'about:blank';
    const window = await chrome.windows.getLastFocused({ windowTypes: ['normal'] }).catch(() => undefined);
    // Chrome can run with no window at all, as it does on macOS.
    const tab =
      window && !window.incognito
        ? await chrome.tabs.create({ url, windowId: window.id, active: false })
        : (await chrome.windows.create({ url, focused: false }))?.tabs?.[0];
    if (tab?.id === undefined) throw new PosternError('browser_disconnected', 'Chrome would not open a tab.');
    return this.tab(tab.id);
  }

  permits(...origins: string[]): Promise<boolean> {
    return chrome.permissions.contains({ origins: origins.map(hostPattern) });
  }

  /** Chrome refuses to remove the built-in sites' permissions. */
  async dropPermission(origin: string): Promise<void> {
    await chrome.permissions.remove({ origins: [hostPattern(origin)] }).catch(() => undefined);
  }

  #forget(chromeId: number): void {
    this.#tabs.get(chromeId)?.debugger.onDetach();
    this.#tabs.delete(chromeId);
  }
}
