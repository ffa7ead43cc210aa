import { beforeAll, expect, test } from 'vitest';
import { addCheckout } from '../sites/checkout.ts';
import { type PageServer, refIn, type Setup, servePages, startPaired } from '../support/index.ts';
import { approve, requestFor } from '../support/sender.ts';

const KINDS = ['classic', 'app'] as const;
const ORDER = { sku: 'kettle', quantity: '1', address: '1 High Street' };
let setup: Setup;
let site: PageServer;

beforeAll(async () => {
  [setup, site] = await Promise.all([startPaired(), servePages({ '/': 'Shops' })]);
  await setup.owner.allow(site.origin, 'Act');
  await setup.owner.set('Allow sending', true);
});

const sealOn = (page) => setup.agent.must('seal', { ref: refIn(page, 'Pay'), expect: 'Order 1 is placed' });

async function openAndSeal(kind, reply = 'confirmation') {
  const shop = Object.assign(addCheckout(site, kind), { reply });
  const page = await setup.agent.must('open', { url: shop.url });
  return { shop, page, seal: await sealOn(page) };
}

test('after a lost reply, neither a retry nor a reload with a fresh token charges again', async () => {
  const { agent, owner } = setup;
  const tries = [];
  for (const kind of KINDS) {
    const opened = await openAndSeal(kind, 'lost');
    tries.push({ kind, ...opened, ...(await approve(setup, opened.seal)) });
  }
  for (const { kind, shop, page, seal, request } of tries) {
    const lost = await agent.must('send', request);
    expect(lost).toMatchObject({ outcome: 'unknown', reason: 'request_failed', request: { status: 502 } });
    expect(lost.text).toMatch(/<untrusted-page.*Bad gateway/s);
    if (kind === 'app') {
      const retry = refIn(await agent.must('snapshot', { tab: page.tab }), 'Try again');
      expect((await agent.call('activate', { ref: retry })).error).toBe('unresolved_send');
    } else await agent.call('navigate', { tab: page.tab, go: 'reload' });

    const reloaded = await agent.must('navigate', { tab: page.tab, url: shop.url });
    const again = await sealOn(reloaded);
    expect(again.digest).not.toBe(seal.digest);
    expect((await agent.call('send', requestFor(again))).error).toBe('unresolved_send');
    expect((await agent.call('activate', { ref: refIn(reloaded, 'Pay') })).error).toBe('unresolved_send');
    expect((await agent.call('press', { ref: refIn(reloaded, 'Address'), key: 'Enter' })).error).toBe(
      'unresolved_send',
    );
    expect((await agent.must('send', request)).outcome).toBe('unknown');
    expect(shop.charges).toEqual([ORDER]);
  }
  for (const _ of tries) expect(await owner.answer('It was sent')).toContain('Bad gateway');
  for (const { request } of tries)
    await expect.poll(async () => (await agent.must('send', request)).outcome).toBe('sent');
});
