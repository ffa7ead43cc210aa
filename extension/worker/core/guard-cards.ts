// The cards for a tab's stopped writes, and the owner's answers. An answer belongs to the requests that its card showed
// and not to one call, since the first click may have closed the menu that a repeat needs.
import type { Write } from '../../../authz/request-fields.ts';
import { freshFields, isDeletion, isSameWrite, keyOfHeld } from '../../../authz/writes.ts';
import type { ActionCard, LookUp } from '../../shared/view.ts';
import type { OwnerRequest } from '../state/requests.ts';
import type { Secrets } from '../state/secrets.ts';
import type { State } from '../state/state.ts';
import type { TabAccess } from './context.ts';
import { shownWrite } from './shown-writes.ts';

/** An agent's action, as a card would name it. */
export interface Action
  extends Pick<ActionCard, 'agent' | 'tab' | 'origin' | 'summary' | 'values' | 'stake' | 'control'> {
  callKey: string;
}

export interface Stopped {
  write: Write;
  lookUp?: LookUp;
  /** The fields that have held a new ID each time. */
  fresh?: string[];
}

interface Asked {
  action: Action;
  request: OwnerRequest;
  /** Those that have not left. */
  writes: Stopped[];
  /** When an agent first gave input after "Allow once". A page's own retry cannot use the answer before. */
  usableAt?: number;
}

const MOST_WRITES = 10;

function isSame({ write: shown, fresh }: Stopped, write: Write): boolean {
  return isSameWrite(shown, write, Date.now(), fresh);
}

function shows({ writes }: Asked, write: Write): boolean {
  return writes.some((each) => isSame(each, write));
}

export class GuardCards {
  #asked: Asked[] = [];
  /** The latest that left on an answer. */
  #left: Write[] = [];

  constructor(
    private readonly state: State,
    private readonly secrets: Secrets,
  ) {}

  /** Adds to the call's waiting card, if it has one. Throws `approval_pending` if too many cards wait. */
  raise(action: Action, stopped: Stopped, inputAt: number): void {
    const isOwn = (asked: Asked): boolean => asked.action.callKey === action.callKey;
    const replaced = this.#live.filter(
      (asked) => !asked.request.answer && (isOwn(asked) || asked.writes.every((each) => isSame(each, stopped.write))),
    );
    const earlier = replaced.filter(isOwn).flatMap(({ writes }) => writes);
    if (earlier.length === MOST_WRITES || earlier.some((each) => isSame(each, stopped.write))) return;
    this.#replace(replaced, action, [...earlier, { ...stopped, fresh: this.#freshIn(action, stopped.write, inputAt) }]);
  }

  onInput(at: number): void {
    for (const asked of this.#allowed) asked.usableAt ??= at;
  }

  /** Takes what the owner has since marked off the cards. */
  dropMarked(): void {
    for (const asked of this.#live) {
      const rest = asked.writes.filter(({ lookUp }) => !lookUp || !this.state.guards.lookUps.has(lookUp.id));
      if (rest.length < asked.writes.length && !asked.request.answer) this.#replace([asked], asked.action, rest);
    }
  }

  /** For a guard that has ended, after which no answer could be used. */
  dropAll(): void {
    for (const { request } of this.#live) this.state.requests.drop(request);
  }

  /** Says whether it had to wait. Throws `denied` or `approval_pending`, so that no input is given in vain. */
  async awaitAnswer(callKey: string, access: TabAccess, isMoot: () => boolean): Promise<boolean> {
    const own = this.#live.filter(({ action }) => action.callKey === callKey).map(({ request }) => request);
    const request = own.some(({ answer }) => answer === 'once') ? undefined : own.at(-1);
    if (request) await this.state.requests.waitForOwner(request, access, isMoot);
    return request !== undefined;
  }

  get unspent(): Write[] {
    return this.#allowed.flatMap(({ writes }) => writes.map(({ write }) => write));
  }

  /** Whether the owner had allowed it by the time of the input that it answers. */
  isShown(write: Write, inputAt: number): boolean {
    return this.#usable(inputAt).some((each) => shows(each, write));
  }

  isAnswered({ callKey }: Action, write: Write): boolean {
    const own = this.#live.filter(({ action, request }) => request.answer && action.callKey === callKey);
    return own.some((each) => shows(each, write));
  }

  spend(write: Write): void {
    const asked = this.#allowed.find((each) => shows(each, write));
    if (!asked) return;
    this.#left = [write, ...this.#left].slice(0, MOST_WRITES);
    asked.writes.splice(
      asked.writes.findIndex((each) => isSame(each, write)),
      1,
    );
    if (asked.writes.length === 0) this.state.requests.drop(asked.request);
  }

  /** Spends what the owner has allowed this call of the things that the page itself holds back. */
  spendInPage(callKey: string): string[] {
    const own = this.#allowed.filter(({ action }) => action.callKey === callKey);
    const held = own.flatMap(({ writes }) => writes).filter(({ write }) => write.type === 'Page');
    for (const { write } of held) this.spend(write);
    return held.map(({ write }) => keyOfHeld(write));
  }

  get #live(): Asked[] {
    this.#asked = this.#asked.filter(({ request }) => this.state.requests.has(request));
    return this.#asked;
  }

  get #allowed(): Asked[] {
    return this.#live.filter(({ request }) => request.answer === 'once');
  }

  #usable(inputAt: number): Asked[] {
    return this.#allowed.filter(({ usableAt }) => usableAt !== undefined && usableAt <= inputAt);
  }

  /** An answer that the same call could never use, for its new IDs, gives way to a card that says so. */
  #freshIn({ callKey }: Action, write: Write, inputAt: number): string[] {
    for (const { action, request, writes } of this.#usable(inputAt)) {
      const fresh = writes.flatMap((each) => freshFields(each.write, write, Date.now()));
      if (action.callKey !== callKey || fresh.length === 0) continue;
      this.state.requests.drop(request);
      return fresh;
    }
    return [];
  }

  #replace(replaced: Asked[], action: Action, writes: Stopped[]): void {
    const { requests } = this.state;
    for (const { request } of replaced) requests.drop(request);
    if (writes.length === 0) return;
    const { callKey: _, ...named } = action;
    const shown = writes.map(({ write, fresh = [], lookUp }) => ({
      ...shownWrite(write, fresh, this.secrets),
      lookUp: isDeletion(write) ? undefined : lookUp,
      hasLeftBefore: this.#left.some((left) => isSame({ write: left, fresh }, write)),
    }));
    const card = { ...named, kind: 'action', reason: 'stopped', hour: false, writes: shown } as const;
    this.#asked.push({ action, writes, request: requests.raise(crypto.randomUUID(), card) });
  }
}
