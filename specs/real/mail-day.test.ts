// A day's jobs on Roundcube in mode "Ask", with their calls and prompts counted, and judged by the mail server.
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { simpleParser } from 'mailparser';
import { beforeAll, expect, test } from 'vitest';
import { pdfOf } from '../support/files.ts';
import { refOn, type ToolResult } from '../support/index.ts';
import { type Roundcube, startRoundcube } from '../support/roundcube.ts';
import { Sender } from '../support/sender.ts';

const INVOICE = `Subject: Invoice\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nSee attached.\n--b
Content-Type: application/pdf\nContent-Disposition: attachment; filename=bill.pdf\nContent-Transfer-Encoding: base64

${pdfOf([['Total due 412.50']]).toString('base64')}\n--b--`;
const BUDGET = 'Subject: Budget\n\nPlease decide.\n\nCarol wrote:\n> The larger one.\n>> The draft is smaller.';
const NOTES = [1, 2, 3, 4, 5, 6, 7].map((number) => `Note ${number}`);
const KIT = { format: 'markdown', body: '**Pack**\n\n- rope\n- [map](https://example.test/m)' };

let sender: Sender;
let mail: Roundcube;
let count = { calls: 0, prompts: 0 };

beforeAll(async () => {
  [sender, mail] = await Promise.all([Sender.start(), startRoundcube()]);
  for (const rest of [INVOICE, BUDGET, ...NOTES.map((subject) => `Subject: ${subject}\n\nx`)])
    mail.receive(`From: bob@example.test\nTo: alice@example.test\nDate: Mon, 21 Dec 2026 10:00:00 +0000\n${rest}\n`);
  await mail.signIn(sender.setup.browser);
  await sender.setup.owner.allow(mail.url);
  await sender.setup.owner.set('Allow reading files', true);
  const database = new Sqlite(join(mail.folder, 'roundcube.db'));
  database.exec(`UPDATE identities SET signature = 'Alice A', standard = 1;
    INSERT INTO identities (user_id, name, email, signature) VALUES (1, 'Sales', 'sales@example.test', 'The sales team');
    INSERT INTO contacts (user_id, name, email, words) VALUES (1, 'Carol Jones', 'cj@example.test', ' carol jones'),
      (1, 'Dan Brown', 'db@example.test', ' dan brown'), (1, 'Dan Green', 'dg@example.test', ' dan green')`);
  database.close();
});

/** The owner says yes to whatever it asks. */
async function attempt(tool: string, args: object = {}): Promise<ToolResult> {
  count.calls++;
  const calling = sender.agent.call(tool, args);
  for (;;) {
    const result = await Promise.race([calling, sleep(100)]);
    if (result) return result;
    for (const label of ['Allow once', 'Approve and send']) {
      if ((await sender.approvals.count(label)) === 0) continue;
      count.prompts++;
      await sender.approvals.answer(label);
    }
  }
}

async function call(tool: string, args: object = {}): Promise<ToolResult> {
  const result = await attempt(tool, args);
  expect(result.error, result.text).toBeUndefined();
  return result;
}

const INBOX = '?_task=mail&_mbox=INBOX';

async function begin(query = INBOX, settings = {}): Promise<ToolResult> {
  await sender.clear();
  mail.configure({ compose_extwin: false, ...settings });
  mail.smtp.delivered.length = 0;
  count = { calls: 0, prompts: 0 };
  return call('open', { url: mail.url + query });
}

const click = (page: ToolResult, line: RegExp) => call('activate', { ref: refOn(page, line) });

async function send() {
  const { snapshot_id, digest } = await call('seal');
  const receipt = await call('send', { snapshot_id, digest, idempotency_key: randomUUID() });
  expect([receipt.outcome, mail.smtp.delivered.length], receipt.text).toEqual(['sent', 1]);
  return mail.smtp.delivered[0];
}

function stored(folder: string) {
  const paths = ['cur', 'new'].map((part) => join(mail.folder, 'mail/alice/Maildir', folder, part));
  const files = paths.flatMap((path) => readdirSync(path).map((name) => join(path, name)));
  return Promise.all(
    files.map(async (file) => ({ ...(await simpleParser(readFileSync(file))), flags: file.split(':2,')[1] ?? '' })),
  );
}

