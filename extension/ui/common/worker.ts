// The pages' side of `actions/ui.ts`.
import type * as z from 'zod';
import { PosternError } from '../../../actions/errors.ts';
import type { UiRequests } from '../../../actions/ui.ts';
import { type UiReply, VIEW_PORT } from '../../shared/ui-protocol.ts';
import type { OwnerView } from '../../shared/view.ts';

/** Rejects with a `PosternError` whose message is fit to show. */
export async function request<Name extends keyof UiRequests>(
  name: Name,
  params: z.input<UiRequests[Name]['params']>,
): Promise<z.output<UiRequests[Name]['result']>> {
  const reply: UiReply = await chrome.runtime.sendMessage({ request: name, params });
  if ('failure' in reply) throw PosternError.from(reply.failure);
  return reply.result as z.output<UiRequests[Name]['result']>;
}

/** Calls back with the view now and after each change, across restarts of the worker. */
export function watchView(show: (view: OwnerView) => void): void {
  const port = chrome.runtime.connect({ name: VIEW_PORT });
  port.onMessage.addListener(show);
  port.onDisconnect.addListener(() => setTimeout(watchView, 100, show));
}
