import type * as z from 'zod';
import { type Failure, PosternError } from '../../../actions/errors.ts';
import type { OWNER_ORDERS } from '../../../actions/owner.ts';
import type { PROFILE_ORDERS } from '../../../actions/profile-orders.ts';
import type { OwnerView } from './view.ts';

// How the extension's own pages talk to its worker. This file runs in both.

export const VIEW_PORT = 'owner-view';

export type Orders = typeof OWNER_ORDERS & typeof PROFILE_ORDERS;
export type OrderReply = { result: unknown } | { failure: Failure };

/** Rejects with a `PosternError` whose message is fit to show. */
export async function order<Name extends keyof Orders>(
  name: Name,
  params: z.input<Orders[Name]['params']>,
): Promise<z.output<Orders[Name]['result']>> {
  const reply: OrderReply = await chrome.runtime.sendMessage({ order: name, params });
  if ('failure' in reply) throw PosternError.from(reply.failure);
  return reply.result as z.output<Orders[Name]['result']>;
}

/** Gives the view now and after each change, across restarts of the worker. */
export function watchView(show: (view: OwnerView) => void): void {
  const port = chrome.runtime.connect({ name: VIEW_PORT });
  port.onMessage.addListener(show);
  port.onDisconnect.addListener(() => setTimeout(watchView, 100, show));
}

/** Chrome's name for the permission that a site needs. */
export function hostPattern(origin: string): string {
  return `${origin}/*`;
}

/** A content script shares the extension's ID, so the origin is what tells its own pages apart. */
export function isOwnPage(sender: chrome.runtime.MessageSender | undefined): boolean {
  return sender?.id === chrome.runtime.id && sender.origin === location.origin;
}
