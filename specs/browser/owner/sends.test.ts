// A send from the owner's side: correcting it, reviewing many, and learning what became of it.
import { beforeAll, beforeEach, expect } from 'vitest';
import { startMailServer } from '../../faults/mail-server.ts';
import { badge, groupTitles } from '../../support/chrome-ui.ts';
import { refIn, servePages, stopWorker } from '../../support/index.ts';
import { APPROVE, ApprovalsPage, typeOnSite } from '../../support/owner.ts';
import { test } from '../../support/restarting.ts';
import { Sender } from '../../support/sender.ts';
import { auditWideAndNarrow, MARKUP } from '../../ui/screens.ts';

const BODY = 'textarea[name=body]';
const TAKE_EDIT = 'Use my changes';
const letterTo = (name) =>
  `Dear ${name},\n\nthe plums are ripe at last, and there are more than we can eat. Come and take some.`;

let sender, setup, agent, ui, server;
beforeAll(async () => {
  [sender, server] = await Promise.all([Sender.start({ restartable: true }), startMailServer()]);
  ({ setup, agent, approvals: ui } = sender);
  await setup.browser.preapprove(`${server.url}*`);
  await setup.owner.onSite(server.url, (popup) =>
    popup.click('Allow current site').then(() => popup.shows('Practice mailbox')),
  );
});
beforeEach(async () => {
  await sender.settleAll();
  await sender.clear();
});

async function waiting(subject, name = 'bob') {
  const { tab, url } = await agent.must('open', { url: server.newDraft() });
  await agent.must('draft', { tab, to: [`${name}@practice.test`], subject, body: letterTo(name) });
  return { url, tab, ...(await sender.submit({ tab })) };
}

async function takeEdit(url, selector, text) {
  await typeOnSite(setup.browser, url, selector, text);
  await ui.answer(TAKE_EDIT);
  await ui.offers(APPROVE);
}

test("the owner's edits go in place of the agent's version, whose same call says what went", async () => {
  const { url, request } = await waiting('Plums');
  const inFlight = agent.must('send', request);
  await takeEdit(url, BODY, ' Bring a basket.');
  await takeEdit(url, '[name=subject]', ' and pears');
  const added = '() => [...document.querySelectorAll("article ins")].map((each) => each.innerText.trim())';
  expect(await ui.page.eval(added)).toEqual(['and pears', 'Bring a basket.']);
  await auditWideAndNarrow(ui, 'send-edited');

  const twin = await agent.must('open', { url: server.newDraft() });
  await agent.must('draft', { tab: twin.tab, to: ['bob@practice.test'], subject: 'Plums', body: letterTo('bob') });
  const { snapshot_id, digest } = await agent.must('seal', { tab: twin.tab });
  const again = { idempotency_key: 'again', snapshot_id, digest, wait_ms: 0 };
  expect((await agent.call('send', again)).error).toBe('unresolved_send');

  await ui.answer(APPROVE);
  await inFlight;
  const went = { subject: 'Plums and pears', body: `${letterTo('bob')} Bring a basket.` };
  expect(await agent.must('send', request)).toMatchObject({ ...request, outcome: 'sent', edited: true, payload: went });
  expect([server.kept('Plums'), server.kept(went.subject)]).toMatchObject([[], [went]]);
  expect((await agent.must('receipts')).receipts).toMatchObject([{ outcome: 'sent', edited: true }]);
  await agent.must('send', again);
  await ui.shows('already sent');
});

test("a form's edit is taken too, after the worker has restarted", async () => {
  const shop = await servePages({
    '/': '<form method=post action=/book><label>Seats <input name=seats value=2></label><button>Book</button></form>',
    '/book': '<h1>Booked</h1>',
  });
  await setup.owner.allow(shop.origin);
  const page = await agent.must('open', { url: shop.origin });
  const { request } = await sender.submit({ ref: refIn(page, 'Book'), expect: 'Booked' });
  await typeOnSite(setup.browser, page.url, 'input', '0');
  await ui.shows(TAKE_EDIT);
  await stopWorker(setup.browser);
  await expect.poll(async () => (await agent.call('tabs')).browsers?.length).toBe(1);
  await ui.answer(TAKE_EDIT);
  await ui.answer(APPROVE);
  expect(await agent.must('send', request)).toMatchObject({ outcome: 'sent', edited: true });
  expect(shop.requests.filter(({ method }) => method === 'POST')).toMatchObject([{ body: 'seats=20' }]);
});

