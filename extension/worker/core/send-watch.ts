// Watches a send from just before its click until its outcome is known, which can be long after its operation has
// ended. It sends no input.
import { LIMITS } from '../../../actions/limits.ts';
import type { Payload } from '../../../actions/payload.ts';
import { type Confirmation, notSentFor, type SendResult, type UnknownReason } from '../../../actions/reasons.ts';
import { sleep } from '../lib/wait.ts';
import { DocumentGone } from '../platform/page-port.ts';
import type { State } from '../state/state.ts';
import { Carriers } from './carrier.ts';
import { Commit } from './commit.ts';
import type { TabAccess } from './context.ts';
import { Frame } from './frame.ts';
import type { InputResult } from './interceptor.ts';
import { RepeatGuard } from './repeat-guard.ts';
import type { ArmedSend, Watching } from './sealer.ts';

const TICK_MS = 20;
/** How long a page has to say what went wrong, or to make a request of a press that was blocked. */
const EXPLANATION_MS = 3000;
const BLOCKED_PRESS_MS = 150;
/** A failed request says more than these. */
const VAGUE: UnknownReason[] = ['no_acknowledgement', 'nothing_expected', 'text_was_there'];

/** `later` comes where the watch outlives the operation. */
export type Attempt = { result: SendResult; later?: Promise<SendResult> };

export class SendWatch implements Watching {
  readonly frame: Frame;
  readonly commit: Commit;
  isClicked = false;
  readonly #carriers: Carriers;
  readonly #ended = new AbortController();
  /** The guard against repeats goes on after the outcome is known. */
  readonly #closed = new AbortController();
  readonly #stops: (() => void)[] = [];
  #confirming!: Promise<Confirmation>;
  #startedAt: number | undefined;
  #progressAt = 0;
  #cutShortBy: UnknownReason | undefined;
  #isOwnersTurn = false;

