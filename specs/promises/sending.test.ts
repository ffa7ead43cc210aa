import { beforeAll, describe, expect, test } from 'vitest';
import { startPracticeMailbox } from '../../cli/demo/mailbox/server.ts';
import { defer, inlineFile, type Setup, startPaired, type TestAgent } from '../support/index.ts';

const APPROVE = 'Approve and send';

let setup: Setup;
let agent: TestAgent;
let mailbox;

beforeAll(async () => {
  [setup, mailbox] = await Promise.all([startPaired(), startPracticeMailbox()]);
  agent = setup.agent;
  defer(mailbox.close);
  await setup.owner.allow(mailbox.url);
});

const urlOf = (key) => `${mailbox.url}?${key}`;
const deliveriesOf = (subject) => mailbox.deliveries.filter((mail) => mail.subject === subject);

/** Drafts and seals in a new tab, and gives the arguments for `send`. */
async function prepare(key, mail = {}) {
  const { tab } = await agent.must('open', { url: urlOf(key) });
  await agent.must('draft', { tab, to: [`${key}@practice.test`], subject: key, body: 'Hello', ...mail });
  const { snapshot_id, digest } = await agent.must('seal', { tab });
  return { idempotency_key: key, snapshot_id, digest };
}

async function ask(request) {
  expect(await agent.call('send', { ...request, wait_ms: 0 })).toMatchObject({ outcome: 'pending' });
  return request;
}

async function inPage(key, script) {
  const page = await setup.browser.find(({ url }) => url === urlOf(key), 'the mailbox');
  await page.eval(script);
  await page.detach();
}

test('a mail with an attachment is drafted, sealed, approved, and delivered once however often it is retried', async () => {
  const note = inlineFile('note.txt', 'two tickets\n');
  const mail = { bcc: ['dave@practice.test'], body: 'Hello Bob,\n\nGrüße ✓', attachments: [note] };
  const request = await prepare('tickets', mail);
  expect((await agent.call('send', request)).error).toBe('sending_disabled');
  await setup.owner.set('Allow sending', true);
  await ask(request);
  expect(mailbox.deliveries).toEqual([]);

  const seen = await setup.owner.answer(APPROVE);
  for (const words of [mailbox.account, 'tickets@practice.test', 'dave@practice.test', 'Grüße ✓', 'note.txt']) {
    expect(seen).toContain(words);
  }
  const receipt = await agent.must('send', request);
  expect(receipt).toMatchObject({ outcome: 'sent', idempotency_key: 'tickets' });
  expect(await agent.must('send', request)).toEqual(receipt);
  expect((await agent.call('send', { ...request, digest: '0'.repeat(64) })).error).toBe('idempotency_conflict');
  expect((await agent.call('send', { ...request, idempotency_key: 'other' })).error).toBe('idempotency_conflict');
  expect((await agent.must('receipts')).receipts).toMatchObject([{ outcome: 'sent', digest: request.digest }]);
  expect(mailbox.deliveries).toMatchObject([{ ...mail, attachments: [{ name: 'note.txt', sha256: note.sha256 }] }]);
});

