import { originOf } from '../../../authz/origins.ts';
import type { TabContext } from '../context.ts';
import { unlessBlocked } from '../debugger/dialogs.ts';
import { debuggerLeft, onTabEvent } from '../debugger/events.ts';
import type { CdpEvent } from '../debugger/protocol.ts';
import { portTo } from '../frames/port.ts';
import { Signal } from '../signal.ts';
import { type Navigation, onNavigation } from './navigations.ts';

type Chooser = Extract<CdpEvent, { method: 'Page.fileChooserOpened' }>;

/** Requests whose answers a page draws from. Images and the like change nothing that an agent reads. */
const AWAITED = new Set(['XHR', 'Fetch', 'Script', 'Document']);
/** A stream never ends, and neither does a body that the page does not read. */
const BODY_MS = 500;
const ABORTED = 'net::ERR_ABORTED';

/** What happens in a tab from now until `stop`. */
export class TabWatch {
  /** The top frame's latest navigation. `ended` is one that left the document in place. */
  stage: 'none' | 'started' | 'ended' | 'failed' | 'committed' | 'parsed' | 'loaded' = 'none';
  failure = '';
  /** Some frame has asked to navigate. Chrome hears of that a moment after the debugger does. */
  navigationAsked = false;
  /** Grows with each request that a page's script or frame makes. */
  requestsMade = 0;
  windowsOpened = 0;
  chooser: Chooser | undefined;
  readonly statuses = new Map<string, number>();
  readonly #context: TabContext;
  readonly #inFlight = new Set<string>();
  readonly #changed = new Signal();
  readonly #stops: (() => void)[] = [];
  #documentId: string | undefined;

  constructor(context: TabContext) {
    this.#context = context;
    const { chromeId } = context.tab;
    this.#stops.push(
      onNavigation(chromeId, (navigation) => this.#onNavigation(navigation)),
      onTabEvent(chromeId, (event) => this.#onDebuggerEvent(event)),
      debuggerLeft.on((left) => left === chromeId && this.#finish(...this.#inFlight)),
    );
  }

  get isFetching(): boolean {
    return this.#inFlight.size > 0;
  }

  get hasCommitted(): boolean {
    return this.stage === 'committed' || this.stage === 'parsed' || this.stage === 'loaded';
  }

  stop(): void {
    for (const stop of this.#stops) stop();
  }

  /** Says whether the condition came to hold in time. Rejects when the action ends or a dialog opens. */
  async until(holds: () => unknown, limitMs: number): Promise<boolean> {
    if (holds()) return true;
    const { promise, resolve } = Promise.withResolvers<boolean>();
    const timer = setTimeout(resolve, limitMs, false);
    const stopListening = this.#changed.on(() => holds() && resolve(true));
    return unlessBlocked(this.#context.tab.chromeId, this.#context.signal, promise).finally(() => {
      clearTimeout(timer);
      stopListening();
    });
  }

  #onNavigation(navigation: Navigation): void {
    // A new tab's blank page can still be reporting.
    if (navigation.url === 'about:blank') return;
    this.stage = this.#stageAfter(navigation);
    this.#changed.emit();
  }

  #stageAfter(navigation: Navigation): TabWatch['stage'] {
    switch (navigation.kind) {
      case 'onBeforeNavigate':
        return 'started';
      case 'onCommitted':
        return this.#onCommit(navigation);
      case 'onDOMContentLoaded':
        return this.#inNewDocument(navigation, 'parsed');
      case 'onCompleted':
        return this.#inNewDocument(navigation, 'loaded');
      case 'onErrorOccurred':
        return this.#onError(navigation);
      default:
        return this.stage === 'none' || this.stage === 'started' ? 'ended' : this.stage;
    }
  }

  #onCommit({ tabId, url, documentId }: Navigation): TabWatch['stage'] {
    this.#documentId = documentId;
    // The page script starts while the page is still loading.
    if (documentId && this.#context.site(originOf(url))) portTo(tabId, documentId).catch(() => undefined);
    return 'committed';
  }

  #inNewDocument({ documentId }: Navigation, stage: 'parsed' | 'loaded'): TabWatch['stage'] {
    return documentId === this.#documentId && this.hasCommitted ? stage : this.stage;
  }

  #onError({ error = '' }: Navigation): TabWatch['stage'] {
    if (error === ABORTED) return this.hasCommitted ? this.stage : 'ended';
    this.failure = error;
    return 'failed';
  }

  #finish(...requestIds: string[]): void {
    for (const requestId of requestIds) this.#inFlight.delete(requestId);
    this.#changed.emit();
  }

  #onDebuggerEvent(event: CdpEvent): void {
    const { method, params } = event;
    if (method === 'Network.requestWillBeSent' && AWAITED.has(params.type ?? '')) {
      this.#inFlight.add(params.requestId);
      if (params.type !== 'Document') this.requestsMade++;
    } else if (method === 'Network.responseReceived' && this.#inFlight.has(params.requestId)) {
      if (params.type === 'Document') this.statuses.set(params.response.url, params.response.status);
      setTimeout(() => this.#finish(params.requestId), BODY_MS);
    } else if (method === 'Network.loadingFinished' || method === 'Network.loadingFailed') {
      this.#inFlight.delete(params.requestId);
    } else if (method === 'Page.frameNavigated' && !params.frame.parentId) {
      this.#inFlight.clear();
    } else if (method === 'Page.frameRequestedNavigation') {
      if (params.disposition === 'currentTab') this.navigationAsked = true;
      else this.windowsOpened++;
    } else if (method === 'Page.windowOpen') this.windowsOpened++;
    else if (method === 'Page.fileChooserOpened') this.chooser = event;
    else return;
    this.#changed.emit();
  }
}

/** Runs `work` with a watch on the tab. */
export async function watching<Result>(
  context: TabContext,
  work: (watch: TabWatch) => Promise<Result>,
): Promise<Result> {
  const watch = new TabWatch(context);
  try {
    return await work(watch);
  } finally {
    watch.stop();
  }
}