  constructor(
    private readonly state: State,
    private readonly access: TabAccess,
    private readonly armed: ArmedSend,
    payload: Payload,
  ) {
    this.frame = new Frame({ ...access, signal: this.signal }, armed.frame);
    this.#carriers = new Carriers(payload);
    this.commit = new Commit(this.#carriers);
  }

  get signal(): AbortSignal {
    return this.#ended.signal;
  }

  extend(): void {
    this.#progressAt = performance.now();
  }

  /** An acknowledgement may be gone again by the time that the click is known to have landed, so this comes first. */
  async start(): Promise<void> {
    const { tabs, inputGiven } = this.state;
    const { tab, chromeTab } = this.access;
    const { network, events, detached } = chromeTab.debugger;
    this.#untilClosed(
      chromeTab.debugger.hold(),
      tabs.released.on((released) => released === tab && this.close('tab_closed')),
      // The first input is the send's own. After any other, what the page does is no answer to it.
      inputGiven.on((input) => {
        if (input.tab === tab.id && this.#startedAt) this.close('interrupted');
        else if (input.tab === tab.id) this.#startedAt = performance.now();
      }),
      network.requests.on((event) => this.#startedAt && this.commit.note(event)),
      detached.on(() => this.commit.loseSight({ ofDocuments: true })),
      events.on(({ method, params }) => {
        if (method === 'Page.frameNavigated' && !params.frame.parentId) this.commit.loseSight({ ofDocuments: false });
      }),
    );
    await Promise.all([network.showBodies().then((end) => this.#untilClosed(end)), this.#guard()]);
    this.#confirming = this.armed.confirm(this);
  }

  close(reason?: UnknownReason): void {
    if (!this.signal.aborted) this.#cutShortBy = reason;
    this.#ended.abort();
    this.#closed.abort();
    for (const stop of this.#stops.splice(0)) stop();
  }

  /** Resolves ahead of the operation's deadline, and never rejects. */
  async resultOf(click: InputResult, deadline: number): Promise<Attempt> {
    const later = this.#finalResultOf(click);
    const decided = new AbortController();
    const timeIsUp = sleep(deadline - LIMITS.replyMarginMs - performance.now(), decided.signal);
    const result = await Promise.race([later, timeIsUp]).finally(() => decided.abort());
    return result ? { result } : { result: this.#withFacts({ outcome: 'unknown', reason: 'request_open' }), later };
  }

  async #finalResultOf(click: InputResult): Promise<SendResult> {
    if (click.got === 'nothing') {
      // A listener of the page's that comes before the interceptor may have acted all the same.
      await sleep(BLOCKED_PRESS_MS);
      this.close();
      const hasActed = this.commit.facts() !== undefined;
      return hasActed ? this.#withFacts({ outcome: 'unknown', reason: 'draft_changed' }) : notSentFor(click.error.code);
    }
    this.isClicked = true;
    this.extend();
    void this.#keepTime();
    void this.#yieldToOwner();
    const seen = await this.#judge(await this.#confirming);
    this.#ended.abort();
    if (seen.outcome === 'sent') this.armed.onSent?.();
    const wasChanged = seen.outcome === 'unknown' && click.got === 'unknown' && click.error.code === 'element_changed';
    return this.#withFacts(wasChanged ? { ...seen, reason: 'draft_changed' } : seen);
  }

  /** No acknowledgement stands while its request is open, or once that has failed. */
  async #judge(first: Confirmation): Promise<Confirmation> {
    const { commit, signal } = this;
    const seenAt = performance.now();
    const wasAnswered = commit.wasAnswered;
    while (first.outcome === 'sent' && !signal.aborted && !commit.confirms(performance.now() - seenAt))
      await sleep(TICK_MS);
    const seen =
      (first.outcome === 'sent' && !wasAnswered && commit.facts() && (await this.armed.retraction?.())) || first;
    const isAgainst = commit.hasFailed || commit.isOpen;
    if (seen.outcome === 'sent' ? !isAgainst : !VAGUE.includes(seen.reason)) return seen;
    const reason = this.#cutShortBy ?? (isAgainst ? 'request_failed' : undefined);
    return reason ? { outcome: 'unknown', reason, appeared: seen.appeared } : seen;
  }

  async #keepTime(): Promise<void> {
    const { commit, armed } = this;
    const limit = performance.now() + LIMITS.commitMs;
    const isOver = (): boolean => {
      const isFinal = commit.hasFailed && armed.repeats !== undefined && !commit.wasRefused;
      const patience = isFinal ? EXPLANATION_MS : LIMITS.acknowledgementMs;
      return !commit.isOpen && performance.now() > Math.max(this.#progressAt, commit.changedAt) + patience;
    };
    while (!this.signal.aborted && performance.now() < limit && !isOver()) await sleep(TICK_MS);
    this.#ended.abort();
    // A script may wait long before it tries a failed request again.
    const guardMs = commit.hasFailed || commit.isOpen ? limit - performance.now() : LIMITS.acknowledgementMs;
    if (armed.repeats && !this.#isOwnersTurn) await sleep(guardMs, this.#closed.signal).catch(() => undefined);
    this.close();
  }

  async #guard(): Promise<void> {
    const { repeats } = this.armed;
    if (!repeats) return;
    const guard = new RepeatGuard(this.#carriers, repeats.continueAt);
    const allows: RepeatGuard['allows'] = (request) => {
      const isAllowed = !this.#startedAt || this.#isOwnersTurn || guard.allows(request);
      if (!isAllowed) this.commit.discount(request.id);
      return isAllowed;
    };
    const { network } = this.access.chromeTab.debugger;
    const types = ['Document', 'XHR', 'Fetch'] as const;
    const follow: RepeatGuard['follow'] = (request) => guard.follow(request);
    await Promise.all(types.map(async (type) => this.#untilClosed(await network.intercept({ type, allows, follow }))));
  }

  /** What the owner does next, or the next page does, is not a repeat. */
  async #yieldToOwner(): Promise<void> {
    if (!this.armed.repeats) return;
    try {
      await new Frame({ ...this.access, signal: this.#closed.signal }, this.frame).call('awaitInput');
    } catch (thrown) {
      if (!(thrown instanceof DocumentGone)) return;
    }
    this.#isOwnersTurn = true;
    if (this.signal.aborted) this.close();
  }

  #untilClosed(...stops: (() => void)[]): void {
    this.#stops.push(...stops);
    if (this.#closed.signal.aborted) this.close();
  }

  #withFacts(seen: Confirmation): SendResult {
    const facts = this.commit.facts();
    const cut = (text: string, length: number): string => text.slice(0, length).toWellFormed();
    const request = facts && { ...facts, path: cut(this.access.tab.secrets.mask(facts.path), LIMITS.nameChars) };
    return { ...seen, request, appeared: seen.appeared && cut(seen.appeared, LIMITS.phraseChars) };
  }
}
