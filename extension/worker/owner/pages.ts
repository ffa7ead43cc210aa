import * as z from 'zod';
import { describeIssues } from '../../../actions/catalog.ts';
import { failureOf, PosternError } from '../../../actions/errors.ts';
import { OWNER_ORDERS } from '../../../actions/owner.ts';
import { PROFILE_ORDERS } from '../../../actions/profile-orders.ts';
import type { Exchange, Methods } from '../../../actions/wire/method.ts';
import { profileOrders } from '../profiles/orders.ts';
import { ready } from '../ready.ts';
import { viewChanged } from './changed.ts';
import { currentView } from './current-view.ts';
import { ownerOrders } from './orders.ts';
import { isOwnPage, type OrderReply, VIEW_PORT } from './protocol.ts';

const ORDERS: Methods = { ...OWNER_ORDERS, ...PROFILE_ORDERS };
const orderSchema = z.strictObject({ order: z.enum(Object.keys(ORDERS)), params: z.unknown() });

const viewers = new Set<chrome.runtime.Port>();
let drawing = false;
let stale = false;

async function obey({ order, params }: z.infer<typeof orderSchema>): Promise<OrderReply> {
  try {
    await ready;
    const parsed = ORDERS[order]?.params.safeParse(params);
    if (parsed?.error) throw new PosternError('invalid_request', describeIssues(parsed.error));
    const handlers = { ...ownerOrders, ...profileOrders };
    const handle = handlers[order as keyof typeof handlers] as (params: unknown, exchange: Exchange) => unknown;
    const result = await handle(parsed?.data, { signal: new AbortController().signal, progress: () => undefined });
    return { result };
  } catch (thrown) {
    return { failure: failureOf(thrown, 'invalid_request') };
  }
}

/** One view is built at a time, so that an older one never arrives after a newer. */
async function redraw(): Promise<void> {
  stale = true;
  if (drawing) return;
  drawing = true;
  try {
    await ready;
    while (stale && viewers.size > 0) {
      stale = false;
      const view = await currentView();
      for (const viewer of viewers) viewer.postMessage(view);
    }
  } finally {
    drawing = false;
  }
}

/** Serves the extension's own pages, and no other sender. */
export function serveOwnerPages(): void {
  chrome.runtime.onMessage.addListener((message: unknown, sender, reply) => {
    const order = isOwnPage(sender) ? orderSchema.safeParse(message).data : undefined;
    if (order) void obey(order).then(reply);
    return order !== undefined;
  });
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name !== VIEW_PORT) return;
    if (!isOwnPage(port.sender)) return port.disconnect();
    viewers.add(port);
    port.onDisconnect.addListener(() => viewers.delete(port));
    void redraw();
  });
  viewChanged.on(() => void redraw());
}
