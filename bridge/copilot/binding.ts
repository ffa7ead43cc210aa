import { randomBytes, timingSafeEqual } from 'node:crypto';
import { type ActionName, type Call, refsOf } from '../../actions/catalog.ts';
import { PosternError } from '../../actions/errors.ts';
import { addressOf } from '../../actions/ids.ts';
import type { Reply } from '../../actions/reply.ts';

/** How each tool stays on one tab: by its `tab` argument, by its refs, by the agent's name, or not at all. */
const SCOPE: Record<ActionName, 'tab' | 'refs' | 'agent' | 'refused'> = {
  open: 'refused',
  close: 'refused',
  shares: 'refused',
  tabs: 'agent',
  artifacts: 'agent',
  send: 'agent',
  receipts: 'agent',
  fill: 'refs',
  upload: 'refs',
  activate: 'refs',
  press: 'refs',
  drag: 'refs',
  navigate: 'tab',
  handoff: 'tab',
  snapshot: 'tab',
  read: 'tab',
  screenshot: 'tab',
  wait: 'tab',
  scroll: 'tab',
  dialog: 'tab',
  draft: 'tab',
  seal: 'tab',
};

/** The time between the owner's message and the end of the reply. A copilot can act at no other. */
export interface Turn {
  readonly tab: string;
  readonly signal: AbortSignal;
}

function pinned(call: Call, tab: string): Call {
  const next = 'Work in this tab, or ask the owner to open a copilot in the other one.';
  if (SCOPE[call.action] === 'refused') {
    throw new PosternError('denied', `A tab copilot is bound to one tab and cannot use \`${call.action}\`.`, { next });
  }
  const { tab: asked = tab } = call.args as { tab?: string };
  if (asked !== tab || refsOf(call).some((ref) => addressOf(ref)?.tab !== tab)) {
    throw new PosternError('tab_not_found', `This copilot is bound to ${tab} and can reach no other tab.`, { next });
  }
  return SCOPE[call.action] === 'tab' ? ({ ...call, args: { ...call.args, tab } } as Call) : call;
}

/** Ties every MCP server that shows `token` to one agent name, one tab, and the turn that is running. */
export class Binding {
  readonly token = randomBytes(32).toString('base64url');
  readonly agent: string;
  turn: Turn | undefined;
  /** Whether the agent has started its Postern MCP server. */
  isTakenUp = false;

  constructor(agent: string) {
    this.agent = agent;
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
    const reply = await run(pinned(call, turn.tab), AbortSignal.any([signal, turn.signal]));
    if (call.action !== 'tabs') return reply;
    // A click can open more tabs under the same name.
    const tabs = (reply.head.tabs as { tab: string }[]).filter(({ tab }) => tab === turn.tab);
    return { head: { ...reply.head, tabs } };
  }
}
