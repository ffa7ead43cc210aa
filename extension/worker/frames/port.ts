import { messageOf, PosternError } from '../../../actions/errors.ts';
import { PAGE_PORT, type PageMessage, type PageRequest } from '../../page/protocol.ts';
import { noteSecret } from './secrets.ts';

/** The document was left, closed or removed before it answered. */
export class DocumentGone extends PosternError {
  constructor() {
    super('stale_ref', 'The page was left or replaced.');
  }
}

interface Waiter {
  resolve(result: unknown): void;
  reject(reason: unknown): void;
}

const LEFT = /No (document|frame|tab) with|was removed|was closed/i;
const ports = new Map<string, Promise<DocumentPort>>();

/** The one connection to a document's isolated world. Chrome closes it when the document is left, into the cache too. */
class DocumentPort {
  readonly #port: chrome.runtime.Port;
  readonly #waiters = new Map<number, Waiter>();
  #lastId = 0;
  #open = true;

  constructor(chromeId: number, documentId: string) {
    this.#port = chrome.tabs.connect(chromeId, { name: PAGE_PORT, documentId });
    this.#port.onMessage.addListener((message: PageMessage) => {
      if ('secret' in message) return noteSecret(chromeId, message.secret);
      const { id, result, failure } = message;
      if (failure) this.#waiters.get(id)?.reject(PosternError.from(failure));
      else this.#waiters.get(id)?.resolve(result);
      this.#waiters.delete(id);
    });
    this.#port.onDisconnect.addListener(() => {
      void chrome.runtime.lastError;
      this.#open = false;
      ports.delete(documentId);
      for (const waiter of this.#waiters.values()) waiter.reject(new DocumentGone());
    });
  }

  ask(call: { name: string; params: unknown; epoch?: string }, signal: AbortSignal): Promise<unknown> {
    signal.throwIfAborted();
    const id = ++this.#lastId;
    if (!this.#post({ id, ...call })) throw new DocumentGone();
    signal.addEventListener('abort', () => this.#waiters.delete(id) && this.#post({ id, cancel: true }));
    return new Promise((resolve, reject) => this.#waiters.set(id, { resolve, reject }));
  }

  #post(request: PageRequest): boolean {
    if (this.#open) this.#port.postMessage(request);
    return this.#open;
  }
}

async function connect(chromeId: number, documentId: string): Promise<DocumentPort> {
  try {
    const target = { tabId: chromeId, documentIds: [documentId] };
    await chrome.scripting.executeScript({ target, files: ['page.js'], injectImmediately: true });
    return new DocumentPort(chromeId, documentId);
  } catch (thrown) {
    ports.delete(documentId);
    if (LEFT.test(messageOf(thrown))) throw new DocumentGone();
    throw new PosternError('not_reachable', 'This page cannot be read: it failed to load, crashed or is protected.', {
      next: 'Load it again with `navigate`.',
    });
  }
}

export function isConnected(documentId: string): boolean {
  return ports.has(documentId);
}

/** Injects the page script on first use. */
export function portTo(chromeId: number, documentId: string): Promise<DocumentPort> {
  const port = ports.get(documentId) ?? connect(chromeId, documentId);
  ports.set(documentId, port);
  return port;
}
