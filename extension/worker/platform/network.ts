// The only user of the Network and Fetch domains. Any number of callers can watch and intercept a tab's requests at once.
import { Emitter } from '../lib/emitter.ts';
import type { CdpEvent, NetworkMethod, SendCommand } from './cdp.ts';

interface NetworkRequest {
  method: string;
  url: string;
  /** Chrome's resource type, such as `Document` or `XHR`. */
  type: string;
}

/** A redirect is another `sent` under the same ID. No event has a header or a body. */
export type RequestEvent = { id: string } & (
  | ({ phase: 'sent' } & NetworkRequest)
  | { phase: 'answered'; url: string; type: string; status: number }
  | { phase: 'finished' | 'failed' }
);

export interface Interceptor {
  /** Without it, every request is intercepted. */
  type?: 'Document' | 'XHR' | 'Fetch';
  /** A service worker would otherwise take requests out of sight. */
  bypassServiceWorker?: boolean;
  /** It answers at once, because Chrome lets a paused request go when the debugger leaves. To throw is to block. */
  allows(request: NetworkRequest & { frameId: string }): boolean;
}

/** Chrome keeps no bodies. */
const NO_BUFFERS = { maxTotalBufferSize: 1, maxResourceBufferSize: 1, maxPostDataSize: 1 };

export class Network {
  readonly requests = new Emitter<RequestEvent>();
  readonly #interceptors = new Set<Interceptor>();

  constructor(private readonly send: SendCommand<NetworkMethod>) {}

  /** Call for the tab, and for each frame that has a session of its own. */
  enable(sessionId?: string): Promise<void> {
    return this.send('Network.enable', NO_BUFFERS, sessionId);
  }

  /** A request leaves only if every interceptor allows it. Resolves, once it is in force, to the function that ends it. */
  async intercept(interceptor: Interceptor): Promise<() => void> {
    // Chrome is told a moment later, so that an interceptor can end itself and still block the request in hand.
    const end = (): void => {
      if (this.#interceptors.delete(interceptor)) queueMicrotask(() => this.#apply().catch(() => undefined));
    };
    this.#interceptors.add(interceptor);
    await this.#apply().catch((thrown: unknown) => {
      end();
      throw thrown;
    });
    return end;
  }

  /** The debugger has left, and Chrome intercepts nothing any more. */
  reset(): void {
    this.#interceptors.clear();
  }

  receive({ method, params }: CdpEvent): void {
    const { requests } = this;
    if (method === 'Network.requestWillBeSent') {
      const { requestId: id, request, type = '' } = params;
      requests.emit({ id, phase: 'sent', method: request.method, url: request.url, type });
    } else if (method === 'Network.responseReceived') {
      const { requestId: id, response, type } = params;
      requests.emit({ id, phase: 'answered', url: response.url, type, status: response.status });
    } else if (method === 'Network.loadingFinished') requests.emit({ id: params.requestId, phase: 'finished' });
    else if (method === 'Network.loadingFailed') requests.emit({ id: params.requestId, phase: 'failed' });
    else if (method === 'Fetch.requestPaused') {
      const { requestId, frameId, request, resourceType: type } = params;
      const answer = this.#isAllowed({ method: request.method, url: request.url, type, frameId })
        ? this.send('Fetch.continueRequest', { requestId })
        : this.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
      answer.catch(() => undefined);
    }
  }

  #isAllowed(request: Parameters<Interceptor['allows']>[0]): boolean {
    const concerned = [...this.#interceptors].filter(({ type }) => !type || type === request.type);
    try {
      return !concerned.map((each) => each.allows(request)).includes(false);
    } catch {
      return false;
    }
  }

  #apply(): Promise<void> {
    const all = [...this.#interceptors];
    // The page answers this one, which it does not do while a dialog is open.
    const bypass = all.some(({ bypassServiceWorker }) => bypassServiceWorker);
    this.send('Network.setBypassServiceWorker', { bypass }).catch(() => undefined);
    if (all.length === 0) return this.send('Fetch.disable');
    return this.send('Fetch.enable', { patterns: all.map(({ type }) => ({ resourceType: type })) });
  }
}
