// Formatting, senders and files on the Gmail and Slack stand-ins.
import { beforeAll, expect, test } from 'vitest';
import { pdfOf } from '../../support/files.ts';
import { inlineFile, refOn } from '../../support/index.ts';
import { startSenderWithStandIns } from '../../support/sender.ts';

const KIT = { format: 'markdown', body: '**Pack** <b>\n\n- rope\n- [map](https://example.test/m)\n\n> soon' };
const FORMATTED =
  /<strong>Pack<\/strong> &lt;b&gt;.*<li>rope<\/li><li><a href="https:\/\/example\.test\/m"[^>]*>map.*<blockquote>/;

let sender, gmail, slack, agent;
beforeAll(async () => {
  ({ sender, gmail, slack } = await startSenderWithStandIns());
  agent = sender.agent;
  await sender.setup.owner.set('Allow reading files', true);
});

test('Gmail: an attachment is read, and goes on in a formatted mail from an alias', async () => {
  gmail.reset();
  const inbox = await sender.openAlone('https://mail.google.com/mail/u/1/');
  const thread = await agent.must('activate', { ref: refOn(inbox, new RegExp(`link ".*${gmail.threads[0].subject}`)) });
  const { sha256 } = await agent.must('download', { ref: refOn(thread, /link "plan-01\.pdf"/) });
  expect((await agent.must('read', { artifact: sha256 })).text).toContain('This is plan-01.pdf');

  const refused = await agent.call('draft', { as: 'new', from: 'boss@work.test', body: 'x' });
  expect(refused).toMatchObject({ error: 'invalid_request', text: expect.stringContaining('\nsales@work.test') });
  await agent.must('draft', { to: ['bob@example.test'], subject: 'Kit', format: 'markdown', body: '1. first try' });
  await agent.must('draft', { from: 'Sales@work.test', ...KIT, attachments: [{ sha256 }] });
  const sealed = await sender.submit();
  await expect
    .poll(() => sender.approvals.text())
    .toMatch(/Downloaded from https:\/\/mail\.google\.com as plan-01\.pdf/);
  expect(await sender.approve(sealed)).toMatchObject([{ outcome: 'sent' }]);
  const sent = await gmail.sent();
  expect(sent).toMatchObject([
    { from: 'sales@work.test', markup: expect.stringMatching(FORMATTED), attachments: [{ sha256 }] },
  ]);
  expect(sent[0].markup).toMatch(/^(?!.*first try).*gmail_signature/);
});

test('Gmail: a draft is saved, and another discarded, in one call each', async () => {
  gmail.reset();
  await sender.openAlone(gmail.url);
  for (const [finish, key] of [
    ['save', 'saved'],
    ['discard', 'discarded'],
  ]) {
    await agent.must('draft', { subject: 'Later', body: 'Words' });
    const finishing = agent.must('draft', { finish });
    await sender.approvals.answer('Allow once');
    expect((await finishing)[key]).toBe(true);
  }
  expect((await agent.call('draft', { finish: 'discard' })).error).toBe('invalid_request');
  expect(await gmail.sent()).toEqual([]);
});

test.each([false, true])('Slack: formatting and a file arrive, where swallowsPaste is %s', async (swallowsPaste) => {
  slack.reset({ swallowsPaste });
  await sender.openAlone(slack.url);
  await agent.must('draft', { format: 'markdown', body: '1. first try' });
  const file = inlineFile('kit.pdf', pdfOf([['This is kit.pdf']]));
  await agent.must('draft', { ...KIT, attachments: [file] });
  expect((await sender.send()).outcome).toBe('sent');
  expect(await slack.sent()).toMatchObject([
    { markup: expect.stringMatching(FORMATTED), text: expect.not.stringContaining('first try') },
  ]);
  const ref = refOn(await agent.must('snapshot', { find: 'kit.pdf' }), /link "kit\.pdf"/);
  expect((await agent.must('download', { ref })).sha256).toBe(file.sha256);
});

test('Slack: formatting that its editor drops is an error', async () => {
  slack.reset();
  await sender.openAlone(slack.url);
  expect(await agent.call('draft', { format: 'markdown', body: '# Title' })).toMatchObject({
    error: 'fill_rejected',
    message: expect.stringContaining('cannot take headings'),
  });
});

test("Slack: names in formatted text become mentions, below the owner's words", async () => {
  slack.reset();
  await sender.openAlone(slack.url);
  await slack.page.type('Mine');
  const body = '**Plan** by @Carol Ann, please\n\n- `@Bob` asks @nobody\n- @Bob';
  const { notes } = await agent.must('draft', { format: 'markdown', body });
  expect(notes.at(-1)).toContain('matched @nobody,');
  await sender.send();
  const [{ text, mentions }] = await slack.sent();
  expect([text, mentions.length]).toEqual(['Mine\n*Plan* by @Carol Ann, please\n@Bob asks @nobody\n@Bob', 2]);
});

test('Gmail: empty arguments say what they have cleared', async () => {
  gmail.reset();
  await sender.openAlone(gmail.url);
  const padding = { to: [], cc: [], bcc: [], subject: '', body: '' };
  await agent.must('draft', { to: ['bob@example.test'], subject: 'Kit', body: 'Rope' });
  expect((await agent.must('draft', padding)).notes[0]).toContain(
    'cleared `to` (bob@example.test), `subject`, `body`.',
  );
  expect(String((await agent.must('draft', padding)).notes)).not.toContain('cleared');
});
