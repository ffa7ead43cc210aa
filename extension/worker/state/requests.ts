// What agents have asked the owner, sends and sites apart: a change, a file or a handoff.
import { PosternError } from '../../../actions/errors.ts';
import type { FileFacts } from '../../../actions/files.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { ActionCard, FileCard, HandoffCard } from '../../shared/view.ts';
import { Emitter } from '../lib/emitter.ts';
import { until } from '../lib/wait.ts';
import type { Bridge } from './bridge.ts';
import type { HeldTabs } from './held-tabs.ts';
import type { PolicyStore } from './policy.ts';

type RequestCard = ActionCard | FileCard | HandoffCard;
type Unnumbered<Card> = Card extends unknown ? Omit<Card, 'id' | 'at'> : never;

export type OwnerAnswer = 'once' | 'hour' | 'deny';

export interface OwnerRequest {
  readonly card: RequestCard;
  /** Which call it belongs to. */
  readonly key: string;
  /** What the page held when the owner was asked. */
  readonly binding: string;
  answer?: OwnerAnswer;
  picked?: FileFacts[];
  /** The owner's words to the agent, with a denial. */
  note?: string;
  lapse?: ReturnType<typeof setTimeout>;
}

/** What an approved action is left of its call, to do its work in. */
const TIME_TO_ACT_MS = 3000;

export class Requests {
  readonly changed = new Emitter();
  readonly #requests = new Map<string, OwnerRequest>();

  constructor(
    private readonly policy: PolicyStore,
    tabs: HeldTabs,
    private readonly bridge: Bridge,
  ) {
    tabs.released.on(({ id }) => this.dropAll((card) => 'tab' in card && card.tab === id));
    // A card, or an answer not yet picked up, goes when the owner takes away what it rested on.
    policy.changed.on(() =>
      this.dropAll((card) => {
        const [effect, origin] = card.kind === 'action' ? (['change', card.origin] as const) : (['none', ''] as const);
        return policy.decide({ effect, agent: card.agent, origin }).verdict === 'deny';
      }),
    );
  }

  cards(): RequestCard[] {
    return [...this.#requests.values()].filter(({ answer }) => !answer).map(({ card }) => card);
  }

  /** False once it has lapsed or been dropped, answered or not. */
  has(request: OwnerRequest): boolean {
    return this.#requests.get(request.key) === request;
  }

  isRaised(key: string, binding: string): boolean {
    return this.#requests.get(key)?.binding === binding;
  }

  /** The same call finds its earlier request, answered or not. One made of a page that has changed since is void. */
  raise(key: string, card: Unnumbered<RequestCard>, binding = ''): OwnerRequest {
    const earlier = this.#requests.get(key);
    if (earlier?.binding === binding) {
      if (!earlier.answer) this.#keep(earlier);
      return earlier;
    }
    if (earlier) this.drop(earlier);
    this.#refuseFlood(card.agent);
    const request = { key, binding, card: { ...card, id: crypto.randomUUID(), at: Date.now() } };
    this.#keep(request);
    return request;
  }

  /**
   * Waits until the request is answered or dropped, or `isMoot` holds after a change of policy. Throws `denied`, which
   * uses the answer up, or `approval_pending` when the call runs out of time.
   */
  async waitForOwner(
    request: OwnerRequest,
    { deadline, signal }: { deadline: number; signal: AbortSignal },
    isMoot: () => boolean = () => false,
  ): Promise<void> {
    const isOver = (): boolean => Boolean(request.answer) || !this.has(request) || isMoot();
    await until(isOver, [this.changed, this.policy.changed], deadline - TIME_TO_ACT_MS - performance.now(), signal);
    if (!isOver()) throw new PosternError('approval_pending', 'The owner has not answered yet. Nothing was done.');
    if (request.answer !== 'deny') return;
    this.drop(request);
    const { note } = request;
    throw new PosternError(
      'denied',
      'The owner said no.',
      note ? { next: "Go by the owner's `note`.", details: { note } } : {},
    );
  }

  unanswered(id: string): OwnerRequest {
    const request = [...this.#requests.values()].find(({ card, answer }) => card.id === id && !answer);
    if (!request) throw new PosternError('invalid_request', 'That request is no longer waiting.');
    return request;
  }

  async answer(id: string, answer: OwnerAnswer, given: Pick<OwnerRequest, 'picked' | 'note'> = {}): Promise<void> {
    const request = this.unanswered(id);
    const { card } = request;
    const site = 'origin' in card ? card.origin : undefined;
    const decision = answer === 'deny' ? 'deny: owner' : `allow: ${answer}`;
    this.bridge.record({ agent: card.agent, site, action: `${card.kind}_request`, decision });
    if (answer !== 'hour' || card.kind !== 'action' || !card.hour) {
      return this.#keep(Object.assign(request, { answer, ...given }));
    }
    // The grant alone carries this answer, so that removing the grant takes all of it back.
    const { agent, origin } = card;
    const others = this.policy.current.grants.filter((grant) => grant.agent !== agent || grant.origin !== origin);
    const grant = { id: crypto.randomUUID(), agent, origin, until: Date.now() + LIMITS.grantMs };
    const granted = this.policy.update({ grants: [...others, grant] });
    this.drop(request);
    return granted;
  }

  drop(request: OwnerRequest): void {
    clearTimeout(request.lapse);
    if (this.has(request)) this.#requests.delete(request.key);
    this.changed.emit();
  }

  dropCall(key: string): void {
    const request = this.#requests.get(key);
    if (request) this.drop(request);
  }

  dropAll(which: (card: RequestCard) => boolean): void {
    for (const request of [...this.#requests.values()]) if (which(request.card)) this.drop(request);
  }

  #keep(request: OwnerRequest): void {
    clearTimeout(request.lapse);
    request.lapse = setTimeout(() => this.drop(request), LIMITS.answerMs);
    this.#requests.set(request.key, request);
    this.changed.emit();
  }

  #refuseFlood(agent: string): void {
    const waiting = this.cards();
    const own = waiting.filter((card) => card.agent === agent);
    if (waiting.length < LIMITS.requests && own.length < LIMITS.requestsPerAgent) return;
    throw new PosternError('approval_pending', 'Too many requests are waiting, so the owner was not shown this one.', {
      next: 'Tell the owner that requests are waiting in Postern, and call again once they are answered.',
    });
  }
}
