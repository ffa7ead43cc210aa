// A copilot is bound to one tab.
import { type ActionName, type Call, refsOf } from '../actions/catalog.ts';
import { PosternError } from '../actions/errors.ts';
import { addressOf } from '../actions/ids.ts';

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
  download: 'tab',
  draft: 'tab',
  seal: 'tab',
};

/** The call with its tab filled in. Throws if it names another tab, or a tool that a copilot may not use. */
export function confineToTab(call: Call, tab: string): Call {
  const next = 'Work in this tab, or ask the owner to open a copilot in the other one.';
  if (SCOPE[call.action] === 'refused') {
    throw new PosternError('denied', `A tab copilot is bound to one tab and cannot use \`${call.action}\`.`, { next });
  }
  if (call.action === 'draft' && call.args.url !== undefined) {
    throw new PosternError('denied', 'A tab copilot is bound to one tab, and `url` would open another.', { next });
  }
  const { tab: asked = tab } = call.args as { tab?: string };
  if (asked !== tab || refsOf(call).some((ref) => addressOf(ref)?.tab !== tab)) {
    throw new PosternError('tab_not_found', `This copilot is bound to ${tab} and can reach no other tab.`, { next });
  }
  return SCOPE[call.action] === 'tab' ? ({ ...call, args: { ...call.args, tab } } as Call) : call;
}
