// Five jobs of a day's mail on Roundcube, within their calls and prompts. specs/long has the jobs around them.
import { beforeAll, expect, test } from 'vitest';
import { refOn } from '../support/index.ts';
import {
  begin,
  call,
  click,
  count,
  KIT,
  pick,
  send,
  shortenSavedReply,
  startMailDay,
  stored,
} from '../support/mail-day.ts';

beforeAll(startMailDay);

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

test('shorten a saved draft, from its address', () => shortenSavedReply('text', 1));

test('move five hand-picked mails', async () => {
  const moved = ['Note 1', 'Note 2', 'Note 4', 'Note 6', 'Note 7'];
  const folders = await click(await click(await pick(moved), /button "More"/), /(link|button) "Move to/);
  await call('activate', { ref: refOn(folders, /"Junk"/, -1) });
  expect(count).toEqual({ calls: 7, prompts: 1 });
  await expect.poll(async () => (await stored('.Junk')).map(({ subject }) => subject).sort()).toEqual(moved);
});

test('a row is selected by a click on it, and more with Shift', async () => {
  const inbox = await begin();
  const first = await call('activate', { ref: refOn(inbox, / row$/, -2) });
  const both = await call('activate', { ref: refOn(inbox, / row$/, -1), modifiers: ['Shift'] });
  expect([first.text, both.text]).toEqual(Array(2).fill(expect.stringMatching(/row \[selected/)));
});
