import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { messageOf, PosternError } from '../../actions/errors.ts';
import type { JournalEntry } from '../../actions/journal.ts';
import { LIMITS } from '../../actions/limits.ts';
import { type NotSentReason, notSentFor, type UnknownReason } from '../../actions/reasons.ts';
import type { OpenSend, SealFacts, Settlement } from '../../actions/wire/sends.ts';
import { decide } from '../../authz/decide.ts';
import type { SendRequest, SendStore, StoredSend } from '../../receipts/sends.ts';
import type { Browser, Services } from '../services.ts';
import { twinOf } from './admission.ts';

type Entry = Pick<JournalEntry, 'decision' | 'outcome'>;

/** For this long, any send to the same recipients may be a retry in other words. */
const REWORDED_MS = 3_600_000;

/** Why a send is `unknown` while the extension, which may know better, has not been heard. */
export const UNHEARD = { restart: 'bridge_restarted', link: 'connection_lost' } as const;

/** Takes a send from pending to its outcome. It dispatches only on an approval, and never a second time. */
export class Lifecycle {
  readonly #changes = new EventEmitter().setMaxListeners(0);
  readonly #inFlight = new Map<string, Promise<void>>();
  #stopping = false;

  constructor(
    private readonly store: SendStore,
    private readonly services: Services,
  ) {
    this.#quietly(() => this.#giveUpDispatched(UNHEARD.restart));
  }

