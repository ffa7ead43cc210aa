// Judges each write of a guarded tab as it leaves: it passes, raises a card, or is only listed.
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
import { type Cause, GuardCauses, type Leave } from './guard-causes.ts';
import { lookUpOf, pathOf } from './shown-writes.ts';

/**
 * What became of a write, for the agent. A card shows those that are `asked`, `late` (of an action before the latest) or
 * a `sequel` (to one that has `left` on the owner's answer). The page made those in the `background` by itself.
 */
export type Fate = 'asked' | 'late' | 'sequel' | 'left' | 'background';
/** Requests are named by method and path. */
export type Untold = Partial<Record<Fate, string[]>>;

const REMEMBERED = 50;

export class GuardWrites {
  readonly cards: GuardCards;
  readonly causes = new GuardCauses();
  /** Resolves once it is known which of the stopped writes get a card. */
  settled: Promise<unknown> = Promise.resolve();
  /** What agents have filled in, newest first. A look-up may be for any of it. */
  #typed: string[] = [];
  #untold: Untold = {};
  readonly #background = new BoundedMap<string, true>(REMEMBERED);
  readonly #stoppedCalls = new BoundedMap<string, true>(REMEMBERED);

  constructor(
    private readonly state: State,
    private readonly site: { origin: string },
    private readonly secrets: Secrets,
    private readonly flush: () => Promise<unknown>,
  ) {
    this.cards = new GuardCards(state, secrets);
  }

  /** The requests that the owner has allowed, and that have not left. */
  get unspent(): string[] {
    return [...new Set(this.cards.unspent.map((write) => this.#nameOf(write)))];
  }

  /** Call before an action's input. Returns whether the same call has had a write stopped since it last ran. */
  expect(action: Action, leave: Leave): boolean {
    this.causes.expect(action, leave);
    this.#typed = [...action.values.map(({ value }) => value), ...this.#typed].slice(0, REMEMBERED);
    return this.#stoppedCalls.delete(action.callKey);
  }

  onInput(): void {
    const at = performance.now();
    this.causes.onInput(at);
    this.cards.onInput(at);
  }

  lookUpOf(write: Write): LookUp | undefined {
    const lookUp = lookUpOf(write, this.site.origin, this.secrets, this.#typed);
    if (lookUp) this.state.guards.offered.set(lookUp.id, lookUp);
    return lookUp;
  }

  allows({ method, url, type, headers, body, isRedirect }: PausedRequest): boolean {
    const { latest } = this.causes;
    // A GET form or a script can act by an address too, as WordPress's bulk actions do.
    const actsByAddress =
      type === 'Document' && latest?.leave === 'free' && !latest.hasNavigated && hasAntiForgeryToken(url);
    return (
      isRedirect || !(isWrite(method) || actsByAddress) || this.judge({ method, url, type, headers, body: body() })
    );
  }

  /** Says whether the write may leave, and notes one that may not. */
  judge(write: Write): boolean {
    const lookUp = this.lookUpOf(write);
    const isRoutine = this.#background.has(lookUp?.id ?? '');
    const cause = this.causes.of(write, isRoutine);
    const verdict = judgeWrite(write, {
      isMarked: lookUp !== undefined && this.state.guards.lookUps.has(lookUp.id),
      input: cause && (cause.leave === 'free' ? 'free' : 'allowed'),
      isShown: write.type !== 'Page' && this.cards.isShown(write, cause?.inputAt ?? 0),
    });
    if (verdict === 'spend' && cause) {
      cause.hasSpent = true;
      this.cards.spend(write);
      this.#tell('left', write);
    } else if (verdict === 'ask' && cause && isRoutine) this.#askUnlessTimed(cause, { write, lookUp });
    else if (verdict === 'ask' && cause) this.#ask(cause, { write, lookUp });
    else if (verdict === 'stop' && lookUp) {
      if (!this.#background.has(lookUp.id)) this.#tell('background', write);
      this.#background.set(lookUp.id, true);
      this.state.guards.list(lookUp);
    }
    return verdict === 'pass' || verdict === 'spend';
  }

  takeUntold(): Untold {
    const untold = this.#untold;
    this.#untold = {};
    return untold;
  }

  #nameOf(write: Write): string {
    return `${write.method} ${pathOf(write, this.site.origin, this.secrets)}`;
  }

  #tell(fate: Fate, write: Write): void {
    this.#untold[fate] = [...new Set([...(this.#untold[fate] ?? []), this.#nameOf(write)])].slice(0, REMEMBERED);
  }

  /** A heartbeat can overtake the page's word that a timer made it. */
  #askUnlessTimed(cause: Cause, stopped: Stopped): void {
    const asking = this.flush().then(() => this.causes.takeTimed(stopped.write.url) ?? this.#ask(cause, stopped));
    this.settled = Promise.all([this.settled, asking]).then(() => undefined);
  }

  #ask(cause: Cause, stopped: Stopped): void {
    const { action, hasSpent } = cause;
    // The page is trying again by itself.
    if (this.cards.isAnswered(action, stopped.write)) return;
    if (hasSpent) this.#tell('sequel', stopped.write);
    else this.#tell(cause === this.causes.latest ? 'asked' : 'late', stopped.write);
    this.#stoppedCalls.set(action.callKey, true);
    try {
      this.cards.raise(action, stopped, cause.inputAt ?? 0);
    } catch {
      // Too many cards wait. A repeat of the call is stopped again, and asks then.
    }
  }
}
