import { PosternError } from '../../../actions/errors.ts';
import { type AccessRequest, type Decision, decide } from '../../../authz/decide.ts';
import type { Change, TabContext } from '../context.ts';
import { hasUnsettledPress, hasUnsettledSubmit } from '../sends/sends.ts';
import { currentPolicy } from './policy.ts';
import { dropRequest, dropRequests, raise, waitForOwner } from './requests.ts';

/** Throws a refusal, and gives any other decision. */
export function permit(request: AccessRequest): Exclude<Decision, { verdict: 'deny' }> {
  const decision = decide(currentPolicy(), request, Date.now());
  if (decision.verdict === 'deny') throw new PosternError(decision.code, decision.reason);
  return decision;
}

function mustAsk(request: AccessRequest): boolean {
  return decide(currentPolicy(), request, Date.now()).verdict === 'ask';
}

/** The owner's consent to one action, from the asking to the last input. */
export class Authority {
  readonly #callKey: () => string;
  #authorized?: { request: AccessRequest; byOwner: boolean };

  constructor(callKey: () => string) {
    this.#callKey = callKey;
  }

  async authorize(context: TabContext, describe: () => Promise<Change>): Promise<void> {
    for (;;) {
      const change = await describe();
      const { origin, control, submits, presses, summary, values } = change;
      const submitsPost = submits?.method.toUpperCase() === 'POST';
      const request: AccessRequest = { effect: 'change', agent: context.agent, origin, control, submitsPost };
      const decision = permit(request);
      if ((submits && hasUnsettledSubmit(submits.target)) || (presses && hasUnsettledPress(presses))) {
        throw new PosternError('unresolved_send', 'A sealed submit to the same target is not settled yet.');
      }
      if (decision.verdict === 'allow') {
        this.#authorized = { request, byOwner: false };
        return;
      }

      const { reason, hour } = decision;
      const card = {
        kind: 'action',
        agent: context.agent,
        tab: context.tab.id,
        origin,
        summary,
        values,
        submits,
        reason,
        hour,
      } as const;
      const asked = raise(this.#callKey(), card, JSON.stringify(change));
      // An answer counts only if it was there before the page was last read.
      if (asked.answer === 'once' || asked.answer === 'hour') {
        dropRequest(asked);
        this.#authorized = { request, byOwner: true };
        return;
      }
      await waitForOwner(asked, context, () => !mustAsk(request));
      if (!asked.answer) dropRequest(asked);
    }
  }

  /** Throws unless input may go ahead at this instant. */
  confirm(onTab: AccessRequest): void {
    permit(onTab);
    const { request = onTab, byOwner = false } = this.#authorized ?? {};
    if (permit(request).verdict === 'ask' && request.effect === 'change' && !byOwner) {
      throw new PosternError('approval_pending', "This now needs the owner's answer.", {
        next: 'Repeat the same call to ask.',
      });
    }
  }
}

/** A card, or an answer not yet picked up, goes when the owner takes away what it rested on. */
export function dropForbiddenRequests(): void {
  dropRequests((card) => {
    const origin = card.kind === 'action' ? card.origin : '';
    const effect = card.kind === 'action' ? 'change' : 'none';
    return decide(currentPolicy(), { effect, agent: card.agent, origin }, Date.now()).verdict === 'deny';
  });
}
