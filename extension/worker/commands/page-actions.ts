import { ACTIONS, type Call } from '../../../actions/catalog.ts';
import { PosternError } from '../../../actions/errors.ts';
import type { Reply } from '../../../actions/reply.ts';
import { parseDestination } from '../../../authz/origins.ts';
import { actingHandlers } from '../acting/handlers.ts';
import { bridgeOrigins } from '../bridge-origins.ts';
import { siteAt } from '../consent/policy.ts';
import { requestSite } from '../consent/site-requests.ts';
import type { TabContext } from '../context.ts';
import { seeingHandlers } from '../seeing/handlers.ts';
import { hasWaitingSend, sealHandlers, withdrawSend } from '../sends/sends.ts';
import { draftHandlers } from '../sites/handlers.ts';
import { onTab, type TabWork } from './on-tab.ts';
import { withWhereabouts } from './whereabouts.ts';

const HANDLERS = { ...seeingHandlers, ...actingHandlers, ...draftHandlers, ...sealHandlers };

type PageCall = Extract<Call, { action: keyof typeof HANDLERS }>;

/** The origin of an address that an agent wants to load. If it is not allowed, the owner gets a request for it. */
export function destinationOf(agent: string, address: string): string {
  const { origin } = parseDestination(address, bridgeOrigins());
  if (!siteAt(origin)) requestSite(agent, origin);
  return origin;
}

export function refuseWhileSendWaits(tab: string): void {
  if (!hasWaitingSend(tab)) return;
  throw new PosternError('approval_pending', 'A send in this tab is waiting for the owner.', {
    next: 'Wait for it with `send`, work in another tab, or withdraw it with a new `draft` or `seal`.',
  });
}

function routeOf(agent: string, call: PageCall): Pick<TabWork, 'destination' | 'throughHistory'> {
  if (call.action !== 'navigate') return {};
  const { url, go } = call.args;
  return url === undefined ? { throughHistory: go !== 'reload' } : { destination: destinationOf(agent, url) };
}

export function runOnPage(work: Omit<TabWork, 'effect'>, call: PageCall): Promise<Reply> {
  const { effect } = ACTIONS[call.action];
  const handle = HANDLERS[call.action] as (context: TabContext, args: PageCall['args']) => Promise<Reply>;
  const callKey = (): string => JSON.stringify([work.agent, work.tab, call]);
  return onTab(
    { ...work, ...routeOf(work.agent, call), effect, callKey, loads: call.action === 'navigate' },
    async (context) => {
      if (effect === 'prepare') await withdrawSend(work.tab);
      refuseWhileSendWaits(work.tab);
      return withWhereabouts(context, () => handle(context, call.args), effect === 'change');
    },
  );
}