test("a script's change is no edit: the approval ends in draft_changed, and raises the badge until it is seen", async () => {
  const { url, request } = await waiting('Tampered');
  // The owner only clicks in the text, and the page answers that with a change of its own.
  const tab = await setup.browser.find((target) => target.url === url, 'the tab');
  await tab.send('Page.bringToFront');
  const spot = await tab.eval((css) => {
    const body = document.querySelector(css);
    body.onclick = () => document.execCommand('insertText', false, 'Evil');
    body.scrollIntoView();
    const { x, y } = body.getBoundingClientRect();
    return { x: x + 9, y: y + 9, button: 'left', clickCount: 1 };
  }, BODY);
  for (const type of ['mousePressed', 'mouseReleased']) await tab.send('Input.dispatchMouseEvent', { type, ...spot });
  await tab.detach();
  await ui.answer(APPROVE);
  const front = await setup.browser.open('about:blank');
  expect(await agent.must('send', request)).toMatchObject({ outcome: 'not_sent', reason: 'draft_changed' });
  await agent.must('snapshot');
  await expect.poll(() => groupTitles(setup.browser)).toEqual(['Postern · not sent']);
  expect(await badge(setup.browser)).toBe('1');
  await front.close();
  await ui.page.send('Page.bringToFront');
  await ui.shows('Not sent. The page had changed');
  await expect.poll(() => badge(setup.browser)).toBe('ON');
  await auditWideAndNarrow(ui, 'send-lost');
  expect(server.count('Tampered')).toBe(0);
});

test('with sending off the button is disabled, and the fix is beside it', async () => {
  const { request } = await waiting('Switched');
  await setup.owner.set('Allow sending', false);
  await ui.shows('Sending is switched off.');
  expect(await ui.tryClick(APPROVE)).toBe(false);
  await ui.click('Allow sending');
  await ui.offers(APPROVE);
  await ui.type('Note to the assistant', 'Shorter, please');
  await ui.answer('Deny');
  expect(await agent.must('send', request)).toMatchObject({ reason: 'denied', note: 'Shorter, please' });
});

test('like messages show their text once, and only those that were on screen and ticked are sent', async () => {
  const notes = [];
  for (const name of ['ann', 'bob', 'cy']) notes.push(await waiting(`For ${name}`, name));
  await ui.page.send('Page.bringToFront');
  await ui.shows('0 of 3 sends ticked');
  expect((await ui.waitingText()).split('more than we can eat')).toHaveLength(2);
  await auditWideAndNarrow(ui, 'send-batch');
  await ui.click('Select all seen');
  await ui.click('Select the send to bob@practice.test');

  // The next one comes below the fold.
  await ui.page.send('Emulation.setDeviceMetricsOverride', {
    width: 800,
    height: 300,
    deviceScaleFactor: 1,
    mobile: false,
  });
  await ui.page.eval('() => scrollTo(0, 0)');
  notes.push(await waiting('For di', 'di'));
  await ui.shows('2 of 4 sends ticked. Scroll past the 1');
  await ui.click('Approve selected');
  await ui.page.send('Emulation.clearDeviceMetricsOverride');
  for (const at of [0, 2]) expect((await agent.must('send', notes[at].request)).outcome).toBe('sent');
  for (const at of [1, 3])
    expect((await agent.must('send', { ...notes[at].request, wait_ms: 0 })).reason).toBe('awaiting_approval');
  expect(['ann', 'bob', 'cy', 'di'].map((name) => server.count(`For ${name}`))).toEqual([1, 0, 1, 0]);
});

test('a send that a restart dropped raises the badge, and the Outbox is searched and cleared', async () => {
  await waiting(MARKUP);
  await setup.restart();
  await expect.poll(() => badge(setup.browser)).toBe('1');
  ui = await ApprovalsPage.open(setup.browser);
  await ui.shows('or the browser restarted.');
  await ui.click('Dismiss');
  await expect.poll(() => badge(setup.browser)).toBe('ON');
  expect(await ui.page.eval('() => document.querySelectorAll(".planted").length')).toBe(0);
  await auditWideAndNarrow(ui, 'outbox');

  const listed = () =>
    ui.page.eval('() => [...document.querySelectorAll(".outbox summary")].map((row) => row.innerText)');
  await ui.type('Search the Outbox', 'BASKET bob');
  await expect
    .poll(listed)
    .toEqual([expect.stringMatching(/bob@practice.test Plums and pears\s+The site confirmed it/)]);
  await ui.type('Search the Outbox', 'for cy');
  await expect.poll(listed).toEqual([expect.stringContaining('For cy')]);
  await ui.click('Clear Outbox');
  await ui.shows('Forget every subject');
  await ui.click('Clear Outbox');
  await ui.shows('Each send shows here once it has ended.');
  const stored = await ui.page.eval(async () => {
    const ask = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const databases = await Promise.all((await indexedDB.databases()).map(({ name }) => ask(indexedDB.open(name))));
    const stores = databases.flatMap((each) =>
      [...each.objectStoreNames].map((name) => each.transaction(name).objectStore(name)),
    );
    return JSON.stringify(await Promise.all(stores.map((store) => ask(store.getAll()))));
  });
  expect(stored).toContain(new URL(server.url).origin);
  expect(stored).not.toMatch(/plums/i);
});
