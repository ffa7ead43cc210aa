import { randomBytes, timingSafeEqual } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import type { Call } from '../../actions/catalog.ts';
import { PosternError } from '../../actions/errors.ts';
import type { Reply } from '../../actions/reply.ts';
import { confineToTab } from '../../authz/copilot.ts';

/** The time between the owner's message and the end of the reply. A copilot can act at no other. */
export interface Turn {
  readonly tab: string;
  readonly signal: AbortSignal;
}

/** Ties every MCP server that shows `token` to one agent name, one tab, and the turn that is running. */
export class Binding {
  readonly token = randomBytes(32).toString('base64url');
  turn: Turn | undefined;
  /** Whether the agent has started its Postern MCP server. */
  isTakenUp = false;
  readonly #events = new EventEmitter();

  constructor(readonly agent: string) {}

  takeUp(): void {
    this.isTakenUp = true;
    this.#events.emit('taken');
  }

  /** Resolves once it is taken up, or when `signal` aborts. */
  async whenTakenUp(signal: AbortSignal): Promise<void> {
    if (!this.isTakenUp) await once(this.#events, 'taken', { signal }).catch(() => {});
  }

  isShownBy(token: string): boolean {
    const [shown, own] = [Buffer.from(token), Buffer.from(this.token)];
    return shown.length === own.length && timingSafeEqual(shown, own);
  }

  async call(
    call: Call,
    signal: AbortSignal,
    run: (call: Call, signal: AbortSignal) => Promise<Reply>,
  ): Promise<Reply> {
    const { turn } = this;
    if (!turn || turn.signal.aborted) {
      throw new PosternError('denied', 'This run has ended, so the copilot can no longer act.', {
        next: "Stop, and wait for the owner's next message.",
      });
    }
    const reply = await run(confineToTab(call, turn.tab), AbortSignal.any([signal, turn.signal]));
    if (call.action !== 'tabs') return reply;
    // A click can open more tabs under the same name.
    const tabs = (reply.head.tabs as { tab: string }[]).filter(({ tab }) => tab === turn.tab);
    return { head: { ...reply.head, tabs } };
  }
}
