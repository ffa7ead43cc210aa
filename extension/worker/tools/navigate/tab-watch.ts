// What happens in a tab during an action: navigations, requests, new windows and file choosers.
import { originOf } from '../../../../authz/origins.ts';
import type { TabContext } from '../../core/context.ts';
import { unlessBlocked } from '../../core/dialogs.ts';
import { Emitter } from '../../lib/emitter.ts';
import { until } from '../../lib/wait.ts';
import type { CdpEvent } from '../../platform/cdp.ts';
import type { NavigationStep } from '../../platform/navigations.ts';
import type { RequestEvent } from '../../platform/network.ts';

type Chooser = Extract<CdpEvent, { method: 'Page.fileChooserOpened' }>;

/** Requests whose answers a page draws from. Images and the like change nothing that an agent reads. */
const AWAITED = new Set(['XHR', 'Fetch', 'Script', 'Document']);
/** A stream never ends, and neither does a body that the page does not read. */
const BODY_MS = 500;
/** How long a frame whose document has arrived may take to load the rest. */
const FRAME_MS = 1500;
const ABORTED = 'net::ERR_ABORTED';

export class TabWatch {
  /** The top frame's latest navigation. `ended` is one that left the document in place. */
  stage: 'none' | 'started' | 'ended' | 'failed' | 'committed' | 'parsed' | 'loaded' = 'none';
  failure = '';
  /** Some frame has asked to navigate. Chrome hears of that a moment after the debugger does. */
  navigationAsked = false;
  /** Grows with each request that a page's script or frame makes. */
  requestsMade = 0;
  windowsOpened = 0;
  hasUsedSocket = false;
  chooser: Chooser | undefined;
  /** The name of a file that Chrome began to save. */
  download: string | undefined;
  /** A document's server has asked for HTTP authentication. */
  isChallenged = false;
  readonly statuses = new Map<string, number>();
  readonly #inFlight = new Set<string>();
  readonly #changed = new Emitter();
  readonly #stops: (() => void)[];
  #documentId: string | undefined;

  constructor(private readonly context: TabContext) {
    const { events, network, detached } = context.chromeTab.debugger;
    this.#stops = [
      context.chromeTab.onNavigation((navigation) => this.#onNavigation(navigation)),
      events.on((event) => this.#onDebuggerEvent(event)),
      network.requests.on((request) => this.#onRequest(request)),
      detached.on(() => this.#finish(...this.#inFlight)),
    ];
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
    return Boolean(holds()) || unlessBlocked(this.context, until(holds, [this.#changed], limitMs));
  }

  #onNavigation(navigation: NavigationStep): void {
    // A new tab's blank page can still be reporting.
    if (navigation.url === 'about:blank') return;
    this.stage = this.#stageAfter(navigation);
    this.#changed.emit();
  }

  #stageAfter(navigation: NavigationStep): TabWatch['stage'] {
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

  #onCommit({ url, documentId }: NavigationStep): TabWatch['stage'] {
    this.#documentId = documentId;
    // The page script starts while the page is still loading.
    if (documentId && this.context.site(originOf(url))) this.context.chromeTab.port(documentId).catch(() => undefined);
    return 'committed';
  }

  #inNewDocument({ documentId }: NavigationStep, stage: 'parsed' | 'loaded'): TabWatch['stage'] {
    return documentId === this.#documentId && this.hasCommitted ? stage : this.stage;
  }

  #onError({ error = '' }: NavigationStep): TabWatch['stage'] {
    if (error === ABORTED) return this.hasCommitted ? this.stage : 'ended';
    this.failure = error;
    return 'failed';
  }

  #finish(...requestIds: string[]): void {
    for (const requestId of requestIds) this.#inFlight.delete(requestId);
    this.#changed.emit();
  }

  #onRequest(request: RequestEvent): void {
    const { id, phase } = request;
    if (phase === 'sent' && AWAITED.has(request.type)) {
      this.#inFlight.add(id);
      if (request.type !== 'Document') this.requestsMade++;
      this.#changed.emit();
    } else if (phase === 'answered' && this.#inFlight.has(id)) {
      if (request.type === 'Document') this.statuses.set(request.url, request.status);
      if (request.type === 'Document' && request.isChallenge) this.isChallenged = true;
      setTimeout(() => this.#finish(id), BODY_MS);
    } else if (phase === 'finished' || phase === 'failed') this.#finish(id);
    else if (phase === 'frame') this.hasUsedSocket = true;
  }

  #onDebuggerEvent(event: CdpEvent): void {
    const { method, params } = event;
    if (method === 'Page.frameNavigated' && !params.frame.parentId) {
      this.#inFlight.clear();
    } else if (method === 'Page.frameNavigated' && params.frame.url.startsWith('http') && !event.sessionId) {
      this.#inFlight.add(params.frame.id);
      setTimeout(() => this.#finish(params.frame.id), FRAME_MS);
    } else if (method === 'Page.frameStoppedLoading' || method === 'Page.frameDetached') {
      this.#inFlight.delete(params.frameId);
    } else if (method === 'Page.frameRequestedNavigation') {
      if (params.disposition === 'currentTab') this.navigationAsked = true;
      else this.windowsOpened++;
    } else if (method === 'Page.windowOpen') this.windowsOpened++;
    else if (method === 'Page.downloadWillBegin') this.download = params.suggestedFilename;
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
