// The agent's side of a send: it seals, asks, and waits for the owner's answer.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { until } from '../../cli/browser/until.ts';
import { type StandIns, startStandIns } from '../sites/stand-ins.ts';
import type { TestAgent, ToolResult } from './agent.ts';
import type { BrowserOptions } from './browser.ts';
import { defer } from './cleanup.ts';
import { APPROVE, ApprovalsPage } from './owner.ts';
import { type Setup, startPaired } from './postern.ts';

const LOOK_MS = 80;

export interface SendRequest {
  idempotency_key: string;
  snapshot_id: string;
  digest: string;
}

export interface Sealed {
  request: SendRequest;
  // biome-ignore lint/suspicious/noExplicitAny: tests read whatever keys the payload has.
  payload: Record<string, any>;
}

export function requestFor({ snapshot_id, digest }: ToolResult): SendRequest {
  return { idempotency_key: `key-${snapshot_id}`, snapshot_id, digest };
}

/** Asks for a seal to be sent and approves it, without waiting for the outcome. `seen` is what the owner read. */
export async function approve(
  { agent, owner }: Pick<Setup, 'agent' | 'owner'>,
  seal: ToolResult,
): Promise<{ request: SendRequest; seen: string }> {
  const request = requestFor(seal);
  await agent.must('send', { ...request, wait_ms: 0 });
  return { request, seen: await owner.answer(APPROVE) };
}

export async function approveAndWait(setup: Setup, seal: ToolResult): Promise<ToolResult> {
  return setup.agent.must('send', (await approve(setup, seal)).request);
}

/** An agent that may send, with the approvals page left open beside it, for tests of many sends. */
export class Sender {
  readonly agent: TestAgent;

  static async start(options?: BrowserOptions): Promise<Sender> {
    const setup = await startPaired(options);
    await setup.owner.set('Allow sending', true);
    return new Sender(setup, await ApprovalsPage.open(setup.browser));
  }

  private constructor(
    readonly setup: Setup,
    readonly approvals: ApprovalsPage,
  ) {
    this.agent = setup.agent;
  }

  /** Closes the agent's tabs, and with them their requests. */
  async clear(): Promise<void> {
    for (const { tab } of (await this.agent.must('tabs')).tabs) await this.agent.call('close', { tab });
  }

  /** Leaves the next test no card. */
  async settleAll(): Promise<void> {
    await this.approvals.page.send('Page.bringToFront');
    await until(async () => {
      for (const label of ['Deny', 'It was sent']) await this.approvals.clickIfShown(label);
      return (await this.agent.must('receipts')).receipts.every(({ settled_at }) => settled_at);
    }, 'every send to be settled');
  }

  async openAlone(url: string): Promise<ToolResult> {
    await this.clear();
    return this.agent.must('open', { url });
  }

  /** Seals the draft and puts it before the owner. */
  async submit(args: object = {}): Promise<Sealed> {
    const { snapshot_id, digest, payload } = await this.agent.must('seal', args);
    const request = { idempotency_key: randomUUID(), snapshot_id, digest };
    const { outcome } = await this.agent.must('send', { ...request, wait_ms: 0 });
    if (outcome !== 'pending') throw new Error(`The send is ${outcome} before any approval.`);
    return { request, payload };
  }

  async approve(...waiting: Sealed[]): Promise<ToolResult[]> {
    await this.approvals.answer(APPROVE, waiting.length);
    return Promise.all(waiting.map(({ request }) => this.agent.must('send', request)));
  }

  /** Seals, approves and sends. Returns the receipt with the payload. */
  async send(args: object = {}): Promise<ToolResult> {
    const sealed = await this.submit(args);
    const [receipt] = await this.approve(sealed);
    return { ...(receipt as ToolResult), payload: sealed.payload };
  }

  /** Calls a tool, and gives up with `approval_pending` once the owner is asked, or `abandoned` after `patienceMs`. */
  async attempt(tool: string, args: object, patienceMs = Number.POSITIVE_INFINITY): Promise<ToolResult> {
    const requests = (): Promise<number> => this.approvals.count('Deny', 'Done');
    const before = await requests();
    const deadline = Date.now() + patienceMs;
    const giveUp = new AbortController();
    const call = this.agent.call(tool, args, { signal: giveUp.signal });
    for (;;) {
      const result = await Promise.race([call, sleep(LOOK_MS)]);
      if (result) return result;
      const isAsked = (await requests()) > before;
      if (!isAsked && Date.now() < deadline) continue;
      giveUp.abort();
      return { error: isAsked ? 'approval_pending' : 'abandoned', text: '' };
    }
  }

  /** A click, a double click, Enter and Space on a control all end in this error. */
  async expectRefused(ref: string, error: string): Promise<void> {
    const ways = [
      ['activate', { gesture: 'click' }],
      ['activate', { gesture: 'double' }],
      ['press', { key: 'Enter' }],
      ['press', { key: 'Space' }],
    ] as const;
    for (const [tool, args] of ways) {
      expect({ ...args, error: (await this.attempt(tool, { ref, ...args })).error }).toEqual({ ...args, error });
    }
  }
}

/** A sender whose browser reaches the Gmail and Slack stand-ins at the real origins. */
export async function startSenderWithStandIns(): Promise<Pick<StandIns, 'gmail' | 'slack'> & { sender: Sender }> {
  const { gmail, slack, launch, stop } = await startStandIns();
  defer(stop);
  return { gmail, slack, sender: await Sender.start(launch) };
}
