// Which of an agent's actions a write in a guarded tab answers, if any.
import { LIMITS } from '../../../actions/limits.ts';
import type { Write } from '../../../authz/request-fields.ts';
import type { TimedWrite } from '../platform/tab-signals.ts';
import type { Action } from './guard-cards.ts';

export type Leave = 'free' | 'allowed' | 'sealed';

export interface Cause {
  action: Action;
  leave: Leave;
  /** Absent until its input is given, and once the same call has been made again. */
  inputAt?: number;
  hasNavigated?: boolean;
  /** A request that a card showed has left in answer to it. */
  hasSpent?: boolean;
}

/** For how long after an input a write can be its answer. */
const CAUSED_MS: Record<Leave, number> = { free: 10_000, allowed: 30_000, sealed: LIMITS.commitMs };
/** Any later, a kind of write that the page also makes by itself is taken for its own. */
const DIRECT_MS = 300;
const TOLD_WITHIN_MS = 3000;
const REMEMBERED = 50;

function ageOf({ inputAt = Number.NEGATIVE_INFINITY }: Cause): number {
  return performance.now() - inputAt;
}

function ifRecent(cause: Cause | undefined): Cause | undefined {
  return cause && ageOf(cause) < CAUSED_MS[cause.leave] ? cause : undefined;
}

export class GuardCauses {
  #latest: Cause | undefined;
  /** The one that the next input belongs to. */
  #next: Cause | undefined;
  /** Newest first, as the page counts them. */
  #actions: Cause[] = [];
  /** The writes that the page has told of, and Chrome has not yet. */
  #timed: { url: string; at: number; cause?: Cause }[] = [];

  get latest(): Cause | undefined {
    return ifRecent(this.#latest);
  }

  expect(action: Action, leave: Leave): void {
    // What a page still retries of the first try must not pass for a new request.
    for (const earlier of this.#actions) if (earlier.action.callKey === action.callKey) earlier.inputAt = undefined;
    this.#next = { action, leave };
    this.#actions = [this.#next, ...this.#actions].slice(0, REMEMBERED);
  }

  /** "Are you sure?" is part of the action that raised it. */
  expectDialog(action: Action, leave: Leave): void {
    const { action: named = action, leave: earlier } = this.#latest ?? {};
    this.#next = { action: named, leave: earlier === 'free' || !earlier ? leave : earlier };
  }

  /** What a page sends as it loads is its own. */
  expectLoad(): void {
    this.#latest = this.#next = undefined;
  }

  /** A tab that an allowed action opens may go on with that. */
  inherit({ latest }: GuardCauses): void {
    if (latest && latest.leave !== 'free') this.#latest = { ...latest, hasNavigated: true };
  }

  onInput(at: number): void {
    this.#latest = this.#next ?? this.#latest;
    this.#next = undefined;
    if (this.#latest) this.#latest.inputAt = at;
  }

  onNewDocument(): void {
    if (this.#latest) this.#latest.hasNavigated = true;
  }

  onEarlierTimer({ url, actionsAgo }: TimedWrite): void {
    const cause = actionsAgo > 0 ? this.#actions[actionsAgo] : undefined;
    this.#timed = [...this.#timed, { url, at: performance.now(), cause }].slice(-REMEMBERED);
  }

  takeTimed(url: string): { cause?: Cause } | undefined {
    const timed = this.#timed.find((each) => each.url === url && performance.now() - each.at < TOLD_WITHIN_MS);
    this.#timed = this.#timed.filter((each) => each !== timed);
    return timed;
  }

  /** Call once for each write. `isRoutine`: the page has made its like by itself. */
  of({ url, type }: Write, isRoutine: boolean): Cause | undefined {
    const timed = this.takeTimed(url);
    const cause = ifRecent(timed ? timed.cause : this.#latest);
    if (!cause) return undefined;
    // A sign-on or a payment goes on through pages that post a form as they load.
    if (cause.hasNavigated) return cause.leave !== 'free' && type === 'Document' ? cause : undefined;
    return cause.leave === 'free' && isRoutine && ageOf(cause) > DIRECT_MS ? undefined : cause;
  }
}
