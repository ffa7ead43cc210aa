import { EventEmitter } from 'node:events';
import type { Readable, Writable } from 'node:stream';

interface Incoming {
  id?: number;
  method?: string;
  params?: { sessionId?: string };
  sessionId?: string;
  result?: unknown;
  error?: { message: string };
}

interface Waiting {
  method: string;
  sessionId?: string;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** The DevTools protocol over `--remote-debugging-pipe`: JSON messages, each ended by a zero byte. */
export class Cdp {
  /** Emits each event under its method's name, with `(params, sessionId)`. */
  readonly events = new EventEmitter().setMaxListeners(0);
  readonly #waiting = new Map<number, Waiting>();
  #serial = 0;
  #ended?: string;

  constructor(
    private readonly toBrowser: Writable,
    fromBrowser: Readable,
  ) {
    // A broken pipe means that the browser has gone, which `end` reports.
    for (const pipe of [toBrowser, fromBrowser]) pipe.on('error', () => {});
    let partial = '';
    fromBrowser.setEncoding('utf8').on('data', (chunk: string) => {
      const [first = '', ...rest] = chunk.split('\0');
      const messages = [partial + first, ...rest];
      partial = messages.pop() ?? '';
      for (const message of messages) this.#receive(JSON.parse(message));
    });
  }

  send<Result = unknown>(method: string, params: object = {}, sessionId?: string): Promise<Result> {
    if (this.#ended) return Promise.reject(new Error(this.#ended));
    return new Promise((resolve, reject) => {
      const id = ++this.#serial;
      this.#waiting.set(id, { method, sessionId, resolve, reject });
      this.toBrowser.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    });
  }

  /** Fails every command, waiting or still to come. */
  end(reason: string): void {
    this.#ended ??= reason;
    this.#abandon(reason, () => true);
  }

  #abandon(reason: string, matches: (waiting: Waiting) => boolean): void {
    for (const [id, waiting] of this.#waiting) {
      if (!matches(waiting)) continue;
      this.#waiting.delete(id);
      waiting.reject(new Error(reason));
    }
  }

  #receive({ id, method = '', params, sessionId, result, error }: Incoming): void {
    if (id === undefined) {
      // Chrome never answers a command whose page closed under it.
      if (method === 'Target.detachedFromTarget') {
        this.#abandon('The page closed.', (waiting) => waiting.sessionId === params?.sessionId);
      }
      this.events.emit(method, params, sessionId);
      return;
    }
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) waiting?.reject(new Error(`${waiting.method}: ${error.message}`));
    else waiting?.resolve(result);
  }
}
