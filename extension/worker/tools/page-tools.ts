// The tools that work on a tab's page, and what each goes through first and last.
import { ACTIONS, type ActionName, type Args, type Call } from '../../../actions/catalog.ts';
import type { Reply, ReplyTo } from '../../../actions/reply.ts';
import { hasWaitingSend } from '../../../authz/around-sends.ts';
import { parseDestination } from '../../../authz/origins.ts';
import { abandon } from '../../../authz/send.ts';
import type { TabContext } from '../core/context.ts';
import { runOnTab, type TabWork } from '../core/operation.ts';
import { withLocation } from '../core/redact-reply.ts';
import { guardingRedirects } from '../core/redirect-guard.ts';
import { withDraft } from '../send/one-tab.ts';
import { seal } from '../send/seal.ts';
import type { State } from '../state/state.ts';
import { answerDialog } from './act/dialog.ts';
import { download } from './act/download.ts';
import { drag } from './act/drag.ts';
import { fill } from './act/fill.ts';
import { fillThen, sequelOf } from './act/fill-then.ts';
import { activate, press } from './act/gestures.ts';
import { scroll } from './act/scroll.ts';
import { upload } from './act/upload.ts';
import { draftThenSeal } from './draft/then-seal.ts';
import { navigate } from './navigate/navigate.ts';
import { screenshot } from './observe/screenshot.ts';
import { read, snapshot } from './observe/snapshot.ts';
import { wait } from './observe/wait.ts';

const HANDLERS = {
  snapshot,
  read,
  screenshot,
  wait,
  navigate,
  scroll,
  fill,
  upload,
  activate,
  press,
  drag,
  dialog: answerDialog,
} satisfies {
  [Name in ActionName]?: (context: TabContext, args: Args<Name>) => Promise<ReplyTo<Name>>;
};

type PageCall = Extract<Call, { action: keyof typeof HANDLERS | 'draft' | 'seal' | 'download' }>;
type Handler = (context: TabContext, args: PageCall['args']) => Promise<Reply>;

/** The origin of an address that an agent wants to load. If it is not allowed, the owner gets a request for it. */
export function destinationOf({ bridge, siteRequests }: State, agent: string, address: string): string {
  const { origin } = parseDestination(address, bridge.origins);
  siteRequests.add(agent, origin);
  return origin;
}

export function refuseWhileSendWaits({ policy, ledger }: State, agent: string, tab: string): void {
  policy.permit({ effect: 'none', agent, origin: '', sendWaiting: hasWaitingSend(ledger.current, tab) });
}

function routeOf(state: State, agent: string, call: PageCall): Partial<TabWork> {
  if (call.action !== 'navigate') return {};
  const { url, go } = call.args;
  if (url === undefined) return { loads: true, throughHistory: go !== 'reload' };
  return { loads: true, destination: destinationOf(state, agent, url) };
}

export function runOnPage(state: State, work: Omit<TabWork, 'effect'>, call: PageCall): Promise<Reply> {
  const { agent, tab } = work;
  const { effect } = ACTIONS[call.action];
  const route = routeOf(state, agent, call);
  const handle = (context: TabContext): Promise<Reply> => {
    if (call.action === 'draft') return draftThenSeal(state, context, call.args);
    if (call.action === 'seal') return seal(state, context, call.args);
    if (call.action === 'download') return download(state, context, call.args);
    return (HANDLERS[call.action] as Handler)(context, call.args);
  };
  return runOnTab(state, { ...work, ...route, effect, call }, async (context) => {
    // A new draft or seal withdraws the send that waits in its tab.
    if (effect === 'prepare')
      await state.ledger.update((ledger, now) => abandon(ledger, (send) => send.tab === tab, 'withdrawn', now));
    refuseWhileSendWaits(state, agent, tab);
    if (call.action === 'navigate') state.tabs.update(context.tab, { isForOneSend: undefined });
    if (call.action === 'fill')
      state.changes.noteTyped(
        tab,
        call.args.fields.map(({ value }) => value),
      );
    const mayChangeDraft = effect === 'change' || effect === 'prepare';
    const run = (step: () => Promise<Reply>): Promise<Reply> =>
      withLocation(state, context, mayChangeDraft ? () => withDraft(state, context, step) : step, effect === 'change');
    const sequel = call.action === 'fill' && sequelOf(call.args);
    if (call.action === 'fill' && sequel) return fillThen(context, call.args, sequel, run);
    const answer = (): Promise<Reply> => run(() => handle(context));
    return route.destination ? guardingRedirects(state, context, route.destination, answer) : answer();
  });
}
