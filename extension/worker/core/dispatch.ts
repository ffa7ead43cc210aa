// From the owner's approval to the one click. The bridge asks for a dispatch, but only the ledger can permit it.
import { failureOf } from '../../../actions/errors.ts';
import type { Seal } from '../../../actions/ledger.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { Payload } from '../../../actions/payload.ts';
import { type NotSentReason, notSentFor } from '../../../actions/reasons.ts';
import { approvedSeal, endAttempt, markAttempt, refuseDispatch } from '../../../authz/send.ts';
import type { State } from '../state/state.ts';
import type { TabContext } from './context.ts';
import type { Input } from './input.ts';
import { runOnTab } from './operation.ts';
import { digestOf, type Sealers } from './sealer.ts';
import type { SendReporter } from './send-reporter.ts';
import { type Attempt, SendWatch } from './send-watch.ts';

function accountOf(payload: Payload): string | undefined {
  return payload.type === 'SendExternal' ? payload.account : undefined;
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
    const { result, later } = seal ? await this.#attempt(id, seal) : ({} as Partial<Attempt>);
    await ledger.update((draft, now) => (result ? endAttempt(draft, id, result, now) : refuseDispatch(draft, id, now)));
    void later?.then((last) => ledger.update((draft, now) => endAttempt(draft, id, last, now)));
    await this.reporter.report();
  }

  /** Checks the page against the seal, stores the attempt marker, and only then clicks. Never rejects. */
  #attempt(id: string, seal: Seal): Promise<Attempt> {
    const { state } = this;
    const { ledger } = state;
    const { tab, agent, target, digest } = seal;
    const sealer = this.sealers[target.kind];
    const notSent = (reason: NotSentReason): Attempt => ({ result: { outcome: 'not_sent', reason } });
    let watch: SendWatch | undefined;
    let clicking: Input | undefined;

    async function activate({ input, ...access }: TabContext): Promise<Attempt> {
      const reading = await sealer.read(access, target);
      if (accountOf(reading.payload) !== accountOf(seal.payload)) return notSent('account_changed');
      if ((await digestOf(ledger.concealingKey, tab, target, reading)) !== digest) return notSent('draft_changed');
      const armed = await sealer.arm(access, target, reading);
      watch = new SendWatch(state, access, armed, seal.payload);
      await watch.start();
      if (!(await ledger.update((draft) => markAttempt(draft, id, digest)))) return notSent('not_approved');
      clicking = input;
      const { frame, actionPoint } = armed;
      const click = await (target.key
        ? input.press(frame, actionPoint, target.key)
        : input.gesture(frame, actionPoint));
      return watch.resultOf(click, access.deadline);
    }

    return runOnTab(state, { tab, agent, effect: 'send', withinMs: LIMITS.callMs }, activate)
      .catch(
        (thrown): Attempt => ({
          result: clicking?.hasStarted
            ? { outcome: 'unknown', reason: 'interrupted' }
            : notSentFor(failureOf(thrown, 'not_reachable').error),
        }),
      )
      .finally(() => watch?.isClicked || watch?.close());
  }
}
