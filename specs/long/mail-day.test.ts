// Drafts, windows, folders and marks on Roundcube, judged by the mail server.
import { beforeAll, expect, test } from 'vitest';
import { refOn } from '../support/index.ts';
import {
  attempt,
  begin,
  call,
  click,
  count,
  INBOX,
  pick,
  send,
  sender,
  shortenSavedReply,
  startMailDay,
  stored,
} from '../support/mail-day.ts';

beforeAll(startMailDay);

test('an empty composer is taken, an error lists what a name or a sender could mean, and one call discards', async () => {
  await begin('?_task=mail&_action=compose');
  expect((await attempt('draft', { as: 'new', to: ['Dan'] })).text).toMatch(/2 contacts.*db@example.*dg@example/s);
  expect((await attempt('draft', { to: ['arol'] })).text).toMatch(/no contact.*Carol Jones/s);
  expect((await attempt('draft', { from: 'boss@example.test' })).text).toMatch(/none.*alice@example.*sales@example/s);
  expect((await call('draft', { as: 'new', body: 'Never mind' })).draft.to).toEqual([]);
  const discarding = sender.agent.must('draft', { finish: 'discard' });
  await sender.approvals.shows('Never mind');
  await sender.approvals.answer('Allow once');
  expect((await discarding).discarded).toBe(true);
  await call('wait', { text: 'Invoice' });
});

test.each([
  ['text', 1],
  ['markdown', 3],
])('a saved reply in %s is shortened', shortenSavedReply);

test('discarding a saved draft takes its copy, and no other', async () => {
  await begin('?_task=mail&_action=compose&_mbox=Drafts&_draft_uid=2');
  expect((await call('draft', { finish: 'discard' })).discarded).toBe(true);
  expect((await stored('.Drafts')).map(({ html }) => Boolean(html))).toEqual([true]);
});

test('a reply that the site would open in a window is written in the tab', async () => {
  await begin(`${INBOX}&_action=show&_uid=1`, { compose_extwin: true });
  await call('draft', { as: 'reply', body: 'Agreed.' });
  expect((await sender.agent.must('tabs')).tabs).toHaveLength(1);
  expect((await send()).message.text).toMatch(/^Agreed\..*wrote:/s);
});

test('a composer that is in a window of its own ends as sent', async () => {
  const inbox = await begin(INBOX, { compose_extwin: true });
  await click(inbox, /link "Budget"/);
  const { opened } = await click(await call('snapshot'), /button "Reply"/);
  await call('wait', { tab: opened[0], text: 'Subject' });
  await call('draft', { tab: opened[0], body: 'Agreed.' });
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

test("an attachment's viewer gives the file, from its frame and from its button, with no prompt", async () => {
  const { opened } = await click(await click(await begin(), /link "Invoice"/), /link "bill\.pdf/);
  await call('wait', { tab: opened[0], text: 'Download' });
  const viewer = await call('snapshot', { tab: opened[0] });
  for (const line of [/iframe/, /button "Download"/])
    expect((await call('download', { ref: refOn(viewer, line) })).name).toBe('bill.pdf');
  expect(count.prompts).toBe(0);
});

test('hand-picked mails are flagged together', async () => {
  await click(await click(await pick(['Note 3', 'Invoice']), /button "Mark"/), /button "As flagged"/);
  const flagged = async () =>
    (await stored('')).flatMap(({ flags, subject }) => (flags.includes('F') ? subject : [])).sort();
  await expect.poll(flagged).toEqual(['Invoice', 'Note 3']);
});
