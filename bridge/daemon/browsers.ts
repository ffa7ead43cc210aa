import { EventEmitter, once } from 'node:events';
import { PosternError } from '../../actions/errors.ts';
import { LIMITS } from '../../actions/limits.ts';
import type { Pairings } from '../../receipts/pairings.ts';
import type { Browser } from '../services.ts';

/** With one browser back after a start, how long from that start the others have before it counts as the only one. */
const STRAGGLER_MS = 2000;
/** Before any time on the `performance.now()` clock. */
const NEVER = Number.NEGATIVE_INFINITY;

export interface LinkedBrowser extends Browser {
  readonly version: string;
  /** Where it reaches the bridge. */
  readonly url?: string;
  /** The version of each action that it speaks. */
  readonly actions: Record<string, number>;
}

/** The paired browsers that are connected, and the wait for one that should be back in a moment. */
export class Browsers {
  readonly #connected = new Map<number, LinkedBrowser>();
  readonly #leftAt = new Map<number, number>();
  readonly #startedAt = performance.now();
  readonly #arrivals = new EventEmitter().setMaxListeners(0);

  constructor(private readonly pairings: Pairings) {}

  add(browser: LinkedBrowser): void {
    this.#connected.set(browser.id, browser);
    browser.closed.addEventListener('abort', () => {
      if (this.#connected.get(browser.id) !== browser) return;
      this.#connected.delete(browser.id);
      this.#leftAt.set(browser.id, performance.now());
    });
    this.#arrivals.emit('arrived');
  }

  /** The browser has authenticated, and its first state is on the way. */
  expect(id: number): void {
    this.#leftAt.set(id, performance.now());
  }

  all(): LinkedBrowser[] {
    return [...this.#connected.values()].sort((a, b) => a.id - b.id);
  }

  get(id: number): LinkedBrowser | undefined {
    return this.#connected.get(id);
  }

  isPaired(id: number): boolean {
    return this.#connected.has(id) || this.pairings.all().some((pairing) => pairing.id === id);
  }

  /** Throws `browser_disconnected`. */
  async awaitOne(id: number): Promise<LinkedBrowser> {
    await this.#waitWhile(() => (this.isPaired(id) ? this.#awaySince(id) + LIMITS.reconnectMs : NEVER));
    const browser = this.#connected.get(id);
    if (!browser) throw this.absence(id);
    return browser;
  }

  /** Those connected, once any that are about to return have had their chance. */
  async awaitAll(): Promise<LinkedBrowser[]> {
    await this.#waitWhile(() => {
      const latest = Math.max(NEVER, ...this.pairings.all().map(({ id }) => this.#awaySince(id)));
      return latest + (this.#connected.size === 0 ? LIMITS.reconnectMs : STRAGGLER_MS);
    });
    return this.all();
  }

  async choose(name?: string): Promise<LinkedBrowser> {
    const pairings = name === undefined ? [] : this.pairings.all();
    const named =
      pairings.find((pairing) => pairing.name === name) ??
      pairings.find((pairing) => pairing.name.toLowerCase() === name?.toLowerCase());
    if (named) return this.awaitOne(named.id);

    const connected = await this.awaitAll();
    const [only] = connected;
    if (!only) throw this.absence();
    if (name === undefined && connected.length === 1) return only;
    const browsers = connected.map((browser) => browser.name);
    const problem = name === undefined ? 'several are connected' : `none is named ${JSON.stringify(name)}`;
    throw new PosternError(
      'invalid_request',
      `browser: ${problem}. Connected: ${browsers.map((each) => JSON.stringify(each)).join(', ')}.`,
      {
        next: 'Give one of them as `browser`.',
        details: { browsers },
      },
    );
  }

  /** Why that browser, or any, cannot be reached. */
  absence(id?: number): PosternError {
    const paired = this.pairings.all().filter((pairing) => id === undefined || pairing.id === id);
    if (paired.length === 0) {
      return new PosternError(
        'browser_disconnected',
        id ? 'That browser is no longer paired.' : 'No browser is paired.',
        {
          next: 'Ask the owner to run `postern setup`, or `postern pair`.',
        },
      );
    }
    const names = paired.map(({ name }) => JSON.stringify(name)).join(', ');
    return new PosternError('browser_disconnected', `Paired but not connected: ${names}.`, {
      next: 'Ask the owner to open that browser. If it is open, call again in half a minute.',
    });
  }

  /** `NEVER` while it is connected. */
  #awaySince(id: number): number {
    return this.#connected.has(id) ? NEVER : (this.#leftAt.get(id) ?? this.#startedAt);
  }

  /** `until` is asked again after each arrival. */
  async #waitWhile(until: () => number): Promise<void> {
    const cap = performance.now() + LIMITS.reconnectMs;
    const left = (): number => Math.min(until(), cap) - performance.now();
    for (let waitMs = left(); waitMs > 0; waitMs = left()) {
      await once(this.#arrivals, 'arrived', { signal: AbortSignal.timeout(Math.ceil(waitMs)) }).catch(() => {});
    }
  }
}