test('the total in an attached PDF, from the inbox', async () => {
  const inbox = await begin();
  expect(inbox.text).toMatch(/"Unread"\n.*link "Invoice"\n(.*\n)?.*"With attachment"/);
  const message = await click(inbox, /link "Invoice"/);
  const { sha256 } = await call('download', { ref: refOn(message, /link "bill\.pdf/) });
  expect((await call('read', { artifact: sha256 })).text).toContain('Total due 412.50');
  expect(count).toEqual({ calls: 4, prompts: 0 });
});

test('a mail with a list, bold and a link', async () => {
  await begin();
  await call('draft', { to: ['bob@example.test'], subject: 'Kit', from: 'sales@example.test', ...KIT });
  const { envelope, message } = await send();
  expect(envelope.from).toBe('sales@example.test');
  expect(message.html).toMatch(/<strong>Pack<.*<li>rope<.*<a href="https:\/\/example\.test\/m".*The sales team/s);
  expect(count).toEqual({ calls: 4, prompts: 1 });
});

test('mail a contact by name', async () => {
  await begin();
  await call('draft', { to: ['Carol Jones'], cc: ['dan green'], subject: 'Hi', body: 'Hello' });
  expect((await send()).envelope.to).toEqual(['cj@example.test', 'dg@example.test']);
  expect(count).toEqual({ calls: 4, prompts: 1 });
});

test('an empty composer is taken, an error lists what a name or a sender could mean, and one call discards', async () => {
  await begin('?_task=mail&_action=compose');
  expect((await attempt('draft', { as: 'new', to: ['Dan'] })).text).toMatch(/2 contacts.*db@example.*dg@example/s);
  expect((await attempt('draft', { from: 'boss@example.test' })).text).toMatch(/none.*alice@example.*sales@example/s);
  expect((await call('draft', { as: 'new', body: 'Never mind' })).draft.to).toEqual([]);
  expect((await call('draft', { finish: 'discard' })).discarded).toBe(true);
  await call('wait', { text: 'Invoice' });
});

test.each([
  ['text', 1],
  ['markdown', 3],
])('shorten a saved reply in %s, from its address', async (format, uid) => {
  const message = await click(await begin(), /link "Budget"/);
  expect(message.text).toMatch(/blockquote\n +"The larger one."\n +blockquote\n +"The draft is smaller."/);
  await call('draft', { as: 'reply', format, body: 'A long\n\nand **winding** version.', finish: 'save' });

  await begin(`?_task=mail&_action=compose&_mbox=Drafts&_draft_uid=${uid}`);
  const result = await call('draft', { body: 'Short.', replace: true, finish: 'save' });
  expect(result).toMatchObject({ saved: true, text: expect.stringContaining('winding') });
  expect(count).toEqual({ calls: 2, prompts: 1 });
  const drafts = (await stored('.Drafts')).filter(({ html }) => Boolean(html) === (format === 'markdown'));
  expect(drafts.map(({ text }) => text)).toEqual([
    expect.stringMatching(/^Short\.\s+On .* wrote:\s+> Please decide.*smaller.*Alice A\s*$/s),
  ]);
});

test('discarding a saved draft takes its copy, and no other', async () => {
  await begin('?_task=mail&_action=compose&_mbox=Drafts&_draft_uid=2');
  expect((await call('draft', { finish: 'discard' })).discarded).toBe(true);
  expect((await stored('.Drafts')).map(({ html }) => Boolean(html))).toEqual([true]);
});

test('a reply in a window of its own ends as sent', async () => {
  await click(await begin(INBOX, { compose_extwin: true }), /link "Budget"/);
  expect((await call('draft', { as: 'reply', body: 'Agreed.' })).notes).toEqual([expect.stringContaining('window')]);
  expect((await send()).message.text).toMatch(/^Agreed\..*Please decide/s);
  await expect.poll(async () => (await sender.agent.must('tabs')).tabs).toHaveLength(1);
});

test('making a folder is housekeeping', async () => {
  const form = await click(await begin('?_task=settings&_action=folders'), /button "Create"/);
  await call('fill', { fields: [{ ref: refOn(form, /textbox "Folder name"/), value: 'Notes' }] });
  const saving = sender.agent.must('activate', { ref: refOn(form, /button "Save"/) });
  await expect.poll(() => sender.approvals.count('Allow for 1 hour')).toBe(1);
  await sender.approvals.answer('Allow once');
  await saving;
  expect([count.prompts, await stored('.Notes')]).toEqual([0, []]);
});

async function pick(subjects: string[]): Promise<ToolResult> {
  const inbox = await begin();
  // Roundcube remembers that it shows the checkboxes.
  const list = /checkbox/.test(inbox.text)
    ? inbox
    : await click(await click(inbox, /link "Select"/), /button "Selection"/);
  const rows = list.text.split(/^ *(?:e\w+ )?row\b/m);
  const boxOf = (subject: string) =>
    refOn({ text: rows.find((row) => row.includes(`"${subject}"`)) ?? '' }, /checkbox/);
  await call('fill', { fields: subjects.map((subject) => ({ ref: boxOf(subject), value: true })) });
  return list;
}

test('move five hand-picked mails, and flag two', async () => {
  const moved = ['Note 1', 'Note 2', 'Note 4', 'Note 6', 'Note 7'];
  const folders = await click(await click(await pick(moved), /button "More"/), /(link|button) "Move to/);
  await call('activate', { ref: refOn(folders, /"Junk"/, -1) });
  expect(count).toEqual({ calls: 7, prompts: 1 });
  await expect.poll(async () => (await stored('.Junk')).map(({ subject }) => subject).sort()).toEqual(moved);

  await click(await click(await pick(['Note 3', 'Invoice']), /button "Mark"/), /button "As flagged"/);
  const flagged = async () =>
    (await stored('')).flatMap(({ flags, subject }) => (flags.includes('F') ? subject : [])).sort();
  await expect.poll(flagged).toEqual(['Invoice', 'Note 3']);
});
