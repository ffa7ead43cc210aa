// A clerk whose owner answers every card, and counts them.
import { setTimeout as sleep } from 'node:timers/promises';
import type { ToolResult } from '../support/agent.ts';
import type { Clerk } from './clerk.ts';

const MARK = 'It only looks things up';
const LOOK_MS = 80;
const MOST_TRIES = 4;

export class Prompted {
  /** The text of each card so far. */
  readonly cards: string[] = [];

  /** The owner marks what a card shows if it is `harmless`, and otherwise allows it once. */
  constructor(
    readonly clerk: Clerk,
    private readonly harmless: RegExp,
  ) {}

  /** `args` finds the element afresh for each try. `mend` brings back what a stopped try has changed on the page. */
  async call(tool: string, args: () => Promise<object>, mend?: () => Promise<unknown>): Promise<ToolResult> {
    for (let tries = 1; ; tries++) {
      const calling = this.clerk.sender.agent.call(tool, await args());
      const answered = this.cards.length;
      let result: ToolResult | undefined;
      while (!result) {
        result = await Promise.race([calling, sleep(LOOK_MS, undefined)]);
        if (result?.stopped && this.cards.length === answered) await this.clerk.sender.approvals.shows('Tried to send');
        await this.#answer();
      }
      if (!result.error) return result;
      if (result.error !== 'approval_pending' || tries === MOST_TRIES)
        throw new Error(`${tool} failed: ${result.text}\n${this.cards.join('\n--\n')}`);
      await mend?.();
    }
  }

  click(line: RegExp, nth = 0, mend?: () => Promise<unknown>): Promise<ToolResult> {
    return this.call('activate', async () => ({ ref: await this.clerk.ref(line, nth) }), mend);
  }

  fill(line: RegExp, entry: object, mend?: () => Promise<unknown>): Promise<ToolResult> {
    return this.call('fill', async () => ({ fields: [{ ref: await this.clerk.ref(line), ...entry }] }), mend);
  }

  /** Returns how many prompts the job took. */
  async count(job: () => Promise<unknown>): Promise<number> {
    const before = this.cards.length;
    await job();
    return this.cards.length - before;
  }

  /** Marks what the popup lists, as far as it is harmless. */
  async markListed(url: string): Promise<void> {
    await this.clerk.sender.setup.owner.onSite(url, async (ui) => {
      await ui.offers('Mode');
      const isHarmless = (label: string): boolean => this.harmless.test(label);
      const listed = (): Promise<string[]> =>
        ui.page.eval('() => [...document.querySelectorAll(".look-up span[id]")].map((each) => each.textContent)');
      for (let left = await listed(); left.some(isHarmless); left = await listed()) {
        await ui.click(MARK, left.findIndex(isHarmless));
        while ((await listed()).length === left.length) await sleep(LOOK_MS);
      }
    });
  }

  async #answer(): Promise<void> {
    const { approvals } = this.clerk.sender;
    if ((await approvals.count('Allow once')) === 0) return;
    const card = await approvals.waitingText();
    this.cards.push(card);
    const labels = await approvals.page.eval<string[]>(
      '() => [...document.querySelectorAll("article:not(.gone) .look-up span[id]")].map((each) => each.textContent)',
    );
    if (labels.length > 0 && labels.every((label) => this.harmless.test(label)))
      await approvals.answer(MARK, labels.length);
    else await approvals.answer('Allow once');
  }
}
