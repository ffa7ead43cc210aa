// From the owner's approval to the one click. The bridge asks for a dispatch, but only the ledger can permit it.
import { failureOf } from '../../../actions/errors.ts';
import type { Seal } from '../../../actions/ledger.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { Payload } from '../../../actions/payload.ts';
import { notSentFor, type SendResult } from '../../../actions/reasons.ts';
import { approvedSeal, endAttempt, markAttempt, refuseDispatch } from '../../../authz/send.ts';
import type { State } from '../state/state.ts';
import type { TabContext } from './context.ts';
import type { Input } from './input.ts';
import { runOnTab } from './operation.ts';
import { type ArmedSend, digestOf, type Sealers } from './sealer.ts';
import type { SendReporter } from './send-reporter.ts';

function accountOf(payload: Payload): string | undefined {
  return payload.type === 'SendExternal' ? payload.account : undefined;
}

/** The watch starts first, since an acknowledgement may be gone again by the time that the click is known to have landed. */
async function clickAndConfirm(input: Input, { frame, actionPoint, confirm }: ArmedSend): Promise<SendResult> {
  const done = new AbortController();
  let isClicked = false;
  const limit = AbortSignal.any([done.signal, AbortSignal.timeout(LIMITS.acknowledgementMs)]);
  const confirming = confirm(limit, () => isClicked);
  try {
    const click = await input.gesture(frame, actionPoint);
    if (click.got === 'nothing') return notSentFor(click.error.code);
    isClicked = true;
    const seen = await confirming;
    if (seen.outcome === 'sent') return seen;
    const wasChanged = click.got === 'unknown' && click.error.code === 'element_changed';
    const appeared = seen.appeared?.slice(0, LIMITS.phraseChars).toWellFormed();
    return { outcome: 'unknown', reason: wasChanged ? 'draft_changed' : seen.reason, appeared };
  } finally {
    done.abort();
    await confirming;
  }
}

export class Dispatcher {
  readonly #running = new Map<string, Promise<void>>();

  constructor(
    private readonly state: State,
    private readonly sealers: Sealers,
    private readonly reporter: SendReporter,
  ) {}

  /** Activates a send if the owner approved it here, and reports the outcome. A repeat only joins the first. */
  dispatch(id: string, digest: string): Promise<void> {
    const started = this.#running.get(id) ?? this.#run(id, digest).finally(() => this.#running.delete(id));
    this.#running.set(id, started);
    return started;
  }

  async #run(id: string, digest: string): Promise<void> {
    const { ledger } = this.state;
    const seal = approvedSeal(ledger.current, id, digest);
    const result = seal && (await this.#attempt(id, seal));
    await ledger.update((draft, now) => (result ? endAttempt(draft, id, result, now) : refuseDispatch(draft, id, now)));
    await this.reporter.report();
  }

  /** Checks the page against the seal, stores the attempt marker, and only then clicks. Never rejects. */
  #attempt(id: string, seal: Seal): Promise<SendResult> {
    const { ledger } = this.state;
    const { tab, agent, target, digest } = seal;
    const sealer = this.sealers[target.kind];
    let clicking: Input | undefined;

    async function activate({ input, ...access }: TabContext): Promise<SendResult> {
      const reading = await sealer.read(access, target);
      if (accountOf(reading.payload) !== accountOf(seal.payload))
        return { outcome: 'not_sent', reason: 'account_changed' };
      if ((await digestOf(ledger.concealingKey, tab, target, reading)) !== digest)
        return { outcome: 'not_sent', reason: 'draft_changed' };
      const armed = await sealer.arm(access, target, reading);
      if (!(await ledger.update((draft) => markAttempt(draft, id, digest))))
        return { outcome: 'not_sent', reason: 'not_approved' };
      clicking = input;
      return clickAndConfirm(input, armed);
    }

    return runOnTab(this.state, { tab, agent, effect: 'send', withinMs: LIMITS.callMs }, activate).catch((thrown) =>
      clicking?.hasStarted
        ? { outcome: 'unknown', reason: 'interrupted' }
        : notSentFor(failureOf(thrown, 'not_reachable').error),
    );
  }
}
