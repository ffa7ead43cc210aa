// The only user of the Network and Fetch domains. Any number of callers can watch and intercept a tab's requests at once.

import { base64 } from '@scure/base';
import type { Protocol } from 'devtools-protocol';
import type { Write } from '../../../authz/request-fields.ts';
import { BoundedMap } from '../lib/bounded-map.ts';
import { Emitter } from '../lib/emitter.ts';
import { until } from '../lib/wait.ts';
import type { CdpEvent, NetworkMethod, SendCommand } from './cdp.ts';

export interface NetworkRequest {
  /** The same for a watcher and an interceptor, and after a redirect. */
  id: string;
  method: string;
  url: string;
  /** Chrome's resource type, such as `Document` or `XHR`. */
  type: string;
  /** Its text, without the content of files. A watcher gets it only under `showBodies`. */
  body(): Write['body'];
  headers?: Record<string, string>;
}

/** A redirect is another `sent` under the same ID, with the status that led to it. */
export type RequestEvent =
  | ({ phase: 'sent'; redirectedBy?: number } & NetworkRequest)
  /** `isChallenge`: the server asks Chrome for a user name and password. */
  | { phase: 'answered'; id: string; url: string; type: string; status: number; isChallenge?: boolean }
  /** `frame` is one that a WebSocket has sent. */
  | { phase: 'finished' | 'frame'; id: string }
  /** `isCancelled`: the browser itself dropped or blocked it. */
  | { phase: 'failed'; id: string; isCancelled: boolean };

export interface Follower {
  /** Adds `Expect: 100-continue`. Once a server has said 100, Chrome no longer repeats a request that it hangs up on. */
  expectsContinue: boolean;
  /** Called before the page hears of the answer, with no status if none came. */
  onAnswer(status?: number): void;
  /** Returns a promise to keep the answer from the page. It is dropped once that settles. */
  takes?(answer: PausedAnswer): Promise<void> | undefined;
}

export interface PausedAnswer {
  status: number;
  /** By name in lower case. */
  headers: Map<string, string>;
  /** Only for one who takes the answer. */
  body(): AsyncIterable<Uint8Array>;
}

export type PausedRequest = NetworkRequest & { frameId: string; isRedirect: boolean };

export interface Interceptor {
  /** Without it, every request is intercepted. */
  type?: Protocol.Network.ResourceType;
  /** A service worker would otherwise take requests out of sight. */
  bypassServiceWorker?: boolean;
  /** What it blocks fails with an error. Otherwise that is an abort, which a page takes for its own doing and waits on. */
  raisesError?: boolean;
  /** Holds a request for a moment before it is judged. Chrome lets it go if the debugger leaves meanwhile. */
  delays?(request: PausedRequest): Promise<unknown> | undefined;
  /** It answers at once, because Chrome lets a paused request go when the debugger leaves. To throw is to block. */
  allows(request: PausedRequest): boolean;
  /** Called for a request that is about to leave. */
  follow?(request: PausedRequest): Follower | undefined;
}

/** Chrome keeps no bodies. */
const NO_BUFFERS = { maxTotalBufferSize: 1, maxResourceBufferSize: 1, maxPostDataSize: 1 };
const BODY_BYTES = 4_000_000;
const CHUNK_BYTES = 1024 * 1024;
const EXPECTATION_FAILED = 417;
/** The schemes that Chrome answers with a dialog. */
const CHALLENGE = /^www-authenticate: .*\b(basic|digest|ntlm|negotiate)\b/is;
/** A request that has been open for longer is taken for a long poll. */
const FETCH_MS = 10_000;
const FETCHES_REMEMBERED = 100;
/** How long a worker that has just started has to take up the interceptors of the one that was stopped. */
const RESTART_MS = 3000;

function requestOf(id: string, type: string, request: Protocol.Network.Request): NetworkRequest {
  const { method, url, headers, hasPostData, postDataEntries = [] } = request;
  function body(): ReturnType<NetworkRequest['body']> {
    const parts = postDataEntries.flatMap(({ bytes }) => (bytes && bytes.length < BODY_BYTES ? bytes : []));
    const text = parts.map((bytes) => new TextDecoder().decode(base64.decode(bytes))).join('');
    const isWhole = !hasPostData || (parts.length > 0 && parts.length === postDataEntries.length);
    // A multipart body has a new boundary each time.
    return { text, isWhole, bytes: text.includes('\uFFFD') && !text.startsWith('--') ? parts.join() : undefined };
  }
  return { id, method, url, type, headers, body };
}

export class Network {
  readonly requests = new Emitter<RequestEvent>();
  /** The addresses of the open WebSockets and WebTransports. */
  readonly sockets = new Map<string, string>();
  readonly socketsChanged = new Emitter();
  readonly #intercepted = new Emitter();
  /** Until then, a paused request comes from a session that a stopped worker left. */
  #hasIntercepted = false;
  readonly #interceptors = new Set<Interceptor>();
  readonly #followers = new Map<string, Follower[]>();
  /** Of the frames that run in processes of their own. */
  readonly #sessions = new Set<string>();
  #bodyWatchers = 0;

