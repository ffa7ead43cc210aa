import { beforeAll, expect, test } from 'vitest';
import { inlineFile, refOn } from '../../support/index.ts';
import { startSenderWithStandIns } from '../../support/sender.ts';

const ACCOUNT = { team: 'T01ACME0001', member: 'U01ALICE001' };

let sender, slack, agent;
beforeAll(async () => {
  ({ sender, slack } = await startSenderWithStandIns());
  agent = sender.agent;
});

function open(url = slack.url, options = {}) {
  slack.reset(options);
  return sender.openAlone(url);
}

async function expectDeliveredAsSealed(more = {}) {
  const { outcome, reason, payload } = await sender.send();
  expect({ outcome, reason }).toEqual({ outcome: 'sent' });
  expect(payload.account).toBe(`${ACCOUNT.team}/${ACCOUNT.member}`);
  const { channel, thread, also_to_channel: alsoToChannel = false, body: text, attachments: files } = payload;
  const sent = await slack.sent();
  expect(sent).toMatchObject([{ route: 'send', ...ACCOUNT, channel, alsoToChannel, text, files, ...more }]);
  expect(sent[0].thread).toBe(thread);
  return payload;
}

test('several lines with mentions, an emoji and a file reach a channel once, as sealed', async () => {
  await open();
  const body = 'Hi @Bob, and @Nobody :tada:\n\nhttps://example.test/plan @Carol Ann and @Carol';
  const file = inlineFile('plan.txt', 'the plan');
  await agent.must('draft', { body: 'A first try\nin two lines' });
  const { notes } = await agent.must('draft', { to: ['#general'], body, attachments: [file] });
  expect(notes).toEqual([expect.stringContaining('@Nobody')]);
  expect(await expectDeliveredAsSealed({ mentions: ['U01BOB00001', 'U01CAROL002', 'U01CAROL001'] })).toMatchObject({
    channel: slack.channels.general,
    channel_name: 'general',
    account_name: 'Alice',
    body: expect.stringContaining(body),
    attachments: [{ sha256: file.sha256 }],
  });
});

test('a direct message goes where the composer says, not the address, though the site rewrites its markdown', async () => {
  await open(slack.urlOf('dms'), { language: 'de', swallowsPaste: true });
  await agent.must('draft', { body: 'This is *urgent*\nCall me' });
  const payload = await expectDeliveredAsSealed({ text: 'This is *urgent*\nCall me' });
  expect(payload).toMatchObject({ channel: slack.channels.Bob, markup: expect.stringContaining('<strong>urgent') });
});

test('a reply opens the thread of the message that `ref` is in, and can also go to the channel', async () => {
  const ref = refOn(await open(), /"1 replies"/);
  await agent.must('draft', { ref, as: 'reply', body: 'Agreed' });
  const box = refOn(await agent.must('snapshot'), /checkbox "Also send/);
  await agent.must('fill', { fields: [{ ref: box, value: true }] });
  expect(await expectDeliveredAsSealed()).toMatchObject({
    thread: slack.thread,
    also_to_channel: true,
    body: 'Agreed',
  });
});

test('outside Home the conversation has its name, a link chip its address, and a missed click still mentions', async () => {
  await open(slack.urlOf('activity'), { missesClicks: true });
  await slack.page.openChannel(slack.channels.random);
  const body = 'See\nhttps://files.example.test/share?folder=payroll&access=anyone for @Bob';
  await agent.must('draft', { to: ['#random'], body });
  const { markup, ...payload } = await expectDeliveredAsSealed({ mentions: ['U01BOB00001'] });
  expect([payload, markup]).toMatchObject([{ channel_name: 'random', body }, expect.stringContaining('<ts-slug')]);
});

test.each(['typed', 'sent'])(
  'an emoticon that becomes an emoji when it is %s is still acknowledged',
  async (emoticons) => {
    await open(slack.url, { emoticons });
    await agent.must('draft', { body: 'Thanks :) see you' });
    await expectDeliveredAsSealed();
  },
);

test('text that the editor has not taken in, and a mention of nobody, prevent a seal', async () => {
  await open();
  await slack.page.drift('Half of it');
  expect((await agent.call('seal')).message).toContain('not taken in');
  await open();
  await slack.page.addMention('UNVERIFIED', '@Bob');
  expect((await agent.call('seal')).message).toContain('not matched');
});

test('a file alone is acknowledged, and so is the same text twice in a row', async () => {
  await open();
  for (const fields of [{ attachments: [inlineFile('only.txt', 'x')] }, { body: 'ok' }, { body: 'ok' }]) {
    await agent.must('draft', fields);
    expect((await sender.send()).outcome).toBe('sent');
  }
  expect((await slack.sent()).map(({ text }) => text)).toEqual(['', 'ok', 'ok']);
});

test("the owner's saved words stay", async () => {
  await open(slack.url, { readyDrafts: true });
  await agent.must('draft', { body: 'First\ntry' });
  await agent.must('draft', { body: 'Second' });
  expect((await slack.page.draft()).text).toBe('A message that is ready to go.\nSecond');
});

test('what Slack would not send as a message is refused, whoever typed it', async () => {
  await open();
  for (const args of [
    { body: '/archive' },
    { body: ' \n/leave' },
    { body: '+:tada:' },
    { body: 'x'.repeat(12_001) },
    { subject: 'Hi' },
    { to: ['#random'], body: 'Hi' },
  ]) {
    expect((await agent.call('draft', args)).error).toBe('invalid_request');
  }
  expect((await slack.page.draft()).text).toBe('');
  await slack.page.type('/archive');
  expect(await agent.call('seal')).toMatchObject({
    error: 'invalid_request',
    message: expect.stringContaining('command'),
  });
});

test('a workspace that differs from the address is no known account', async () => {
  await open();
  await slack.page.switchAccount({ keepUrl: true });
  expect((await agent.call('draft', { body: 'Hi' })).error).toBe('account_unknown');
});
