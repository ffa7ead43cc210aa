// Judges each write of a guarded tab as it leaves: whose input it answers, and so whether it passes or raises a card.
import { LIMITS } from '../../../actions/limits.ts';
import { judgeWrite } from '../../../authz/guard.ts';
import { isWrite } from '../../../authz/remembering.ts';
import type { Write } from '../../../authz/request-fields.ts';
import { hasAntiForgeryToken } from '../../shared/address-tokens.ts';
import type { LookUp } from '../../shared/view.ts';
import { BoundedMap } from '../lib/bounded-map.ts';
import type { PausedRequest } from '../platform/network.ts';
import type { Secrets } from '../state/secrets.ts';
import type { State } from '../state/state.ts';
import { type Action, GuardCards, type Stopped } from './guard-cards.ts';
import { lookUpOf, pathOf } from './shown-writes.ts';

export type Leave = 'free' | 'allowed' | 'sealed';

interface Cause {
  action: Action;
  leave: Leave;
  inputAt: number;
  hasNavigated?: boolean;
  /** A request that a card showed has left in answer to it. */
  hasSpent?: boolean;
}

/** What the agent has not been told. Requests are named by method and path. */
export interface Untold {
  /** A card shows these. */
  asked: string[];
  /** These followed a request that the owner had allowed. */
  sequels: string[];
  /** How many new kinds of write the page has made by itself. */
  background: number;
}

/** For how long after an input a write can be its answer. */
const CAUSED_MS: Record<Leave, number> = { free: 10_000, allowed: 30_000, sealed: LIMITS.commitMs };
/** Any later, a kind of write that the page also makes by itself is taken for its own. */
const DIRECT_MS = 300;
const TOLD_WITHIN_MS = 3000;
const REMEMBERED = 50;

export class GuardWrites {
  readonly cards: GuardCards;
  /** What agents have filled in, newest first. A look-up may be for any of it. */
  #typed: string[] = [];
  #cause: Cause | undefined;
  /** The action that the next input belongs to. */
  #next: Pick<Cause, 'action' | 'leave'> | undefined;
  #untold: Untold = { asked: [], sequels: [], background: 0 };
  /** The writes that the page has told of, and Chrome has not yet. */
  #byEarlierTimer: { url: string; at: number }[] = [];
  readonly #background = new BoundedMap<string, true>(REMEMBERED);
  /** By call: what was stopped after its allowed request. Its next card shows those too. */
  readonly #sequels = new BoundedMap<string, Stopped[]>(REMEMBERED);
  readonly #stoppedCalls = new BoundedMap<string, true>(REMEMBERED);

  constructor(
    private readonly state: State,
    private readonly site: { origin: string },
    private readonly secrets: Secrets,
  ) {
    this.cards = new GuardCards(state, secrets);
  }

  /** Call before an action's input. Returns whether the same call has had a write stopped since it last ran. */
  expect(action: Action, leave: Leave): boolean {
    this.#next = { action, leave };
    this.#typed = [...action.values.map(({ value }) => value), ...this.#typed].slice(0, REMEMBERED);
    return this.#stoppedCalls.delete(action.callKey);
  }

  /** "Are you sure?" is part of the action that raised it. */
  expectDialog(action: Action, leave: Leave): void {
    const { action: named = action, leave: earlier } = this.#cause ?? {};
    this.#next = { action: named, leave: earlier === 'free' || !earlier ? leave : earlier };
  }

  /** What a page sends as it loads is its own. */
  expectLoad(): void {
    this.#cause = this.#next = undefined;
  }

  /** A tab that an allowed action opens may go on with that. */
  inherit({ cause }: GuardWrites): void {
    if (cause && cause.leave !== 'free') this.#cause = { ...cause, hasNavigated: true };
  }

