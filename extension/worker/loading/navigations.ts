// Chrome records each listener that a worker adds or removes, which is too slow to do for every action. While one is
// there it reports the owner's tabs too, so they stay only until agents have been idle for a while.
import { LIMITS } from '../../../actions/limits.ts';
import { Signal } from '../signal.ts';

const KINDS = [
  'onBeforeNavigate',
  'onCommitted',
  'onDOMContentLoaded',
  'onCompleted',
  'onErrorOccurred',
  'onReferenceFragmentUpdated',
  'onHistoryStateUpdated',
] as const;

export interface Navigation {
  kind: (typeof KINDS)[number];
  tabId: number;
  frameId: number;
  url: string;
  documentId?: string;
  error?: string;
}

const navigations = new Signal<Navigation>();
const relays = KINDS.map((kind) => ({
  event: chrome.webNavigation[kind],
  relay: (details: Omit<Navigation, 'kind'>): void => navigations.emit({ ...details, kind }),
}));
let watchers = 0;
let idle: ReturnType<typeof setTimeout> | undefined;

function stopRelaying(): void {
  for (const { event, relay } of relays) event.removeListener(relay);
}

/** Calls back for each step of a navigation of the tab's top frame. Gives the function that stops. */
export function onNavigation(chromeId: number, listener: (navigation: Navigation) => void): () => void {
  clearTimeout(idle);
  watchers++;
  for (const { event, relay } of relays) if (!event.hasListener(relay)) event.addListener(relay);
  const stop = navigations.on((each) => each.tabId === chromeId && each.frameId === 0 && listener(each));
  return () => {
    stop();
    if (--watchers === 0) idle = setTimeout(stopRelaying, LIMITS.debuggerIdleMs);
  };
}