  /** Resolves when the send next changes, when the time is up, or when `signal` aborts. */
  changed(id: string, withinMs: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const end = (): void => {
        clearTimeout(timer);
        this.#changes.off(id, end);
        signal.removeEventListener('abort', end);
        resolve();
      };
      const timer = setTimeout(end, withinMs);
      this.#changes.on(id, end);
      signal.addEventListener('abort', end);
    });
  }

  /** Stores what time has done: a request can expire, and a dispatch can end while the database is unwritable. */
  catchUp(): void {
    const lapsedBefore = Date.now() - LIMITS.approvalMs;
    this.#abandon(({ requestedAt }) => requestedAt <= lapsedBefore, 'expired');
    this.#giveUpDispatched(UNHEARD.link);
  }

  /** Tells a browser which of its sends are open. If this fails, its next connection is told. */
  async offer(browser: Browser): Promise<void> {
    const unsettled = this.store.unsettled();
    const sends = unsettled
      .filter((send) => send.browser === browser.id && send.state !== 'unknown')
      .map((send) => this.#describe(send, unsettled));
    await browser.remote.request('openSends', { sends }).catch(() => {});
  }

  /** As `offer`, where no caller waits. */
  refresh(browser: Browser): void {
    this.offer(browser).catch((error: unknown) => this.#complain(error));
  }

  approved(browser: Browser, id: string, digest: string): void {
    this.catchUp();
    const send = this.store.byId(id);
    // A stopping bridge leaves the send pending, and the next one hears of the approval again.
    if (this.#stopping || send?.state === 'dispatched') return;
    if (send?.state !== 'pending' || send.browser !== browser.id || send.digest !== digest) {
      this.refresh(browser);
      return;
    }
    const request = { effect: 'send', agent: send.agent, origin: send.site } as const;
    const decision = decide(browser.state.policy, request, Date.now());
    if (decision.verdict === 'deny') {
      this.#settle(send, notSentFor(decision.code), `deny: ${decision.reason}`);
      this.refresh(browser);
    } else this.#dispatch(browser, send);
  }

  /** The edit starts as pending, like any request. Throws, in words for the owner, if it cannot take the send's place. */
  edited(browser: Browser, id: string, seal: SealFacts): void {
    this.catchUp();
    const send = this.store.byId(id);
    if (send?.state !== 'pending' || send.browser !== browser.id || send.tab !== seal.tab || send.site !== seal.site) {
      throw new PosternError('invalid_request', 'This request has already ended.');
    }
    if ((twinOf(this.store, seal.intent) ?? send).id !== id) {
      throw new PosternError('unresolved_send', 'Your version is the same as another send that is not settled yet.');
    }
    const editId = randomUUID();
    const edit = { ...seal, browser: browser.id, agent: send.agent, id: editId, key: `edit:${editId}` };
    this.store.replace(send, { ...edit, requestedAt: Date.now() });
    this.journal(send, { decision: 'edit: owner', outcome: 'pending' });
    this.#changes.emit(id);
  }

  /** An extension's word, which any paired one may give. Returns false if the send had already ended. */
  settled(id: string, settlement: Settlement): boolean {
    const send = this.store.byId(id);
    if (!send || send.settledAt !== null) return false;
    if (send.state === settlement.outcome && send.reason === settlement.reason) return true;
    // A pending send can have gone by the owner's own hand, or the database was put back from a copy.
    if (send.state === 'pending' && settlement.outcome !== 'not_sent') this.store.dispatch(id, Date.now());
    const ownersDecision = send.state === 'pending' ? 'deny: owner' : 'settled: owner';
    this.#settle(send, settlement, settlement.byOwner && ownersDecision);
    // The warnings on other cards may have rested on this send.
    if (this.store.unsettled().some(({ state, audience }) => state === 'pending' && audience === send.audience)) {
      for (const browser of this.services.browsers()) this.refresh(browser);
    }
    return true;
  }

  unpaired(browser: number): void {
    this.#quietly(() => this.#abandon((send) => send.browser === browser, 'unpaired'));
  }

  async drain(): Promise<void> {
    this.#stopping = true;
    await Promise.all(this.#inFlight.values());
  }

  /** A request and its edits share one `grant`. */
  journal({ id, edits, agent, site, browser }: SendRequest & { edits?: string | null }, entry: Entry): void {
    const name = this.services.browsers().find((connected) => connected.id === browser)?.name;
    this.services.journal({ action: 'send', grant: edits ?? id, agent, site, browser: name, ...entry });
  }

  #describe(send: StoredSend, unsettled: StoredSend[]): OpenSend {
    const { id, snapshotId, digest, agent, tab, requestedAt, intent, audience } = send;
    const ifLately = (at?: number): number | undefined =>
      at && Date.now() - at < LIMITS.repeatWarningMs ? at : undefined;
    const sentBeforeAt = ifLately(this.store.lastSentAt(intent));
    const doubtedAt = ifLately(this.store.lastDoubtedAt(send, Date.now() - REWORDED_MS));
    const audienceUnsettled = unsettled.some((other) => other.id !== id && other.audience === audience);
    const edits = send.edits ?? undefined;
    return { id, snapshotId, digest, agent, tab, requestedAt, sentBeforeAt, doubtedAt, audienceUnsettled, edits };
  }

  #dispatch(browser: Browser, send: StoredSend): void {
    const { id, digest } = send;
    if (!this.store.dispatch(id, Date.now())) return;
    const ended = (): void => {
      this.#inFlight.delete(id);
      this.#quietly(() => {
        if (this.store.byId(id)?.state !== 'dispatched') return;
        this.#giveUpDispatched(UNHEARD.link);
        this.refresh(browser);
      });
    };
    this.#inFlight.set(id, browser.remote.request('dispatchSend', { id, digest }).then(ended, ended));
    this.journal(send, { decision: 'allow: owner', outcome: 'dispatched' });
    this.#changes.emit(id);
  }

  #giveUpDispatched(reason: UnknownReason): void {
    for (const send of this.store.unsettled()) {
      if (send.state === 'dispatched' && !this.#inFlight.has(send.id))
        this.#settle(send, { outcome: 'unknown', reason });
    }
  }

  #abandon(matches: (send: StoredSend) => boolean, reason: NotSentReason): void {
    for (const send of this.store.unsettled()) {
      if (send.state === 'pending' && matches(send)) this.#settle(send, { outcome: 'not_sent', reason });
    }
  }

  #settle(send: StoredSend, settlement: Settlement, decision?: string): void {
    this.store.settle(send.id, settlement, Date.now());
    this.journal(send, { decision, outcome: settlement.outcome });
    this.#changes.emit(send.id);
  }

  /** For work that no caller waits on. `catchUp` does it again, and its caller hears of the fault. */
  #quietly(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#complain(error);
    }
  }

  #complain(error: unknown): void {
    console.error(`A send's state could not be read or stored: ${messageOf(error)}`);
  }
}
