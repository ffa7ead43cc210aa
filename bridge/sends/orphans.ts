// An `unknown` send blocks its twin until the owner settles it, and the browser that made it may be gone for good.
import { messageOf } from '../../actions/errors.ts';
import { LIMITS } from '../../actions/limits.ts';
import type { SendStore } from '../../receipts/sends.ts';
import type { Browser, Services } from '../services.ts';

/** Offers the `unknown` sends of browsers that are not connected to those that are. */
export class Orphans {
  readonly #offered = new WeakMap<Browser, string>();

  constructor(
    private readonly store: SendStore,
    private readonly services: Services,
  ) {}

  watch(browser: Browser): void {
    this.offer();
    // One that only lost its link is given time to return.
    browser.closed.addEventListener('abort', () => setTimeout(() => this.offer(), LIMITS.reconnectMs).unref());
  }

  offer(): void {
    const browsers = this.services.browsers();
    if (browsers.length === 0) return;
    try {
      const sends = this.store
        .unsettled()
        .filter((send) => send.state === 'unknown' && !browsers.some(({ id }) => id === send.browser))
        .map(({ id, agent, site, summary, requestedAt }) => ({ id, agent, site, summary, requestedAt }));
      const ids = sends.map(({ id }) => id).join();
      for (const browser of browsers.filter((each) => (this.#offered.get(each) ?? '') !== ids)) {
        this.#offered.set(browser, ids);
        browser.remote.notify('orphanedSends', { sends });
      }
    } catch (error) {
      console.error(`The unsettled sends could not be read: ${messageOf(error)}`);
    }
  }
}
