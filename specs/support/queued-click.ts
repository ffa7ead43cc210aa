import { expect } from 'vitest';
import { groupTitles } from './chrome-ui.ts';
import { type PageServer, refIn, type Setup, servePages } from './index.ts';

const PAGE = '<script>clicks = 0</script><button onclick="clicks++">Pay</button><p id="gate"></p>';

/** Opens a page and leaves a click on it queued in the extension, behind a `wait` that `release` ends. */
export async function queueClick({ agent, browser }: Setup, site: PageServer) {
  const url = site.page(PAGE);
  const ref = refIn(await agent.must('open', { url }), 'Pay');
  const tab = await browser.find((target) => target.url === url, 'the page');
  const waiting = agent.call('wait', { text: 'Go ahead' });
  const queued = agent.call('activate', { ref });
  // Calls reach the extension in order, so once this one is answered the click is in the queue.
  await agent.must('tabs');
  await expect.poll(() => groupTitles(browser)).toContain('Postern · running');
  return {
    url,
    async release() {
      await tab.eval('() => { gate.textContent = "Go ahead"; }');
      await waiting;
      return queued;
    },
    again: () => agent.call('activate', { ref }),
    count: () => tab.eval('() => clicks'),
  };
}

interface Revocation {
  revoke(where: { site: PageServer; url: string }): Promise<unknown>;
  restore?(): Promise<unknown>;
}

/** Queues a click on a new site and revokes: that click and the next both end in one of `codes`. */
export async function expectRevoked(setup: Setup, codes: string[], { revoke, restore }: Revocation): Promise<void> {
  const site = await servePages();
  await setup.owner.allow(site.origin, 'Act');
  const click = await queueClick(setup, site);
  await revoke({ site, url: click.url });
  expect(codes).toContain((await click.release()).error);
  expect(codes).toContain((await click.again()).error);
  expect(await click.count()).toBe(0);
  await restore?.();
  if (restore) expect((await click.again()).error).toBeUndefined();
}
