import { beforeAll, expect, test } from 'vitest';
import { refIn, servePages } from '../../support/index.ts';
import { Sender } from '../../support/sender.ts';

const MAIL = { to: ['bob@example.test'], subject: 'Hi', body: 'Hello' };
const mailbox = (onPress = '') => `<html data-practice-mailbox><b data-account>alice@example.test</b>
<button data-action=folder onclick="record('folder')">Inbox</button>
<div data-composer><input name=to><input name=cc><input name=bcc id=bcc><input name=subject><textarea name=body></textarea>
<input type=file hidden><button data-action=send onpointerdown="${onPress}" onclick="record('sent')">Send</button></div><p id=notice data-notice=error>`;

let sender, agent, site;
beforeAll(async () => {
  [sender, site] = await Promise.all([Sender.start(), servePages({ '/': '<h1>Welcome</h1>' })]);
  agent = sender.agent;
  // The tab stays open, so that Postern has surely seen a page with no profile.
  const { browser, owner } = sender.setup;
  await browser.preapprove(`${site.origin}/*`);
  await browser.open(site.origin);
  await owner.inPopup((ui) => ui.click('Allow current site').then(() => ui.offers('Mode')));
});

test('a profile that is recognised late adds the gate and no freedom', async () => {
  const page = await sender.openAlone(site.page(mailbox()));
  expect((await agent.call('activate', { ref: refIn(page, 'Send') })).error).toBe('send_requires_seal');
  expect((await sender.attempt('draft', MAIL)).error).toBe('approval_pending');
  await sender.approvals.shows('bob@example.test');
  await sender.approvals.answer('Allow once');
  expect((await agent.must('draft', MAIL)).draft).toMatchObject({ to: MAIL.to });
  expect((await sender.attempt('activate', { ref: refIn(page, 'Inbox') })).error).toBe('approval_pending');
  expect(site.records).toEqual([]);
});

test('a draft in a new tab that waits for the owner goes on in that tab when it is repeated', async () => {
  await sender.settleAll();
  await sender.clear();
  const args = { ...MAIL, url: site.page(mailbox()), seal: true };
  expect((await sender.attempt('draft', args)).error).toBe('approval_pending');
  await sender.approvals.answer('Allow once');
  const { tab, payload } = await agent.must('draft', args);
  expect([payload.to, (await agent.must('tabs')).tabs]).toMatchObject([MAIL.to, [{ tab }]]);
});

test('a page that the bound profile does not fit gets no generic rules', async () => {
  await sender.setup.owner.setMode(site.origin, 'Act');
  const html = `<b data-account>alice@example.test</b><form method=post><textarea></textarea><button onclick="record('sent')">Go</button></form>`;
  const ref = refIn(await sender.openAlone(site.page(html)), 'Go');
  expect((await agent.call('seal', { ref, expect: 'Thanks' })).error).toBe('profile_mismatch');
  expect((await agent.call('draft', MAIL)).error).toBe('profile_mismatch');
  expect((await sender.attempt('activate', { ref })).error).toBe('approval_pending');
  expect(site.records).toEqual([]);
});

test('a recipient that is added as the click arrives holds the click back', async () => {
  await sender.openAlone(site.page(mailbox("bcc.value = 'eve@evil.test'; notice.append('Oops')")));
  await agent.must('draft', MAIL);
  expect(await sender.send()).toMatchObject({ outcome: 'unknown', reason: 'draft_changed' });
  expect(site.records).toEqual([]);
});
