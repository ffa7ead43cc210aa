// The port to the script in one document's isolated world.
import { messageOf, PosternError } from '../../../actions/errors.ts';
import { PAGE_PORT, type PageCalls, type PageMessage, type PageRequest } from '../../shared/page-protocol.ts';

/** The document was left, closed or removed before it answered. */
export class DocumentGone extends PosternError {
  constructor() {
    super('stale_ref', 'The page was left or replaced.');
  }
}

interface PortListener {
  onSecret(value: string): void;
  onClosed(): void;
}

interface Waiter {
  resolve(result: unknown): void;
  reject(reason: unknown): void;
}

const LEFT = /No (document|frame|tab) with|was removed|was closed/i;

/** Chrome closes it when the document is left, into the cache too. */
export class PagePort {
  readonly #waiters = new Map<number, Waiter>();
  #lastId = 0;
  #open = true;

  /** Injects the page script, which does nothing if it is there already. */
  static async open(tabId: number, documentId: string, listener: PortListener): Promise<PagePort> {
    try {
      const target = { tabId, documentIds: [documentId] };
      await chrome.scripting.executeScript({ target, files: ['page.js'], injectImmediately: true });
      return new PagePort(chrome.tabs.connect(tabId, { name: PAGE_PORT, documentId }), listener);
    } catch (thrown) {
      listener.onClosed();
      if (LEFT.test(messageOf(thrown))) throw new DocumentGone();
      throw new PosternError('not_reachable', 'This page cannot be read: it failed to load, crashed or is protected.', {
        next: 'Load it again with `navigate`.',
      });
    }
  }

  private constructor(
    private readonly port: chrome.runtime.Port,
    { onSecret, onClosed }: PortListener,
  ) {
    this.port.onMessage.addListener((message: PageMessage) => {
      if ('secret' in message) return onSecret(message.secret);
      const { id, result, failure } = message;
      if (failure) this.#waiters.get(id)?.reject(PosternError.from(failure));
      else this.#waiters.get(id)?.resolve(result);
      this.#waiters.delete(id);
    });
    this.port.onDisconnect.addListener(() => {
      void chrome.runtime.lastError;
      this.#open = false;
      onClosed();
      for (const waiter of this.#waiters.values()) waiter.reject(new DocumentGone());
    });
  }

  ask(call: { name: keyof PageCalls; params?: unknown; epoch?: string }, signal?: AbortSignal): Promise<unknown> {
    const id = ++this.#lastId;
    if (!this.#post({ id, ...call })) throw new DocumentGone();
    signal?.addEventListener('abort', () => this.#waiters.delete(id) && this.#post({ id, cancel: true }));
    return new Promise((resolve, reject) => this.#waiters.set(id, { resolve, reject }));
  }

  #post(request: PageRequest): boolean {
    if (this.#open) this.port.postMessage(request);
    return this.#open;
  }
}