  /** When each unanswered request for data or for a script left. */
  readonly #fetches = new BoundedMap<string, number>(FETCHES_REMEMBERED);

  constructor(private readonly send: SendCommand<NetworkMethod>) {
    this.requests.on((event) => {
      if (event.phase === 'sent' && /^(XHR|Fetch|Script)$/.test(event.type))
        this.#fetches.set(event.id, performance.now());
      else this.#fetches.delete(event.id);
    });
  }

  get isFetching(): boolean {
    return [...this.#fetches.values()].some((at) => performance.now() - at < FETCH_MS);
  }

  /** Call for the tab, and for each frame that has a session of its own. */
  async enable(sessionId?: string): Promise<void> {
    if (sessionId) this.#sessions.add(sessionId);
    await Promise.all([this.#configure(sessionId), sessionId && this.#interceptors.size > 0 && this.#apply(sessionId)]);
  }

  /** Resolves, once watchers get the bodies of requests, to the function that ends that. */
  async showBodies(): Promise<() => void> {
    this.#bodyWatchers++;
    const configure = (): Promise<void> => this.#inEachSession((id) => this.#configure(id)).catch(() => undefined);
    await configure();
    return () => {
      this.#bodyWatchers--;
      void configure();
    };
  }

  /** A request leaves only if every interceptor allows it. Resolves, once it is in force, to the function that ends it. */
  async intercept(interceptor: Interceptor): Promise<() => void> {
    const apply = (): Promise<void> => this.#inEachSession((id) => this.#apply(id));
    // Chrome is told a moment later, so that an interceptor can end itself and still block the request in hand.
    const end = (): void => {
      if (this.#interceptors.delete(interceptor)) queueMicrotask(() => apply().catch(() => undefined));
    };
    this.#interceptors.add(interceptor);
    this.#hasIntercepted = true;
    queueMicrotask(() => this.#intercepted.emit());
    await apply().catch((thrown: unknown) => {
      end();
      throw thrown;
    });
    return end;
  }

  /** The debugger has left, and Chrome intercepts nothing any more. */
  reset(): void {
    this.#interceptors.clear();
    this.#followers.clear();
    this.#fetches.clear();
    this.#sessions.clear();
    this.sockets.clear();
  }

  receive({ method, params, sessionId }: CdpEvent): void {
    const { requests } = this;
    if (method === 'Network.requestWillBeSent') {
      const { requestId, request, type = '', redirectResponse } = params;
      requests.emit({ phase: 'sent', redirectedBy: redirectResponse?.status, ...requestOf(requestId, type, request) });
    } else if (method === 'Network.responseReceived') {
      const { requestId: id, response, type } = params;
      const { url, status, headers } = response;
      const isChallenge = status === 401 && Object.entries(headers).some((header) => CHALLENGE.test(header.join(': ')));
      requests.emit({ id, phase: 'answered', url, type, status, isChallenge });
    } else if (method === 'Network.loadingFinished') requests.emit({ id: params.requestId, phase: 'finished' });
    else if (method === 'Network.webSocketFrameSent') requests.emit({ id: params.requestId, phase: 'frame' });
    else if (method === 'Network.loadingFailed') {
      const isCancelled =
        Boolean(params.canceled || params.blockedReason) || params.errorText.includes('BLOCKED_BY_CLIENT');
      requests.emit({ id: params.requestId, phase: 'failed', isCancelled });
    } else if (method === 'Network.webSocketCreated' || method === 'Network.webTransportCreated') {
      this.sockets.set('requestId' in params ? params.requestId : params.transportId, params.url);
      this.socketsChanged.emit();
    } else if (method === 'Network.webSocketClosed' || method === 'Network.webTransportClosed') {
      this.sockets.delete('requestId' in params ? params.requestId : params.transportId);
      this.socketsChanged.emit();
    } else if (method === 'Page.frameNavigated' && !params.frame.parentId) {
      this.sockets.clear();
      this.socketsChanged.emit();
    } else if (method === 'Target.detachedFromTarget') this.#sessions.delete(params.sessionId);
    else if (method === 'Fetch.requestPaused') {
      const isAnswer = params.responseStatusCode !== undefined || params.responseErrorReason !== undefined;
      (isAnswer ? this.#onAnswer(params, sessionId) : this.#onRequest(params, sessionId)).catch(() => undefined);
    }
  }

  async #onRequest(paused: Protocol.Fetch.RequestPausedEvent, sessionId?: string): Promise<void> {
    if (!this.#hasIntercepted) await until(() => this.#hasIntercepted, [this.#intercepted], RESTART_MS);
    this.#hasIntercepted = true;
    const { requestId, networkId = requestId, frameId, resourceType, redirectedRequestId } = paused;
    const isRedirect = redirectedRequestId !== undefined;
    const request = { ...requestOf(networkId, resourceType, paused.request), frameId, isRedirect };
    const delays = this.#concernedWith(request).flatMap((each) => each.delays?.(request) ?? []);
    if (delays.length > 0) await Promise.allSettled(delays);
    const followers = this.#followersOrRefusal(request);
    if (!Array.isArray(followers))
      return this.send('Fetch.failRequest', { requestId, errorReason: followers }, sessionId);
    if (followers.length === 0) return this.send('Fetch.continueRequest', { requestId }, sessionId);
    this.#followers.set(requestId, followers);
    const headers = followers.some(({ expectsContinue }) => expectsContinue)
      ? Object.entries({ ...paused.request.headers, Expect: '100-continue' }).map(([name, value]) => ({ name, value }))
      : undefined;
    return this.send('Fetch.continueRequest', { requestId, headers, interceptResponse: true }, sessionId);
  }

  async #onAnswer(paused: Protocol.Fetch.RequestPausedEvent, sessionId?: string): Promise<void> {
    const { requestId, request, responseStatusCode: status, responseHeaders = [] } = paused;
    const followers = this.#followers.get(requestId) ?? [];
    this.#followers.delete(requestId);
    const wasExpecting = followers.some(({ expectsContinue }) => expectsContinue);
    // Chrome takes a hang-up after the 100 for a 200 with no headers, and the page would believe it.
    const hasHungUp = wasExpecting && status === 200 && responseHeaders.length === 0;
    for (const { onAnswer } of followers) onAnswer(hasHungUp ? undefined : status);
    if (hasHungUp) return this.send('Fetch.failRequest', { requestId, errorReason: 'ConnectionClosed' }, sessionId);
    if (wasExpecting && status === EXPECTATION_FAILED) {
      // The server has refused the header, and not the request. A redirect repeats it without.
      const again = { responseCode: 307, responseHeaders: [{ name: 'Location', value: request.url }], body: '' };
      return this.send('Fetch.fulfillRequest', { requestId, ...again }, sessionId);
    }
    const headers = new Map(responseHeaders.map(({ name, value }) => [name.toLowerCase(), value]));
    const answer = status && { status, headers, body: () => this.#bodyOf(requestId, sessionId) };
    const taking = answer ? followers.flatMap(({ takes }) => takes?.(answer) ?? []) : [];
    if (taking.length === 0) return this.send('Fetch.continueRequest', { requestId }, sessionId);
    await Promise.allSettled(taking);
    return this.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }, sessionId);
  }

  async *#bodyOf(requestId: string, sessionId?: string): AsyncIterable<Uint8Array> {
    const { stream: handle } = await this.send('Fetch.takeResponseBodyAsStream', { requestId }, sessionId);
    try {
      for (let isWhole = false; !isWhole; ) {
        const { data, base64Encoded, eof } = await this.send('IO.read', { handle, size: CHUNK_BYTES }, sessionId);
        yield base64Encoded ? base64.decode(data) : new TextEncoder().encode(data);
        isWhole = eof;
      }
    } finally {
      this.send('IO.close', { handle }, sessionId).catch(() => undefined);
    }
  }

  #concernedWith(request: PausedRequest): Interceptor[] {
    return [...this.#interceptors].filter(({ type }) => !type || type === request.type);
  }

  #followersOrRefusal(request: PausedRequest): Follower[] | Protocol.Network.ErrorReason {
    const concerned = this.#concernedWith(request);
    try {
      const refusing = concerned.filter((each) => !each.allows(request));
      if (refusing.length === 0) return concerned.flatMap((each) => each.follow?.(request) ?? []);
      // A document's error would replace the page.
      return request.type !== 'Document' && refusing.every((each) => each.raisesError) ? 'BlockedByClient' : 'Aborted';
    } catch {
      return 'Aborted';
    }
  }

  /** A frame can go at any time, so only the tab's own session can fail this. */
  async #inEachSession(command: (sessionId?: string) => Promise<void>): Promise<void> {
    await Promise.all([command(), Promise.allSettled([...this.#sessions].map(command))]);
  }

  #configure(sessionId?: string): Promise<void> {
    const bodies = this.#bodyWatchers > 0 && { maxPostDataSize: BODY_BYTES };
    return this.send('Network.enable', { ...NO_BUFFERS, ...bodies }, sessionId);
  }

  #apply(sessionId?: string): Promise<void> {
    const all = [...this.#interceptors];
    // The page answers this one, which it does not do while a dialog is open.
    const bypass = all.some(({ bypassServiceWorker }) => bypassServiceWorker);
    this.send('Network.setBypassServiceWorker', { bypass }, sessionId).catch(() => undefined);
    if (all.length === 0) return this.send('Fetch.disable', undefined, sessionId);
    return this.send('Fetch.enable', { patterns: all.map(({ type }) => ({ resourceType: type })) }, sessionId);
  }
}
