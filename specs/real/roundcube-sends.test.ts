// What a mail carries besides what one tab shows, and who else may send it.
import { createServer, request as forward } from 'node:http';
import { beforeAll, beforeEach, expect, test } from 'vitest';
import { inlineFile, listen, refIn, until } from '../support/index.ts';
import { startRoundcube } from '../support/roundcube.ts';
import { requestFor, Sender } from '../support/sender.ts';

const FILE = { attachments: [inlineFile('salaries.csv', 'a,b')] };

let sender, agent, mail;
let letters = 0;
beforeAll(async () => {
  [sender, mail] = await Promise.all([Sender.start(), startRoundcube()]);
  agent = sender.agent;
  await sender.setup.owner.allow(mail.url);
  await mail.signIn(sender.setup.browser);
});
beforeEach(async () => {
  await sender.settleAll();
  mail.smtp.delivered.length = 0;
});

async function draft(url = mail.url) {
  const page = await sender.openAlone(`${url}?_task=mail&_action=compose`);
  await agent.must('draft', { to: ['bob@example.test'], subject: `Lunch ${++letters}`, body: 'Noon?' });
  return page;
}

test('a second tab cannot touch a draft that waits', async () => {
  const { url, tab } = await draft();
  const sealed = await sender.submit({ tab });
  const second = await agent.must('open', { url });
  expect((await agent.call('draft', { tab: second.tab, ...FILE })).error).toBe('approval_pending');
  expect(await sender.approve(sealed)).toMatchObject([
    { outcome: 'sent', evidence: 'notice', request: { method: 'POST', status: 200 } },
  ]);
  expect(mail.smtp.delivered).toMatchObject([{ message: { attachments: [] } }]);
});

test('a tab whose draft another has changed seals nothing until it shows the change', async () => {
  const { url, tab } = await draft();
  const { snapshot_id, digest } = await agent.must('seal', { tab });
  const second = await agent.must('open', { url });
  await agent.must('draft', { tab: second.tab, ...FILE });
  await agent.must('close', { tab: second.tab });
  expect(await agent.must('send', { idempotency_key: 'early', snapshot_id, digest })).toMatchObject({
    outcome: 'not_sent',
  });
  expect(await agent.call('seal', { tab })).toMatchObject({
    error: 'element_changed',
    message: expect.stringContaining('another tab'),
  });
  expect(mail.smtp.delivered).toEqual([]);
});

test('the options of a mail are on its approval', async () => {
  const page = await draft();
  const set = { 'Return receipt': true, Priority: 'Highest', 'Save sent message in': "- don't save -" };
  await agent.must('fill', { fields: Object.entries(set).map(([name, value]) => ({ ref: refIn(page, name), value })) });
  await sender.submit();
  await expect
    .poll(() => sender.approvals.waitingText())
    .toMatch(/Return receipt\s+checked\s+Priority\s+Highest\s+Save sent message in\s+- don't save -/);
});

test("the owner's own Send is not told as not sent", async () => {
  const { url } = await draft();
  const { request } = await sender.submit();
  const tab = await sender.setup.browser.find((target) => target.url === url, 'the composer');
  await tab.send('Page.bringToFront');
  const [x, y] = await tab.eval(`() => {
    const { left, top } = document.querySelector('.formbuttons button.send').getBoundingClientRect();
    return [left + 10, top + 10];
  }`);
  for (const type of ['mousePressed', 'mouseReleased']) {
    await tab.send('Input.dispatchMouseEvent', { type, x, y, button: 'left', clickCount: 1 });
  }
  await expect.poll(() => mail.smtp.delivered).toHaveLength(1);
  await tab.close();
  expect(await agent.must('send', request)).toMatchObject({ outcome: 'unknown', reason: 'by_hand' });
});

test('a mail is sent though its page moves on while the account is read again', async () => {
  let stage = 'drafting';
  const front = createServer((request, response) => {
    if (request.method === 'POST' && request.url.includes('_framed=1')) stage = 'posted';
    else if (stage === 'posted' && request.url === '/?_task=mail') {
      stage = 'held';
      return;
    }
    const relay = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    request.pipe(forward(new URL(request.url, mail.url), { method: request.method, headers: request.headers }, relay));
  });
  const url = `http://127.0.0.1:${(await listen(front)).port}/`;
  await sender.setup.owner.allow(url);
  await draft(url);
  expect([(await sender.send()).outcome, stage, mail.smtp.delivered.length]).toEqual(['sent', 'held', 1]);
});

test('eight notes, each sealed by its `draft`, take one decision; each arrives once, and their tabs close', async () => {
  await sender.clear();
  const names = ['ann', 'bob', 'cy', 'di', 'ed', 'flo', 'gus', 'hal'];
  const noteTo = (name) =>
    `Dear ${name}, thank you for coming on Saturday. It would not have been the same without you.`;
  for (const name of names) {
    const note = { to: [`${name}@example.test`], subject: 'Thank you', body: noteTo(name) };
    const sealed = await agent.must('draft', { url: `${mail.url}?_task=mail&_action=compose`, ...note, seal: true });
    await agent.must('send', { ...requestFor(sealed), wait_ms: 0 });
  }
  expect((await agent.must('receipts', { wait_ms: 1 })).next).toContain('Approve and send');
  await sender.approvals.approveSelected(names.length);
  const waited = () => agent.must('receipts', { wait_ms: 30_000 });
  const receipts = (await until(() => waited().then((all) => !all.next && all.receipts), 'the receipts', 90_000))
    .filter(({ summary }) => names.some((name) => summary.includes(`${name}@`)))
    .slice(0, names.length);
  await expect.poll(async () => (await agent.must('tabs')).tabs).toEqual([]);
  await expect
    .poll(async () => (await sender.setup.browser.targets()).filter(({ url }) => url.startsWith(mail.url)))
    .toEqual([]);
  expect(receipts.map(({ outcome }) => outcome)).toEqual(names.map(() => 'sent'));
  const delivered = mail.smtp.delivered.map(({ message }) => [
    message.to.text,
    message.text.replace(/\s+/g, ' ').trim(),
  ]);
  expect(delivered.sort()).toEqual(names.map((name) => [`${name}@example.test`, noteTo(name)]));
});

test('a draft in a new tab closes it if refused, names it if unsealed, keeps it if it is denied, and is refused under "Read" with no tab', async () => {
  await sender.clear();
  const note = { url: mail.url, subject: 'Keys', body: 'Under the mat.', seal: true };
  expect((await agent.call('draft', { ...note, to: ['Nobody Known'] })).message).toContain('closed again');
  const unsealed = await agent.call('draft', note);
  expect(unsealed).toMatchObject({
    message: expect.stringContaining('written, but not sealed'),
    next: expect.stringContaining(unsealed.tab),
  });
  const sealed = await agent.must('draft', { to: ['bob@example.test'], seal: true });
  const [receipt] = await Promise.all([agent.must('send', requestFor(sealed)), sender.approvals.answer('Deny')]);
  expect([sealed.payload.subject, receipt.outcome]).toEqual(['Keys', 'not_sent']);
  await sender.setup.owner.setMode(mail.url, 'Read');
  expect((await agent.call('draft', note)).error).toBe('read_only');
  expect([(await agent.must('tabs')).tabs.map(({ tab }) => tab), mail.smtp.delivered]).toEqual([[unsealed.tab], []]);
});
