// Serves the extension's own pages. Each request is taken only from the pages that `actions/ui.ts` names for it.
import * as z from 'zod';
import { describeIssues } from '../../../actions/catalog.ts';
import { failureOf, PosternError } from '../../../actions/errors.ts';
import { UI_REQUESTS, type UiPage, type UiRequests } from '../../../actions/ui.ts';
import type { Handlers } from '../../../actions/wire/method.ts';
import { isFromPage, type Sender } from '../../../authz/ui.ts';
import { type UiReply, VIEW_PORT } from '../../shared/ui-protocol.ts';
import { Mutex } from '../lib/mutex.ts';
import type { State } from '../state/state.ts';
import { viewOf } from './view.ts';

const PAGES: UiPage[] = ['popup', 'approvals', 'options', 'copilot'];
const messageSchema = z.strictObject({
  request: z.enum(Object.keys(UI_REQUESTS) as (keyof UiRequests)[]),
  params: z.unknown(),
});

export function serveRequests(ready: Promise<unknown>, handlers: Handlers<UiRequests>): void {
  async function handle(message: unknown, sender: Sender): Promise<unknown> {
    const { request, params } = messageSchema.parse(message);
    const { pages, params: schema } = UI_REQUESTS[request];
    if (!isFromPage(sender, pages, chrome.runtime.id)) throw new PosternError('denied', 'This page may not ask that.');
    const parsed = schema.safeParse(params);
    if (parsed.error) throw new PosternError('invalid_request', describeIssues(parsed.error));
    await ready;
    return (handlers[request] as (params: unknown) => unknown)(parsed.data);
  }
  chrome.runtime.onMessage.addListener((message: unknown, sender, reply: (reply: UiReply) => void) => {
    handle(message, sender).then(
      (result) => reply({ result }),
      (thrown) => reply({ failure: failureOf(thrown, 'invalid_request') }),
    );
    return true;
  });
}

export function serveView(state: State): void {
  const viewers = new Set<chrome.runtime.Port>();
  // One view is built at a time, so that an older one never arrives after a newer.
  const drawing = new Mutex();
  function redraw(): void {
    if (viewers.size === 0 || drawing.waiting > 0) return;
    void drawing.run(async () => {
      await state.ready;
      const view = await viewOf(state);
      for (const viewer of viewers) viewer.postMessage(view);
    });
  }
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name !== VIEW_PORT) return;
    if (!isFromPage(port.sender, PAGES, chrome.runtime.id)) return port.disconnect();
    viewers.add(port);
    port.onDisconnect.addListener(() => viewers.delete(port));
    redraw();
  });
  state.viewChanged.on(redraw);
}
