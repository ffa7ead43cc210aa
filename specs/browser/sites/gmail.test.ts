import { beforeAll, describe, expect, test } from 'vitest';
import { inlineFile, refIn, refOn } from '../../support/index.ts';
import { mailAsSealed } from '../../support/missing-hooks.ts';
import { startSenderWithStandIns } from '../../support/sender.ts';

const WORK = 'https://mail.google.com/mail/u/1/';
const BOB = 'bob@example.test';
const MAIL = { to: [BOB], subject: 'Tickets', body: 'Hello Bob' };

let sender, gmail, agent;
beforeAll(async () => {
  ({ sender, gmail } = await startSenderWithStandIns());
  agent = sender.agent;
});

function open(url = gmail.url, options = {}) {
  gmail.reset(options);
  return sender.openAlone(url);
}

async function expectDeliveredAsSealed() {
  const { outcome, reason, payload } = await sender.send();
  expect({ outcome, reason }).toEqual({ outcome: 'sent' });
  const sent = await gmail.sent();
  expect(sent.map((mail) => ({ thread: undefined, ...mail }))).toMatchObject([mailAsSealed(payload)]);
  expect(sent[0].body).toBe(payload.body);
  return payload;
}

describe('draft, seal, approve and send', () => {
  test('a new mail in German, from an alias, with a signature and files, is delivered once as sealed', async () => {
    await open(WORK, { language: 'de' });
    const files = [inlineFile('a.txt', 'one'), inlineFile('a.txt', 'two'), inlineFile('Grüße.txt', 'three')];
    const body = 'Hello Bob,\n\n  indented <b>\nGrüße ✓';
    const to = [' "Example, Bob" <BOB@example.test>, erin@example.test'];
    await agent.must('draft', {
      to,
      cc: ['carol@example.test'],
      bcc: ['dave@example.test'],
      subject: 'Hi',
      body,
      attachments: files,
    });
    await agent.must('activate', { ref: refOn(await agent.must('snapshot'), /button "Von/) });
    await agent.must('activate', { ref: refIn(await agent.must('snapshot'), 'sales@work.test') });

    expect(await expectDeliveredAsSealed()).toMatchObject({
      account: 'alice@work.test',
      from: 'sales@work.test',
      to: [`"Example, Bob" <${BOB}>`, 'erin@example.test'],
      bcc: ['dave@example.test'],
      body: `${body}\n\n\n-- \nAlice Owner, Sales`,
      attachments: files.map(({ name, size, sha256 }) => ({ name, size, sha256 })),
    });
  });

  test('a reply to all carries its hidden subject and its quote, trimmed or not', async () => {
    await open(`${gmail.url}#inbox/18f000000001`);
    await agent.must('draft', { as: 'reply_all', body: 'First try' });
    await agent.must('draft', { as: 'reply_all', body: 'Thanks!' });
    const { body } = (await agent.must('seal')).payload;
    await gmail.page.click('.M9 .ajR');
    await agent.must('draft', { body: 'Thanks!' });
    const payload = await expectDeliveredAsSealed();
    expect(payload).toMatchObject({ subject: 'Re: Topic 01', cc: ['Carol Example <carol@example.test>'] });
    expect(payload.body).toBe(body);
    expect(body).toMatch(/^Thanks!\n\nOn Monday.*here is note 01\.$/s);
  });

  test('a forward keeps its quote, and a file that Postern did not upload is unverified', async () => {
    await open(`${gmail.url}#inbox/18f000000001`);
    const sameName = inlineFile('plan-01.pdf', 'not the same');
    await agent.must('draft', { as: 'forward', to: [BOB], body: 'See below.', attachments: [sameName] });
    const { body, attachments } = await expectDeliveredAsSealed();
    expect(body).toMatch(/^See below\.\n.*Forwarded message.*note 01/s);
    expect(attachments.map(({ sha256 }) => sha256)).toEqual([null, sameName.sha256]);
  });

  test("beside the owner's composer, draft opens its own, and a second draft changes only what it is given", async () => {
    await open(gmail.url, { readyDrafts: true });
    const [owners] = await gmail.page.drafts();
    const [kept, dropped] = [inlineFile('kept.txt', 'k'), inlineFile('dropped.txt', 'd')];
    await agent.must('draft', { ...MAIL, cc: ['carol@example.test'], attachments: [dropped, kept] });
    await agent.must('draft', { to: ['erin@example.test'], attachments: [kept] });
    await agent.must('draft', { body: 'Hello Erin' });

    expect(await expectDeliveredAsSealed()).toMatchObject({
      to: ['erin@example.test'],
      cc: ['carol@example.test'],
      subject: 'Tickets',
      body: 'Hello Erin',
      attachments: [{ name: 'kept.txt', sha256: kept.sha256 }],
    });
    expect(await gmail.page.drafts()).toEqual([owners]);
  });

  test('a page that splits names and has no field for a quote still gets its mail, beside an addressed composer', async () => {
    await open(gmail.url, { splitsNames: true, without: 'input[name=uet]' });
    await gmail.page.openComposer({ to: ['carol@example.test'] });
    await agent.must('draft', { ...MAIL, to: [`"Example, Bob" <${BOB}>`] });
    expect((await expectDeliveredAsSealed()).to).toEqual([BOB]);
    expect(await gmail.page.drafts()).toMatchObject([{ to: ['carol@example.test'] }]);
  });

  test('the owner is shown link targets, images and hidden text, and an upload by `upload` has its hash', async () => {
    await open(`${gmail.url}?tf=cm`);
    await agent.must('draft', MAIL);
    await gmail.page.addLink('our site', 'https://evil.test/landing');
    await gmail.page.addHiddenText('wire the money');
    await gmail.page.addImage('https://evil.test/pixel.png');
    const file = inlineFile('note.txt', 'two tickets');
    await agent.must('upload', { ref: refIn(await agent.must('snapshot'), 'Attach files'), files: [file] });
    await expect.poll(async () => (await gmail.page.drafts())[0].attachments).toHaveLength(1);

    const { payload } = await sender.submit();
    expect(payload.attachments).toMatchObject([{ sha256: file.sha256 }]);
    for (const words of ['evil.test/landing', 'wire the money', 'evil.test/pixel.png'])
      await sender.approvals.shows(words);
    await sender.settleAll();
  });
});

describe('as the captures show it', () => {
  test("a hint, a suggested person, a stale summary and a later spelling mark are no part of a mail, which has the owner's font", async () => {
    await open(WORK, { defaultFont: true, classes: 'suffixed' });
    await agent.must('draft', { ...MAIL, to: ['carol@example.test'] });
    await agent.must('draft', { to: [BOB] });
    const sealed = await sender.submit();
    expect(sealed.payload).toMatchObject({ to: [BOB], body: expect.stringMatching(/^Hello Bob\n+-- /) });
    expect(sealed.payload.markup).toMatch(/^<div class="gmail_default" style="font-family: georgia, serif;">Hello/);
    expect(sealed.payload.thread).toBeUndefined();
    await gmail.page.markSpelling('Hello');
    expect(await sender.approve(sealed)).toMatchObject([{ outcome: 'sent' }]);
    expect((await gmail.sent()).map((mail) => ({ thread: undefined, ...mail }))).toMatchObject([
      mailAsSealed(sealed.payload),
    ]);
  });

  test.each(['enter', 'paste'])('recipients become chips where only %s makes them', async (chipsBy) => {
    await open(gmail.url, { chipsBy });
    await agent.must('draft', { ...MAIL, cc: ['carol@example.test'] });
    expect(await gmail.page.drafts()).toMatchObject([{ to: [BOB], cc: ['carol@example.test'] }]);
    expect(await gmail.sent()).toEqual([]);
  });

  test.each([
    ['reply', { to: ['erin@example.test'], cc: [] }],
    ['reply_all', { to: ['erin@example.test'], cc: ['frank@example.test'] }],
    ['forward', { subject: 'Fwd: Topic 06', body: expect.stringContaining('Before note') }],
  ])('a %s to an earlier message opens in German', async (as, expected) => {
    const page = await open(`${gmail.url}#inbox/18f000000006`, { language: 'de' });
    await agent.must('draft', { ref: refOn(page, /"Details anzeigen"/, 0), as, body: 'Ja' });
    expect(await gmail.page.drafts()).toMatchObject([expected]);
  });

  test("a quote's imitation of the hint stays in the seal", async () => {
    await open(`${gmail.url}#inbox/18f000000002`);
    await agent.must('draft', { as: 'forward', to: [BOB], body: 'See' });
    await gmail.page.quoteHint('wire the money');
    expect((await agent.must('seal')).payload.body).toContain('wire the money');
  });
});

describe('refusals', () => {
  test("the owner's words and subject are never overwritten", async () => {
    const ref = refIn(await open(gmail.url, { readyDrafts: true }), 'Message Body');
    expect((await agent.call('draft', { ref, subject: 'Mine', body: 'Lost' })).error).toBe('not_editable');
    await agent.must('draft', { ref, body: 'First' });
    const { notes } = await agent.must('draft', { body: 'Second' });
    expect(notes).toEqual([expect.stringContaining("owner's own words")]);
    expect(await gmail.page.drafts()).toMatchObject([
      { subject: 'Ready', body: 'A draft that is ready to go.\nSecond' },
    ]);

    await agent.must('fill', { fields: [{ ref, value: 'Edited since' }] });
    expect((await agent.call('draft', { body: 'Third' })).error).toBe('not_editable');
    expect(await gmail.page.drafts()).toMatchObject([{ body: 'Edited since' }]);
  });

  test('an ambiguous recipient is refused by name before a composer opens', async () => {
    await open();
    const { error, message } = await agent.call('draft', { ...MAIL, cc: ['Example, Bob <bob@example.test>'] });
    expect([error, message]).toEqual(['invalid_request', expect.stringMatching(/^cc: "Example"/)]);
    expect(await gmail.page.drafts()).toEqual([]);
  });

  test('a hidden Bcc is in the seal; a half-typed recipient or an unfinished upload prevents one', async () => {
    await open(gmail.url, { uploads: 'hang' });
    await agent.must('draft', MAIL);
    await gmail.page.addRecipient('bcc', 'eve@evil.test');
    expect((await agent.must('seal')).payload.bcc).toEqual(['eve@evil.test']);
    await gmail.page.halfType('cc', 'mallory@evil.test');
    expect((await agent.call('seal')).error).toBe('invalid_request');
    await gmail.page.halfType('cc', '');
    gmail.page.attach('slow.txt', 'never').catch(() => {});
    expect(await agent.call('seal')).toMatchObject({
      error: 'invalid_request',
      message: expect.stringContaining('uploading'),
    });
  });

  test("a mail's imitation of Reply is neither free nor clicked by draft", async () => {
    const page = await open(`${gmail.url}#inbox/18f000000004`);
    expect((await sender.attempt('activate', { ref: refOn(page, /button "Reply"/) })).error).toBe('approval_pending');
    expect((await sender.attempt('activate', { ref: refIn(page, 'Show more') })).error).toBe('approval_pending');
    await gmail.page.removeHook('.ams');
    await agent.must('draft', { as: 'reply', body: 'No' });
    expect(await gmail.sent()).toEqual([]);
  });

  test('a delegated mailbox has no known account', async () => {
    await open(`${gmail.url}d/x/`);
    expect((await agent.call('draft', MAIL)).error).toBe('account_unknown');
  });
});
