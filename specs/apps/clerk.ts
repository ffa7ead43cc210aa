// An agent at work in one app, with an owner who approves what it seals.
import { refOn, type ToolResult } from '../support/agent.ts';
import { until } from '../support/index.ts';
import { Sender } from '../support/sender.ts';
import type { App } from './servers/app.ts';

export class Clerk {
  static async start(app: App, mode: 'Ask' | 'Guard' | 'Act' = 'Act'): Promise<Clerk> {
    const sender = await Sender.start();
    await app.signIn(sender.setup.browser);
    await sender.setup.owner.allow(app.home, mode);
    return new Clerk(sender, app);
  }

  private constructor(
    readonly sender: Sender,
    private readonly app: App,
  ) {}

  /** The owner first settles what an earlier test left in doubt. */
  async open(path: string): Promise<ToolResult> {
    await this.sender.settleAll();
    return this.sender.openAlone(this.app.origin + path);
  }

  /** The ref on the `nth` line of the page that matches, once there is one. */
  async ref(line: RegExp, nth = 0): Promise<string> {
    let text = '';
    const look = async (): Promise<string> => {
      ({ text } = await this.sender.agent.must('snapshot', { max_bytes: 200_000 }));
      return refOn({ text }, line, nth);
    };
    return until(() => look().catch(() => undefined), `${line}`).catch(() => refOn({ text }, line, nth));
  }

  async click(line: RegExp, nth = 0, gesture = 'click'): Promise<ToolResult> {
    return this.sender.agent.must('activate', { ref: await this.ref(line, nth), gesture });
  }

  async fill(line: RegExp, value: string, nth = 0): Promise<ToolResult> {
    return this.sender.agent.must('fill', { fields: [{ ref: await this.ref(line, nth), value }] });
  }

  async submit(line: RegExp, expect: string, nth = 0): Promise<ToolResult> {
    return this.sender.send({ ref: await this.ref(line, nth), expect });
  }
}
