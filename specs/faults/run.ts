import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { until } from '../../cli/browser/until.ts';
import type { ToolResult } from '../support/agent.ts';
import { APPROVE } from '../support/owner.ts';
import type { SendRequest } from '../support/sender.ts';
import { storedSend } from './ledger.ts';
import {
  ADDED,
  COMPANION_TO,
  editFirstTab,
  type Fault,
  inject,
  LETTER,
  prepare,
  type Rig,
  untilConnected,
} from './rig.ts';

const TAKE_EDIT = 'Use my changes';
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
  /**
   * `edited`: the owner changes the mail first, and at `waiting` the fault strikes as Postern reads it again.
   * `batched`: they approve it together with another. Only for the phases that do not wait on the server.
   */
  variant?: 'edited' | 'batched';
}

export interface Story extends Plan {
  subject: string;
  approvals: number;
  /** For each key that became a send, the last word on it, first key first. */
  receipts: { outcome: string; reason?: string; edited?: true }[];
  /** The last word on the other mail of a batch. */
  companion?: string;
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
  #companion?: SendRequest;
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
    if (this.#plan.variant === 'batched') {
      this.#companion = await prepare(this.#rig, `${this.#subject} too`, `companion-${seed}`, 'companion');
      await this.#send(this.#companion, 0);
    }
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

    const own = [...this.#heard].filter(([request]) => request !== this.#companion);
    const receipts = own.map(([, { outcome, reason, edited }]) => ({ outcome, reason, edited }));
    const companion = this.#companion && this.#heard.get(this.#companion)?.outcome;
    await this.#settleUnknown();
    this.#rig.server.answerNext({});
    // These leave a page that is out of date, or one with an error or the owner's words in its draft.
    if (fault === 'second tab' || fault === 'error' || this.#plan.variant === 'edited') await this.#closeTabs();
    const [subject, approvals, wavered] = [this.#subject, this.#approvals, this.#wavered];
    return { ...this.#plan, subject, approvals, receipts, companion, wavered };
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
    const { phase, seed, variant } = this.#plan;
    const stored = (): ReturnType<typeof storedSend> =>
      storedSend(approvals.page, request.snapshot_id, { isEdited: variant === 'edited' });
    const stage = (name: string): Promise<unknown> =>
      until(async () => (await stored()).stage === name, `the send to be ${name}`);
    if (variant === 'edited') {
      await editFirstTab(this.#rig);
      await until(() => approvals.clickIfShown(TAKE_EDIT), 'the edit to be noticed');
      if (phase === 'waiting') await sleep(60 * chance(seed, 'moment'));
      // The card stays busy until the bridge has taken the edit, which a held link would prevent.
      else await approvals.shows('Your changes').then(() => approvals.offers(APPROVE));
    }
    if (phase === 'waiting') return;
    if (phase === 'approved') relay.hold('toBridge');
    if (phase === 'dispatched') relay.hold('toBrowser');
    if (phase === 'marked') server.hold('press');
    if (phase === 'clicked' || phase === 'acknowledged') server.hold('delivery');
    if (server.count(this.#subject) > 0) throw new Error('The mail went out before the owner approved it.');
    if (variant === 'batched') await approvals.approveSelected(2);
    else await until(() => approvals.clickIfShown(APPROVE), 'the approval card');
    this.#approvals++;

    if (phase === 'anytime') await sleep(400 * chance(seed, 'moment') ** 2);
    if (phase === 'approved') await stage('approved');
    if (phase === 'dispatched') {
      const reason = async (): Promise<string> => (await agent.call('send', { ...request, wait_ms: 0 })).reason;
      await until(async () => (await reason()) === 'awaiting_acknowledgement', 'the dispatch');
    }
    if (phase === 'marked') {
      await until(() => server.isWaitingAt('press'), 'the press');
      if (!(await stored()).marker) throw new Error('Input came before the marker.');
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
    if (shown.includes(TAKE_EDIT)) await approvals.clickIfShown(TAKE_EDIT);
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
    for (const [request, { outcome }] of this.#heard) {
      if (outcome !== 'unknown') continue;
      const subject = request === this.#companion ? `${this.#subject} too` : this.#subject;
      const verdict = server.count(subject) > 0 ? 'It was sent' : 'It was not sent';
      const cards = await until(() => approvals.count(verdict), `"${verdict}"`);
      await approvals.click(verdict);
      await approvals.untilTaken(verdict, cards, true);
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
  // The agent's retries have its own words, and only the first key can carry the owner's.
  const isOwners = story.variant === 'edited' && story.receipts[0]?.outcome !== 'not_sent';
  const approved = { ...LETTER, body: LETTER.body + (isOwners ? ADDED : ''), subject: story.subject, files: 0 };
  const others = server.kept(`${story.subject} too`);
  const mayBe = { sent: [1], not_sent: [0], unknown: [0, 1] }[story.companion ?? 'not_sent'];
  const broken = {
    duplicate: delivered > 1,
    'sent without approval': delivered > story.approvals + Number(story.fault === 'by hand'),
    'not as approved': server.kept(story.subject).some((mail) => !isDeepStrictEqual(mail, approved)),
    'edit not told': isOwners && story.receipts[0]?.outcome === 'sent' && !story.receipts[0].edited,
    'companion not as receipted': !mayBe?.includes(others.length) || others.some(({ to }) => to !== COMPANION_TO),
    'false sent': count('sent') > delivered,
    'false not_sent': delivered > count('sent') + count('unknown'),
    'final outcome changed': story.wavered,
    'unknown though the extension could watch': isKnowable && count('unknown') > 0,
  };
  return Object.entries(broken).flatMap(([promise, isBroken]) => (isBroken ? [promise] : []));
}