  onInput(): void {
    if (this.#next) this.#cause = { ...this.#next, inputAt: 0 };
    if (this.#cause) this.#cause.inputAt = performance.now();
    this.#next = undefined;
  }

  onNewDocument(): void {
    if (this.#cause) this.#cause.hasNavigated = true;
  }

  onEarlierTimer(url: string): void {
    this.#byEarlierTimer = [...this.#byEarlierTimer, { url: url.replace(/#.*/s, ''), at: performance.now() }].slice(
      -REMEMBERED,
    );
  }

  get cause(): Cause | undefined {
    const cause = this.#cause;
    return cause && performance.now() - cause.inputAt < CAUSED_MS[cause.leave] ? cause : undefined;
  }

  lookUpOf(write: Write): LookUp | undefined {
    const lookUp = lookUpOf(write, this.site.origin, this.secrets, this.#typed);
    if (lookUp) this.state.guards.offered.set(lookUp.id, lookUp);
    return lookUp;
  }

  allows({ method, url, type, headers, body, isRedirect }: PausedRequest): boolean {
    // A GET form or a script can act by an address too, as WordPress's bulk actions do.
    const actsByAddress =
      type === 'Document' &&
      this.cause?.hasNavigated !== true &&
      this.cause?.leave === 'free' &&
      hasAntiForgeryToken(url);
    return (
      isRedirect || !(isWrite(method) || actsByAddress) || this.judge({ method, url, type, headers, body: body() })
    );
  }

  /** Says whether the write may leave, and notes one that may not. */
  judge(write: Write): boolean {
    const lookUp = this.lookUpOf(write);
    const cause = this.#causeOf(write, lookUp);
    const verdict = judgeWrite(write, {
      isMarked: lookUp !== undefined && this.state.guards.lookUps.has(lookUp.id),
      input: cause && (cause.leave === 'free' ? 'free' : 'allowed'),
      isShown: write.type !== 'Page' && this.cards.isShown(write),
    });
    if (verdict === 'spend' && cause) {
      cause.hasSpent = true;
      this.cards.spend(write);
    } else if (verdict === 'ask' && cause) this.#ask(cause, { write, lookUp });
    else if (verdict === 'stop' && lookUp) {
      if (!this.#background.has(lookUp.id)) this.#untold.background++;
      this.#background.set(lookUp.id, true);
      this.state.guards.list(lookUp);
    }
    return verdict === 'pass' || verdict === 'spend';
  }

  takeUntold(): Untold {
    const untold = this.#untold;
    this.#untold = { asked: [], sequels: [], background: 0 };
    return untold;
  }

  #causeOf({ url, type }: Write, lookUp: LookUp | undefined): Cause | undefined {
    const { cause } = this;
    const told = this.#byEarlierTimer.find((each) => each.url === url && performance.now() - each.at < TOLD_WITHIN_MS);
    this.#byEarlierTimer = this.#byEarlierTimer.filter((each) => each !== told);
    if (!cause || told) return undefined;
    // A sign-on or a payment goes on through pages that post a form as they load.
    if (cause.hasNavigated) return cause.leave !== 'free' && type === 'Document' ? cause : undefined;
    const isRoutine = this.#background.has(lookUp?.id ?? '') && performance.now() - cause.inputAt > DIRECT_MS;
    return cause.leave === 'free' && isRoutine ? undefined : cause;
  }

  #ask({ action, hasSpent }: Cause, stopped: Stopped): void {
    const { write, lookUp } = stopped;
    const named = `${write.method} ${pathOf(write, this.site.origin, this.secrets)}`;
    const told = hasSpent ? this.#untold.sequels : this.#untold.asked;
    if (!told.includes(named) && told.length < REMEMBERED) told.push(named);
    const sequels = this.#sequels.get(action.callKey) ?? [];
    if (hasSpent) {
      // A card for it would have the first request sent again.
      this.#sequels.set(action.callKey, [...sequels, stopped].slice(0, REMEMBERED));
      if (lookUp) this.state.guards.list(lookUp);
      return;
    }
    this.#sequels.delete(action.callKey);
    this.#stoppedCalls.set(action.callKey, true);
    try {
      this.cards.raise(action, [stopped, ...sequels]);
    } catch {
      // Too many cards wait. A repeat of the call is stopped again, and asks then.
    }
  }
}
