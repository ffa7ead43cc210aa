// An owner at the approvals page and an agent at the sites, for tests of drafts, seals and the gate.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { extensionUrl } from '../../cli/browser/browser.ts';
import { Controls } from '../../cli/browser/controls.ts';
import { until } from '../../cli/browser/until.ts';
import { type StandIns, startStandIns } from '../sites/stand-ins.ts';
import type { TestAgent, ToolResult } from './agent.ts';
import type { BrowserOptions } from './browser.ts';
import { defer } from './cleanup.ts';
import { type Setup, startPaired } from './postern.ts';

const APPROVE = 'Approve and send';
const LOOK_MS = 80;
const COUNT_BUTTONS = `(labels) => [...document.querySelectorAll('button')]
  .filter((button) => labels.includes(button.textContent.trim())).length`;

export interface Sealed {
  request: { idempotency_key: string; snapshot_id: string; digest: string };
  // biome-ignore lint/suspicious/noExplicitAny: tests read whatever keys the payload has.
  payload: Record<string, any>;
}

export class Desk {
  readonly agent: TestAgent;

  static async start(options?: BrowserOptions): Promise<Desk> {
    const setup = await startPaired(options);
    await setup.owner.set('Allow sending', true);
    return new Desk(setup, new Controls(await setup.browser.open(extensionUrl('approvals.html'))));
  }

  private constructor(
    readonly setup: Setup,
    readonly approvals: Controls,
  ) {
    this.agent = setup.agent;
  }

  /** Closes the agent's tabs, and with them their requests. */
  async clear(): Promise<void> {
    for (const { tab } of (await this.agent.must('tabs')).tabs) await this.agent.call('close', { tab });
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

  /** How many cards offer one of these buttons. */
  cards(...labels: string[]): Promise<number> {
    return this.approvals.page.eval(COUNT_BUTTONS, labels);
  }

  /** Presses a button on as many cards, once they are all there. */
  async answer(label: string, count = 1): Promise<void> {
    await this.approvals.page.send('Page.bringToFront');
    await until(async () => (await this.cards(label)) === count, `${count} × "${label}"`);
    for (let left = count; left > 0; left--) {
      await this.approvals.click(label);
      await until(async () => (await this.cards(label)) < left, `"${label}" to take effect`);
    }
  }

  async approve(...waiting: Sealed[]): Promise<ToolResult[]> {
    await this.answer(APPROVE, waiting.length);
    return Promise.all(waiting.map(({ request }) => this.agent.must('send', request)));
  }

  /** Seals, approves and sends. Gives the receipt with the payload. */
  async send(args: object = {}): Promise<ToolResult> {
    const sealed = await this.submit(args);
    const [receipt] = await this.approve(sealed);
    return { ...(receipt as ToolResult), payload: sealed.payload };
  }

  /** Calls a tool, and gives up with `approval_pending` once the owner is asked, or `abandoned` after `patienceMs`. */
  async attempt(tool: string, args: object, patienceMs = Number.POSITIVE_INFINITY): Promise<ToolResult> {
    const requests = (): Promise<number> => this.cards('Deny', 'Done');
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

/** A desk whose browser reaches the Gmail and Slack stand-ins at the real origins. */
export async function startDeskWithStandIns(): Promise<Pick<StandIns, 'gmail' | 'slack'> & { desk: Desk }> {
  const { gmail, slack, launch, stop } = await startStandIns();
  defer(stop);
  return { gmail, slack, desk: await Desk.start(launch) };
}

/** The ref on the `nth` line of a snapshot that matches. */
export function refOn({ text }: { text: string }, line: RegExp, nth = 0): string {
  const refs = text.split('\n').flatMap((each) => (line.test(each) && /^\s*(e[0-9a-z]+) /.exec(each)?.[1]) || []);
  const ref = refs.at(nth);
  if (!ref) throw new Error(`No ref on a line like ${line} in:\n${text}`);
  return ref;
}
