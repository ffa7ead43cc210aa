import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { until } from '../../cli/browser/until.ts';
import type { ToolResult } from '../support/agent.ts';
import { APPROVE } from '../support/owner.ts';
import type { SendRequest } from '../support/sender.ts';
import { storedSend } from './ledger.ts';
import { type Fault, inject, LETTER, prepare, type Rig, untilConnected } from './rig.ts';

const PATIENCE_MS = 90_000;

/** Where the send stands when the fault strikes. `anytime` is a seeded moment soon after the owner's click. */
export const PHASES = ['waiting', 'approved', 'dispatched', 'marked', 'clicked', 'acknowledged', 'anytime'] as const;
type Phase = (typeof PHASES)[number];

export interface Plan {
  seed: number;
  phase: Phase;
  fault: Fault;
  /** The owner denies every card. Only for the phase `waiting`. */
  unwilling?: boolean;
  /** How long the server takes, for the fault `slow`. */
  slowMs?: number;
}

export interface Story extends Plan {
  subject: string;
  approvals: number;
  /** For each key that became a send, the last word on it, first key first. */
  receipts: { outcome: string; reason?: string }[];
  /** Whether any `sent` or `not_sent` that the agent heard was later taken back. */
  wavered: boolean;
}

/** A number from 0 to 1 that depends on nothing else. */
export function chance(seed: number, purpose: string): number {
  return createHash('sha256').update(`${seed} ${purpose}`).digest().readUInt32BE() / 2 ** 32;
}

/** One mail, one fault, and an agent that retries in every way it can. */
class Run {
  readonly #rig: Rig;
  readonly #plan: Plan;
  readonly #subject: string;
  readonly #heard = new Map<SendRequest, ToolResult>();
  #approvals = 0;
  #wavered = false;

  constructor(rig: Rig, plan: Plan) {
    this.#rig = rig;
    this.#plan = plan;
    this.#subject = `Run ${plan.seed}`;
  }

