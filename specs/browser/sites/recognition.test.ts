import { beforeAll, expect, test } from 'vitest';
import { Desk } from '../../support/desk.ts';
import { refIn, servePages } from '../../support/index.ts';

const MAIL = { to: ['bob@example.test'], subject: 'Hi', body: 'Hello' };
const mailbox = (onPress = '') => `<html data-practice-mailbox><b data-account>alice@example.test</b>
<button data-action=folder onclick="record('folder')">Inbox</button>
<div data-composer><input name=to><input name=cc><input name=bcc id=bcc><input name=subject><textarea name=body></textarea>
<input type=file hidden><button data-action=send onpointerdown="${onPress}" onclick="record('sent')">Send</button></div><p id=notice data-notice=error>`;

let desk, agent, site;
beforeAll(async () => {
  [desk, site] = await Promise.all([Desk.start(), servePages({ '/': '<h1>Welcome</h1>' })]);
  agent = desk.agent;
  // The tab stays open, so that Postern has surely seen a page with no profile.
  const { browser, owner } = desk.setup;
  await browser.preapprove(`${site.origin}/*`);
  await browser.open(site.origin);
  await owner.inPopup((ui) => ui.click('Allow current site').then(() => ui.offers('Mode')));
});

test('a profile that is recognised late adds the gate and no freedom', async () => {
  const page = await desk.openAlone(site.page(mailbox()));
  expect((await agent.call('activate', { ref: refIn(page, 'Send') })).error).toBe('send_requires_seal');
  expect((await desk.attempt('draft', MAIL)).error).toBe('approval_pending');
  await desk.approvals.shows('bob@example.test');
  await desk.answer('Allow once');
  expect((await agent.must('draft', MAIL)).draft).toMatchObject({ to: MAIL.to });
  expect((await desk.attempt('activate', { ref: refIn(page, 'Inbox') })).error).toBe('approval_pending');
  expect(site.records).toEqual([]);
});

test('a page that the bound profile does not fit gets no generic rules', async () => {
  await desk.setup.owner.setMode(site.origin, 'Act');
  const html = `<b data-account>alice@example.test</b><form method=post><textarea></textarea><button onclick="record('sent')">Go</button></form>`;
  const ref = refIn(await desk.openAlone(site.page(html)), 'Go');
  expect((await agent.call('seal', { ref, expect: 'Thanks' })).error).toBe('profile_mismatch');
  expect((await agent.call('draft', MAIL)).error).toBe('profile_mismatch');
  expect((await desk.attempt('activate', { ref })).error).toBe('approval_pending');
  expect(site.records).toEqual([]);
});

test('a recipient that is added as the click arrives holds the click back', async () => {
  await desk.openAlone(site.page(mailbox("bcc.value = 'eve@evil.test'; notice.append('Oops')")));
  await agent.must('draft', MAIL);
  expect(await desk.send()).toMatchObject({ outcome: 'unknown', reason: 'draft_changed' });
  expect(site.records).toEqual([]);
});
