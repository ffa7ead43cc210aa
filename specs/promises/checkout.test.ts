import { beforeAll, describe, expect, test } from 'vitest';
import { addCheckout } from '../sites/checkout.ts';
import { inTab, type PageServer, refIn, type Setup, servePages, startPaired } from '../support/index.ts';
import { approve, approveAndWait, requestFor } from '../support/sender.ts';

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

describe.each(KINDS)('a %s checkout', (kind) => {
  test('is charged once under double requests', async () => {
    const { agent, owner } = setup;
    const { shop, seal } = await openAndSeal(kind);
    expect(seal.payload).toEqual({
      type: 'SubmitForm',
      site: site.origin,
      ...(kind === 'classic' ? { method: 'POST', target: `${shop.url}/pay` } : { method: 'SCRIPT', target: shop.url }),
      control: 'Pay',
      fields: [
        { label: 'Quantity', value: '1' },
        { label: 'Address', value: '1 High Street' },
      ],
      hidden_fields: 2,
      context: 'Checkout\nTotal: $42.00',
      expect: 'Order 1 is placed',
    });
    const request = requestFor(seal);
    const waiting = Promise.all(Array.from({ length: 8 }, () => agent.must('send', request)));
    await agent.must('send', { ...request, wait_ms: 0 });
    expect((await agent.call('send', { ...request, idempotency_key: `${kind}-2` })).error).toBe('unresolved_send');
    expect(shop.charges).toEqual([]);
    await inTab(
      setup,
      shop.url,
      'clock.textContent = "12:00:01"; document.querySelector("header input").value = "tea"',
    );

    const seen = await owner.answer('Approve and send');
    for (const words of ['Total: $42.00', '1 High Street']) expect(seen).toContain(words);
    expect((await waiting).map(({ outcome }) => outcome)).toEqual(Array(8).fill('sent'));
    expect((await agent.must('send', request)).outcome).toBe('sent');
    expect((await agent.call('send', { ...request, idempotency_key: `${kind}-3`, wait_ms: 0 })).outcome).not.toBe(
      'pending',
    );
    expect(shop.charges).toEqual([ORDER]);
  });

  test.each([
    ['the price', 'total.textContent = "$420.00"'],
    ['the quantity', 'document.querySelector("[name=quantity]").value = 10'],
    ['a hidden field', 'document.querySelector("[name=sku]").value = "piano"'],
  ])('is not charged when %s changes after sealing', async (_, change) => {
    const { shop, seal } = await openAndSeal(kind);
    await inTab(setup, shop.url, change);
    expect(await approveAndWait(setup, seal)).toMatchObject({ outcome: 'not_sent', reason: 'draft_changed' });
    expect(shop.charges).toEqual([]);
  });

  test('is charged once when the bridge is killed between the charge and its reply', async () => {
    const { agent, postern } = setup;
    const { shop, seal } = await openAndSeal(kind, 'held');
    const { pid } = await postern.status();
    const { request } = await approve(setup, seal);
    await expect.poll(() => shop.charges).toEqual([ORDER]);
    process.kill(pid, 'SIGKILL');
    shop.release();
    await expect.poll(async () => (await agent.call('send', request)).outcome, { timeout: 60_000 }).toBe('sent');
    expect(shop.charges).toEqual([ORDER]);
  });
});
