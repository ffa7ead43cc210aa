import type { Args } from '../../../actions/catalog.ts';
import { PosternError } from '../../../actions/errors.ts';
import type { Reply, ReplyTo } from '../../../actions/reply.ts';
import { permit } from '../consent/authority.ts';
import { siteAt } from '../consent/policy.ts';
import { dropRequest, type Request, raise, waitForOwner } from '../consent/requests.ts';
import { letGo } from '../debugger/session.ts';
import { snapshotReply } from '../seeing/snapshot.ts';
import { type Caller, onTab } from './on-tab.ts';
import { refuseWhileSendWaits } from './page-actions.ts';
import { claimTab, lookAt, wentDark } from './tab-access.ts';
import { withWhereabouts } from './whereabouts.ts';

async function answerTo(request: Request, deadline: number, { agent, signal }: Caller): Promise<void> {
  await waitForOwner(request, { deadline, signal });
  dropRequest(request);
  permit({ effect: 'none', agent, origin: '' });
  if (!request.answer) throw new PosternError('denied', 'The request was withdrawn before the owner answered.');
}

/** Works on a tab that has gone dark too, since that is where a sign-on redirect leaves it. */
export async function handoff(tab: string, caller: Caller, { reason }: Args<'handoff'>): Promise<Reply> {
  const { agent } = caller;
  const deadline = Date.now() + caller.withinMs;
  const held = claimTab(tab, agent);
  await lookAt(held);
  refuseWhileSendWaits(tab);
  // The owner gets their password manager and file choosers back.
  await letGo(held.chromeId);
  const request = raise(JSON.stringify([agent, tab, 'handoff']), {
    kind: 'handoff',
    agent,
    tab,
    origin: held.origin,
    reason,
  });
  await answerTo(request, deadline, caller);

  await lookAt(held);
  if (!siteAt(held.origin)) throw wentDark(tab, held.origin);
  return onTab({ ...caller, tab, effect: 'observe', withinMs: deadline - Date.now() }, (context) =>
    withWhereabouts(context, () => snapshotReply(context)),
  );
}

/** The bridge fills in `artifacts`, which it keeps. */
export async function pickFiles(caller: Caller, { request: wanted }: Args<'artifacts'>): Promise<ReplyTo<'artifacts'>> {
  const { agent } = caller;
  const reason = typeof wanted === 'string' ? wanted : '';
  const request = raise(JSON.stringify([agent, 'artifacts', reason]), { kind: 'file', agent, reason });
  await answerTo(request, Date.now() + caller.withinMs, caller);
  return { head: { artifacts: [], picked: request.picked } };
}
