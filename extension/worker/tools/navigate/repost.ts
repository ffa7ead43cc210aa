// Keeps a reload from submitting a form again.
import type { ChromeTab } from '../../platform/chrome-tab.ts';

/**
 * Nothing says whether a page came by POST until Chrome asks for it again, so the next request for a document is
 * looked at on its way out. This outlasts the action, because a leave-page dialog can hold the reload back.
 */
export async function blockRepost(chromeTab: ChromeTab): Promise<{ hasBlocked(): boolean }> {
  const { send, network, events, detached } = chromeTab.debugger;
  const [{ currentIndex, entries }, topFrameId] = await Promise.all([
    send('Page.getNavigationHistory'),
    chromeTab.topFrameId(),
  ]);
  let hasBlocked = false;
  const stops = [
    await network.intercept({
      type: 'Document',
      // A typed address is a GET in any case.
      bypassServiceWorker: entries[currentIndex]?.transitionType !== 'typed',
      allows({ method, frameId }) {
        hasBlocked ||= method !== 'GET';
        if (frameId === topFrameId) end();
        return method === 'GET';
      },
    }),
    detached.on(end),
    events.on(({ method, params }) => {
      if (method === 'Page.javascriptDialogClosed' && !params.result) end();
      if (method === 'Page.frameNavigated' && !params.frame.parentId) end();
    }),
  ];
  function end(): void {
    for (const stop of stops) stop();
  }
  return { hasBlocked: () => hasBlocked };
}