  async perform(): Promise<Story> {
    const { seed, fault } = this.#plan;
    const first = await prepare(this.#rig, this.#subject, `first-${seed}`);
    const asked = await this.#send(first, 0);
    if (asked.outcome !== 'pending') throw new Error(`The send did not wait for the owner: ${asked.text}`);
    // This call is in flight when the fault strikes, and may die of it.
    const inFlight = this.#send(first).catch(() => {});
    if (fault === 'error') this.#rig.server.answerNext({ error: chance(seed, 'error') < 0.5 ? 'kept' : 'unkept' });
    if (fault === 'slow') this.#rig.server.answerNext({ afterMs: this.#plan.slowMs });
    await this.#reach(first);
    await inject(this.#rig, fault, 100 + 900 * chance(seed, 'stall'));

    await this.#send(first, 0);
    if (chance(seed, 'patience') < 0.5) await this.#finish();
    await this.#send({ ...first, idempotency_key: `same-seal-${seed}` }, 0);
    await untilConnected(this.#rig);
    await this.#send(await prepare(this.#rig, this.#subject, `new-draft-${seed}`, 'second'), 0);
    await this.#finish();
    await inFlight;

    const receipts = [...this.#heard.values()].map(({ outcome, reason }) => ({ outcome, reason }));
    await this.#settleUnknown();
    this.#rig.server.answerNext({});
    // These leave a page that is out of date, or one with an error and a draft still in it.
    if (fault === 'second tab' || fault === 'error') await this.#closeTabs();
    return { ...this.#plan, subject: this.#subject, approvals: this.#approvals, receipts, wavered: this.#wavered };
  }

  async #send(request: SendRequest, wait_ms?: number): Promise<ToolResult> {
    const before = this.#heard.get(request)?.outcome;
    const result = await this.#rig.agent.call('send', { ...request, wait_ms });
    if (isFinal(before) && result.outcome !== before) this.#wavered = true;
    if (result.outcome && !isFinal(this.#heard.get(request)?.outcome)) this.#heard.set(request, result);
    return result;
  }

  async #reach(request: SendRequest): Promise<void> {
    const { relay, server, approvals, agent } = this.#rig;
    const { phase, seed } = this.#plan;
    const stage = (name: string): Promise<unknown> =>
      until(
        async () => (await storedSend(approvals.page, request.snapshot_id)).stage === name,
        `the send to be ${name}`,
      );
    if (phase === 'waiting') return;
    if (phase === 'approved') relay.hold('toBridge');
    if (phase === 'dispatched') relay.hold('toBrowser');
    if (phase === 'marked') server.hold('press');
    if (phase === 'clicked' || phase === 'acknowledged') server.hold('delivery');
    if (server.count(this.#subject) > 0) throw new Error('The mail went out before the owner approved it.');
    await until(() => approvals.clickIfShown(APPROVE), 'the approval card');
    this.#approvals++;

    if (phase === 'anytime') await sleep(400 * chance(seed, 'moment') ** 2);
    if (phase === 'approved') await stage('approved');
    if (phase === 'dispatched') {
      const reason = async (): Promise<string> => (await agent.call('send', { ...request, wait_ms: 0 })).reason;
      await until(async () => (await reason()) === 'awaiting_acknowledgement', 'the dispatch');
    }
    if (phase === 'marked') {
      await until(() => server.isWaitingAt('press'), 'the press');
      if (!(await storedSend(approvals.page, request.snapshot_id)).marker)
        throw new Error('Input came before the marker.');
    }
    if (phase === 'clicked' || phase === 'acknowledged') await until(() => server.isWaitingAt('delivery'), 'the mail');
    if (phase === 'acknowledged') {
      relay.hold('toBridge');
      server.release();
      await stage('settled');
    }
  }

  /** The owner approves whatever is shown, short of a card that says the mail has already gone. */
  async #answerCard(): Promise<void> {
    const { approvals } = this.#rig;
    const shown = await approvals.waitingText();
    if (!shown.includes(APPROVE)) return;
    if (this.#plan.unwilling || shown.includes('already sent')) await approvals.clickIfShown('Deny');
    else if (await approvals.clickIfShown(APPROVE)) this.#approvals++;
  }

  /** Goes on until no send is pending, and the browser has had its say on each. */
  async #finish(): Promise<void> {
    const isOver = async (): Promise<boolean> => {
      await this.#answerCard();
      const results = await Promise.all([...this.#heard.keys()].map((request) => this.#send(request, 150)));
      return results.every(isLastWord);
    };
    await until(isOver, 'every send to end', PATIENCE_MS).catch((error: Error) => {
      throw new Error(`${error.message} ${[...this.#heard.values()].map(({ text }) => text).join('\n')}`);
    });
  }

  async #closeTabs(): Promise<void> {
    for (const held of Object.values(this.#rig.tabs)) if (held) await this.#rig.agent.must('close', { tab: held.tab });
    this.#rig.tabs = {};
  }

  /** The owner looks at the server and says what happened, which leaves the next run no card. */
  async #settleUnknown(): Promise<void> {
    const { approvals, server, agent } = this.#rig;
    const verdict = server.count(this.#subject) > 0 ? 'It was sent' : 'It was not sent';
    for (const [request, { outcome }] of this.#heard) {
      if (outcome !== 'unknown') continue;
      await until(() => approvals.clickIfShown(verdict), `"${verdict}"`);
      await until(async () => isFinal((await agent.call('send', request)).outcome), "the owner's word to be stored");
    }
  }
}

function isFinal(outcome?: string): boolean {
  return outcome === 'sent' || outcome === 'not_sent';
}

function isLastWord({ outcome, reason }: ToolResult): boolean {
  return (
    isFinal(outcome) ||
    (outcome === 'unknown' && !['connection_lost', 'bridge_restarted', 'request_open'].includes(reason))
  );
}

export function perform(rig: Rig, plan: Plan): Promise<Story> {
  return new Run(rig, plan).perform();
}

/** The promises that a run broke, judged by what the server has kept. */
export function brokenPromises({ server }: Rig, story: Story): string[] {
  const delivered = server.count(story.subject);
  const count = (outcome: string): number => story.receipts.filter((receipt) => receipt.outcome === outcome).length;
  const isKnowable = !['worker', 'tab', 'browser', 'by hand', 'error'].includes(story.fault);
  const broken = {
    duplicate: delivered > 1,
    'sent without approval': delivered > story.approvals + Number(story.fault === 'by hand'),
    'not as approved': server
      .kept(story.subject)
      .some((mail) => !isDeepStrictEqual(mail, { ...LETTER, subject: story.subject, files: 0 })),
    'false sent': count('sent') > delivered,
    'false not_sent': delivered > count('sent') + count('unknown'),
    'final outcome changed': story.wavered,
    'unknown though the extension could watch': isKnowable && count('unknown') > 0,
  };
  return Object.entries(broken).flatMap(([promise, isBroken]) => (isBroken ? [promise] : []));
}
