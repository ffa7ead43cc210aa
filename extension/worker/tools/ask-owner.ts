// The `handoff` and `artifacts` tools, which only the owner can answer.

import type { Args } from '../../../actions/catalog.ts';
import { PosternError } from '../../../actions/errors.ts';
import type { Reply, ReplyTo } from '../../../actions/reply.ts';
import { originNotAllowed } from '../../../authz/tabs.ts';
import { type Caller, runOnTab } from '../core/operation.ts';
import { withLocation } from '../core/redact-reply.ts';
import { claimTab, refreshTab } from '../core/tab-access.ts';
import type { OwnerRequest } from '../state/requests.ts';
import type { State } from '../state/state.ts';
import { snapshotReply } from './observe/snapshot.ts';
import { refuseWhileSendWaits } from './page-tools.ts';

async function answerTo(
  { requests, policy }: State,
  request: OwnerRequest,
  deadline: number,
  { agent, signal }: Required<Caller>,
): Promise<void> {
  await requests.waitForOwner(request, { deadline, signal });
  requests.drop(request);
  policy.permit({ effect: 'none', agent, origin: '' });
  if (!request.answer) throw new PosternError('denied', 'The request was withdrawn before the owner answered.');
}

/** Works on a tab that has left the allowed sites too, since that is where a sign-on redirect leaves it. */
export async function handoff(
  state: State,
  tab: string,
  caller: Required<Caller>,
  { reason }: Args<'handoff'>,
): Promise<Reply> {
  const { agent } = caller;
  const deadline = performance.now() + caller.withinMs;
  const held = claimTab(state, tab, agent);
  await refreshTab(state, held);
  refuseWhileSendWaits(state, agent, tab);
  // The owner gets their password manager and file choosers back. A guard lets go at their first input, and no sooner.
  if (!state.guards.of(held.chromeId)) await state.browser.tab(held.chromeId).debugger.release();
  const card = { kind: 'handoff', agent, tab, origin: held.origin, reason } as const;
  const request = state.requests.raise(JSON.stringify([agent, tab, 'handoff']), card);
  await answerTo(state, request, deadline, caller);

  await refreshTab(state, held);
  if (!state.policy.siteAt(held.origin)) throw originNotAllowed(tab, held.origin);
  return runOnTab(state, { ...caller, tab, effect: 'observe', withinMs: deadline - performance.now() }, (context) =>
    withLocation(state, context, () => snapshotReply(context)),
  );
}

/** The bridge fills in `artifacts`, which it keeps. */
export async function pickFiles(
  state: State,
  caller: Required<Caller>,
  { request: wanted }: Args<'artifacts'>,
): Promise<ReplyTo<'artifacts'>> {
  const { agent } = caller;
  const reason = typeof wanted === 'string' ? wanted : '';
  const request = state.requests.raise(JSON.stringify([agent, 'artifacts', reason]), { kind: 'file', agent, reason });
  await answerTo(state, request, performance.now() + caller.withinMs, caller);
  return { head: { artifacts: [], picked: request.picked } };
}
