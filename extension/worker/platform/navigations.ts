// Chrome records each listener that a worker adds or removes, which is too slow to do for every action. While one is
// there it reports the owner's tabs too, so they stay only until agents have been idle for a while.
import { LIMITS } from '../../../actions/limits.ts';
import { Emitter } from '../lib/emitter.ts';

const KINDS = [
  'onBeforeNavigate',
  'onCommitted',
  'onDOMContentLoaded',
  'onCompleted',
  'onErrorOccurred',
  'onReferenceFragmentUpdated',
  'onHistoryStateUpdated',
] as const;

export interface NavigationStep {
  kind: (typeof KINDS)[number];
  tabId: number;
  frameId: number;
  url: string;
  documentId?: string;
  error?: string;
  /** Such as `form_submit`. */
  transitionType?: string;
}

export class Navigations {
  readonly #events = new Emitter<NavigationStep>();
  readonly #relays = KINDS.map((kind) => ({
    event: chrome.webNavigation[kind],
    relay: (details: Omit<NavigationStep, 'kind'>): void => this.#events.emit({ ...details, kind }),
  }));
  #watchers = 0;
  #idle: ReturnType<typeof setTimeout> | undefined;

  /** Calls back for each step of a navigation of the tab's top frame. Returns the function that stops. */
  on(tabId: number, listener: (navigation: NavigationStep) => void): () => void {
    clearTimeout(this.#idle);
    this.#watchers++;
    for (const { event, relay } of this.#relays) if (!event.hasListener(relay)) event.addListener(relay);
    const stop = this.#events.on((each) => each.tabId === tabId && each.frameId === 0 && listener(each));
    return () => {
      stop();
      if (--this.#watchers === 0) this.#idle = setTimeout(() => this.#stopRelaying(), LIMITS.debuggerIdleMs);
    };
  }

  #stopRelaying(): void {
    for (const { event, relay } of this.#relays) event.removeListener(relay);
  }
}