describe('with sending on', () => {
  beforeAll(() => setup.owner.set('Allow sending', true));

  test.each([
    ['denied', 'Deny', () => {}],
    ['draft_changed', APPROVE, () => document.querySelector('[name=bcc]').setRangeText('eve@practice.test')],
    ['account_changed', APPROVE, () => document.querySelector('[data-account]').prepend('other.')],
  ])('nothing is delivered, and the reason is %s', async (reason, button, meddle) => {
    const request = await ask(await prepare(reason));
    await inPage(reason, meddle);
    await setup.owner.answer(button);
    expect(await agent.call('send', request)).toMatchObject({ outcome: 'not_sent', reason });
    expect(deliveriesOf(reason)).toEqual([]);
  });

  test('turning sending off also stops a send that was already waiting', async () => {
    const request = await ask(await prepare('switched'));
    await setup.owner.set('Allow sending', false);
    await setup.owner.onPage('approvals.html', async (ui) => {
      await ui.shows('Sending is switched off.');
      expect(await ui.tryClick(APPROVE)).toBe(false);
      // An approval can still cross the switch on its way.
      await ui.page.eval(async () => {
        const viewer = chrome.runtime.connect({ name: 'owner-view' });
        const [{ id, digest }] = (await new Promise((resolve) => viewer.onMessage.addListener(resolve))).cards;
        await chrome.runtime.sendMessage({ request: 'answerSend', params: { id, digest, approve: true } });
      });
      await ui.shows('Not sent. Sending was switched off.');
      await ui.click('Dismiss');
    });
    expect(await agent.call('send', request)).toMatchObject({ outcome: 'not_sent', reason: 'sending_disabled' });
    await setup.owner.set('Allow sending', true);
    expect(deliveriesOf('switched')).toEqual([]);
  });

  test('a waiting send holds its tab until a new draft withdraws it', async () => {
    const request = await ask(await prepare('withdrawn'));
    expect((await agent.call('navigate', { go: 'reload' })).error).toBe('approval_pending');
    await agent.must('draft', { body: 'Second thoughts' });
    expect(await agent.call('send', request)).toMatchObject({ outcome: 'not_sent', reason: 'withdrawn' });
    expect(await setup.owner.onPage('approvals.html', (ui) => ui.text())).not.toContain(APPROVE);
  });

  test('a wrong file, digest or seal is refused, and leaves the key unused', async () => {
    const request = await prepare('refused');
    for (const lie of [{ size: 1 }, { sha256: '0'.repeat(64) }]) {
      const attachments = [{ ...inlineFile('note.txt', 'two tickets'), ...lie }];
      expect((await agent.call('draft', { attachments })).error).toBe('digest_mismatch');
    }
    expect((await agent.call('send', { ...request, digest: '0'.repeat(64) })).error).toBe('digest_mismatch');
    expect((await agent.call('send', { ...request, snapshot_id: 'none' })).error).toBe('invalid_request');
    await ask(request);
    await setup.owner.answer('Deny');
  });

  test('100 identical requests from several processes share one activation and one receipt', async () => {
    const request = await prepare('crowd');
    const agents = [
      agent,
      ...(await Promise.all(['assistant', 'second', undefined].map((name) => setup.postern.agent(name)))),
    ];
    const calls = Promise.all(Array.from({ length: 100 }, (_, n) => agents[n % agents.length].call('send', request)));
    const seen = await setup.owner.answer(APPROVE);
    expect(seen.split(APPROVE)).toHaveLength(2);
    const receipts = await calls;
    expect(receipts[0]).toMatchObject({ outcome: 'sent' });
    expect(new Set(receipts.map(({ text }) => text)).size).toBe(1);
    expect(deliveriesOf('crowd')).toHaveLength(1);
    await Promise.all(agents.slice(1).map(({ close }) => close()));
  });

  test('different sends at the same time are all delivered', async () => {
    const keys = ['one', 'two', 'three'];
    const requests = await Promise.all(keys.map(async (key) => ask(await prepare(key))));
    for (const _ of keys) await setup.owner.answer(APPROVE);
    const receipts = await Promise.all(requests.map((request) => agent.call('send', request)));
    expect(receipts.map(({ outcome }) => outcome)).toEqual(['sent', 'sent', 'sent']);
    expect(keys.map((key) => deliveriesOf(key).length)).toEqual([1, 1, 1]);
  });

  test('two keys for one message never both dispatch, and a later repeat warns the owner', async () => {
    const mail = { to: ['bob@practice.test'], subject: 'twins' };
    const twins = await Promise.all([prepare('left', mail), prepare('right', mail)]);
    const asked = await Promise.all(twins.map((request) => agent.call('send', { ...request, wait_ms: 0 })));
    const answers = asked.map(({ outcome, error }) => outcome ?? error);
    expect([...answers].sort()).toEqual(['pending', 'unresolved_send']);
    expect(await setup.owner.answer(APPROVE)).not.toContain('already sent');
    expect((await agent.call('send', twins[answers.indexOf('pending')])).outcome).toBe('sent');

    await ask(twins[answers.indexOf('unresolved_send')]);
    expect(await setup.owner.answer('Deny')).toContain('already sent');
    expect(deliveriesOf('twins')).toHaveLength(1);
  });
});
