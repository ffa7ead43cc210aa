import { beforeAll, describe, expect, test } from 'vitest';
import { inlineFile, type Setup, startPaired, type TestAgent } from '../support/index.ts';
import { type Roundcube, startRoundcube } from '../support/roundcube.ts';

const APPROVE = 'Approve and send';
const BODY = 'Hello Bob,\n\nGrüße ✓';

let setup: Setup;
let agent: TestAgent;
let mail: Roundcube;

beforeAll(async () => {
  [setup, mail] = await Promise.all([startPaired({ headed: true }), startRoundcube()]);
  agent = setup.agent;
  await mail.signIn(setup.browser);
  expect((await agent.call('open', { url: mail.url })).error).toBe('site_not_allowed');
  await setup.owner.allow(mail.url);
});

const deliveriesOf = (subject) => mail.smtp.delivered.filter(({ message }) => message.subject === subject);

/** Drafts and seals in the only tab, and gives the arguments for `send`. */
async function prepare(key, fields = {}) {
  for (const { tab } of (await agent.must('tabs')).tabs) await agent.must('close', { tab });
  await agent.must('open', { url: mail.url });
  await agent.must('draft', { to: ['bob@example.test'], subject: key, body: BODY, ...fields });
  const { snapshot_id, digest } = await agent.must('seal');
  return { idempotency_key: key, snapshot_id, digest };
}

async function answered(request, button) {
  expect(await agent.call('send', { ...request, wait_ms: 0 })).toMatchObject({ outcome: 'pending' });
  const seen = await setup.owner.answer(button);
  return { ...(await agent.call('send', request)), seen };
}

describe.each([
  { editor: 'plain', htmleditor: 0, edit: () => document.querySelector('#composebody').setRangeText('P.S.') },
  {
    editor: 'HTML',
    htmleditor: 1,
    edit: () => document.querySelector('#composebody_ifr').contentDocument.body.append('P.S.'),
  },
])("in Roundcube's $editor editor", ({ editor, htmleditor, edit }) => {
  beforeAll(() => mail.configure({ htmleditor }));

  test('a mail with an attachment waits for the switch and the owner, then is delivered once', async () => {
    await setup.owner.set('Allow sending', false);
    const subject = `Tickets ${editor}`;
    const note = inlineFile('note.txt', 'two tickets\n');
    const request = await prepare(subject, {
      cc: ['carol@example.test'],
      bcc: ['dave@example.test'],
      attachments: [note],
    });
    expect((await agent.call('send', request)).error).toBe('sending_disabled');
    await setup.owner.set('Allow sending', true);
    expect(deliveriesOf(subject)).toEqual([]);

    const { seen, ...receipt } = await answered(request, APPROVE);
    for (const words of [mail.user, 'bob@example.test', 'dave@example.test', 'Grüße ✓', 'note.txt']) {
      expect(seen).toContain(words);
    }
    expect(receipt).toMatchObject({ outcome: 'sent' });
    const repeats = await Promise.all(Array.from({ length: 10 }, () => agent.call('send', request)));
    expect(repeats).toEqual(Array(10).fill(receipt));

    expect(deliveriesOf(subject)).toHaveLength(1);
    const [{ envelope, message }] = deliveriesOf(subject);
    expect(envelope.to.sort()).toEqual(['bob@example.test', 'carol@example.test', 'dave@example.test']);
    expect(message.text.trim().replace(/\n{3,}/g, '\n\n')).toBe(BODY);
    expect(Boolean(message.html)).toBe(editor === 'HTML');
    expect(message.attachments.map(({ content }) => String(content))).toEqual(['two tickets\n']);
  });

  test('"Deny" and an edit after sealing each deliver nothing, and name the reason', async () => {
    await setup.owner.set('Allow sending', true);
    const request = await prepare(`Stopped ${editor}`);
    expect(await answered(request, 'Deny')).toMatchObject({ outcome: 'not_sent', reason: 'denied' });

    const page = await setup.browser.find(({ url }) => url.includes('_action=compose'), 'the composer');
    await page.eval(edit);
    await page.detach();
    const again = { ...request, idempotency_key: `Edited ${editor}` };
    expect(await answered(again, APPROVE)).toMatchObject({ outcome: 'not_sent', reason: 'draft_changed' });
    expect(deliveriesOf(`Stopped ${editor}`)).toEqual([]);
  });
});

test('a mail server that keeps the mail and hangs up gives unknown, which only the owner can settle', async () => {
  mail.configure({ htmleditor: 0 });
  await setup.owner.set('Allow sending', true);
  mail.smtp.mode = 'drop';
  const first = await prepare('Dropped');
  const receipt = await answered(first, APPROVE);
  mail.smtp.mode = 'accept';
  expect(receipt).toMatchObject({ outcome: 'unknown' });
  expect(receipt.text).toMatch(/<untrusted-page.*SMTP Error/s);

  const retry = { ...(await prepare('Dropped')), idempotency_key: 'Dropped again' };
  expect((await agent.call('send', retry)).error).toBe('unresolved_send');
  expect(await setup.owner.answer('It was sent')).toContain('SMTP Error');
  await expect.poll(async () => (await agent.call('send', first)).outcome).toBe('sent');
  expect(await answered(retry, 'Deny')).toMatchObject({ seen: expect.stringContaining('already sent') });
  expect(deliveriesOf('Dropped')).toHaveLength(1);
});

test('a refused mail is unknown too, and can be sent again once the owner says that it was not sent', async () => {
  await setup.owner.set('Allow sending', true);
  mail.smtp.mode = 'refuse';
  const first = await prepare('Refused');
  expect(await answered(first, APPROVE)).toMatchObject({ outcome: 'unknown' });
  mail.smtp.mode = 'accept';
  await setup.owner.answer('It was not sent');
  await expect.poll(async () => (await agent.call('send', first)).reason).toBe('owner_checked');

  const { snapshot_id, digest } = await agent.must('seal');
  const retry = { idempotency_key: 'Refused again', snapshot_id, digest };
  expect(await answered(retry, APPROVE)).toMatchObject({ outcome: 'sent' });
  expect(deliveriesOf('Refused')).toHaveLength(1);
});
