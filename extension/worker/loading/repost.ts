import { debuggerLeft, onTabEvent } from '../debugger/events.ts';
import type { NavigationHistory } from '../debugger/protocol.ts';
import { command } from '../debugger/session.ts';

/**
 * Nothing says whether a page came by POST until Chrome asks for it again, so the next request for a document is
 * looked at on its way out. The guard outlasts the action, because a leave-page dialog can hold the reload back.
 */
export async function guardAgainstRepost(chromeId: number): Promise<{ hasStopped(): boolean }> {
  const send = (method: string, params?: object): Promise<unknown> =>
    command(chromeId, method, params).catch(() => undefined);
  const [{ currentIndex, entries }, targets] = await Promise.all([
    command<NavigationHistory>(chromeId, 'Page.getNavigationHistory'),
    chrome.debugger.getTargets(),
  ]);
  const topFrameId = targets.find(({ tabId }) => tabId === chromeId)?.id;
  let hasStopped = false;

  const end = (): void => {
    for (const stop of stops) stop();
    void send('Fetch.disable');
    void send('Network.setBypassServiceWorker', { bypass: false });
  };
  const stops = [
    debuggerLeft.on((left) => left === chromeId && end()),
    onTabEvent(chromeId, async ({ method, params }) => {
      if (method === 'Page.javascriptDialogClosed' && !params.result) end();
      if (method === 'Page.frameNavigated' && !params.frame.parentId) end();
      if (method !== 'Fetch.requestPaused') return;
      const { requestId, frameId, request } = params;
      if (request.method === 'GET') await send('Fetch.continueRequest', { requestId });
      else {
        hasStopped = true;
        await send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
      }
      if (frameId === topFrameId) end();
    }),
  ];

  // A service worker would take the request out of the guard's sight. A typed address is a GET in any case.
  const mayBePost = entries[currentIndex]?.transitionType !== 'typed';
  if (mayBePost) void send('Network.setBypassServiceWorker', { bypass: true });
  await command(chromeId, 'Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
  return { hasStopped: () => hasStopped };
}
