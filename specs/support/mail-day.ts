// A mailbox on Roundcube in mode "Ask", an agent whose calls and prompts are counted, and what the mail server holds.
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { simpleParser } from 'mailparser';
import { expect } from 'vitest';
import { sqlite } from '../../receipts/sqlite.ts';
import { pdfOf } from './files.ts';
import { refOn, type ToolResult } from './index.ts';
import { type Roundcube, startRoundcube } from './roundcube.ts';
import { Sender } from './sender.ts';

const INVOICE = `Subject: Invoice\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nSee attached.\n--b
Content-Type: application/pdf\nContent-Disposition: attachment; filename=bill.pdf\nContent-Transfer-Encoding: base64

${pdfOf([['Total due 412.50']]).toString('base64')}\n--b--`;
const BUDGET = 'Subject: Budget\n\nPlease decide.\n\nCarol wrote:\n> The larger one.\n>> The draft is smaller.';
const NOTES = [1, 2, 3, 4, 5, 6, 7].map((number) => `Note ${number}`);
export const KIT = { format: 'markdown', body: '**Pack**\n\n- rope\n- [map](https://example.test/m)' };

export let sender: Sender;
let mail: Roundcube;
export let count = { calls: 0, prompts: 0 };

export async function startMailDay(): Promise<void> {
  [sender, mail] = await Promise.all([Sender.start(), startRoundcube()]);
  for (const rest of [INVOICE, BUDGET, ...NOTES.map((subject) => `Subject: ${subject}\n\nx`)])
    mail.receive(`From: bob@example.test\nTo: alice@example.test\nDate: Mon, 21 Dec 2026 10:00:00 +0000\n${rest}\n`);
  await mail.signIn(sender.setup.browser);
  await sender.setup.owner.allow(mail.url);
  await sender.setup.owner.set('Allow reading files', true);
  const database = new (sqlite())(join(mail.folder, 'roundcube.db'));
  database.exec(`UPDATE identities SET signature = 'Alice A', standard = 1;
    INSERT INTO identities (user_id, name, email, signature) VALUES (1, 'Sales', 'sales@example.test', 'The sales team');
    INSERT INTO contacts (user_id, name, email, words) VALUES (1, 'Carol Jones', 'cj@example.test', ' carol jones'),
      (1, 'Dan Brown', 'db@example.test', ' dan brown'), (1, 'Dan Green', 'dg@example.test', ' dan green')`);
  database.close();
}

/** The owner says yes to whatever it asks. */
export async function attempt(tool: string, args: object = {}): Promise<ToolResult> {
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

export async function call(tool: string, args: object = {}): Promise<ToolResult> {
  const result = await attempt(tool, args);
  expect(result.error, result.text).toBeUndefined();
  return result;
}

export const INBOX = '?_task=mail&_mbox=INBOX';

export async function begin(query = INBOX, settings = {}): Promise<ToolResult> {
  await sender.clear();
  mail.configure({ compose_extwin: false, ...settings });
  mail.smtp.delivered.length = 0;
  count = { calls: 0, prompts: 0 };
  return call('open', { url: mail.url + query });
}

export const click = (page: ToolResult, line: RegExp) => call('activate', { ref: refOn(page, line) });

export async function send() {
  const { snapshot_id, digest } = await call('seal');
  const receipt = await call('send', { snapshot_id, digest, idempotency_key: randomUUID() });
  expect([receipt.outcome, mail.smtp.delivered.length], receipt.text).toEqual(['sent', 1]);
  return mail.smtp.delivered[0];
}

export function stored(folder: string) {
  const paths = ['cur', 'new'].map((part) => join(mail.folder, 'mail/alice/Maildir', folder, part));
  const files = paths.flatMap((path) => readdirSync(path).map((name) => join(path, name)));
  return Promise.all(
    files.map(async (file) => ({ ...(await simpleParser(readFileSync(file))), flags: file.split(':2,')[1] ?? '' })),
  );
}

export async function pick(subjects: string[]): Promise<ToolResult> {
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

/** Saves a reply, which gets this number among the drafts, and then shortens it from its address. */
export async function shortenSavedReply(format: string, uid: number): Promise<void> {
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
}
