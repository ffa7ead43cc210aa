// What may and may not happen around a send while it waits for the owner.
import { afterEach, beforeAll, describe, expect, test } from 'vitest';
import { Controls } from '../../../cli/browser/controls.ts';
import { storedSend } from '../../faults/ledger.ts';
import { inWorker } from '../../support/chrome-ui.ts';
import { FORM, FormDesk, scripted, status, TITLE } from '../../support/form-desk.ts';
import { inTab, refIn, stopWorker, until } from '../../support/index.ts';
import { ApprovalsPage } from '../../support/owner.ts';
import { audit } from '../../ui/screens.ts';

let desk: FormDesk;
beforeAll(async () => {
  desk = await FormDesk.start();
});
afterEach(() => desk.sender.settleAll());

const SAVES = { page: FORM, add: '<p>Saved</p>' };
const receiptOf = ({ request }) => desk.sender.agent.must('send', { ...request, wait_ms: 0 });
const shown = () => desk.sender.approvals.waitingText();

/** The owner brings the agent's tab to the front. */
async function visit({ page }) {
  const tab = await desk.sender.setup.browser.find(({ url }) => url === page.url, 'the tab');
  await tab.send('Page.bringToFront');
  return new Controls(tab);
}

describe('the approval shows', () => {
  test('what an agent set, though it is folded away or its step is gone', async () => {
    const { agent } = desk.sender;
    const form = await desk.open({
      page: `<form method=post action=add><details open><summary>Payee</summary><label>Title <input name=title></label></details>
        <p id=step><label>Account <input onchange="kept.value = value"></label><button type=button onclick="step.remove()">Next</button></p>
        <input type=hidden id=kept name=account><button>Go</button></form>`,
    });
    await agent.must('fill', { fields: [{ ref: refIn(form.page, 'Account'), value: 'XX00-1234' }] });
    for (const name of ['Payee', 'Next']) await agent.must('activate', { ref: refIn(form.page, name) });
    expect((await desk.ask(form)).payload.fields).toEqual([
      { label: 'Title', value: TITLE, set_earlier: true },
      { label: 'Account', value: 'XX00-1234', set_earlier: true },
    ]);
    await expect.poll(shown).toContain('XX00-1234');
    await audit(desk.sender.approvals, 'approvals-set-earlier');
  });

  test('what an agent typed on an earlier page, which this one carries unseen', async () => {
    const second = `<form method=post><input type=hidden name=payee value="${TITLE}"><input type=hidden name=token value=abc><button>Go</button></form>`;
    const page = await desk.sender.agent.must('activate', {
      ref: refIn((await desk.open({ page: FORM, add: second })).page, 'Go'),
    });
    const { payload } = await desk.ask({ page });
    expect(payload).toMatchObject({ fields: [{ label: 'payee', value: TITLE, set_earlier: true }], hidden_fields: 1 });
  });

  test('a field under the headings of its row and column', async () => {
    const row = (name, key) =>
      `<tr><td>${name}<td><select name="fn[${key}]"><option>UPPER</select><td><input name="f[${key}]">`;
    const table = `<table><tr><th>Column<th>Function<th>Value${row('customer', '91ec')}</table>`;
    const form = await desk.open({
      page: `<form method=post>${table}<div><b>Size</b><input name=w><input name=h></div><button>Go</button></form>`,
    });
    expect((await desk.ask(form)).payload.fields).toMatchObject([
      { label: 'customer (Function)', name: 'fn[91ec]' },
      { label: 'customer (Value)', name: 'f[91ec]' },
      { label: 'Size', name: 'w' },
      { label: 'Size', name: 'h' },
    ]);
  });

  test.each(['before the seal', 'while it waits'])('that another tab changed the site %s', async (when) => {
    const other = await desk.sender.setup.postern.agent('other');
    const form = await desk.open({ ...SAVES, shelf: '<button>Add a piano</button>' });
    const shelf = await other.must('open', { url: form.page.url.replace(/page$/, 'shelf') });
    const change = () => other.must('activate', { ref: refIn(shelf, 'Add a piano') });
    if (when === 'before the seal') await change();
    await desk.ask(form);
    if (when === 'while it waits') {
      await expect.poll(shown).toContain(TITLE);
      expect(await shown()).not.toContain('another tab');
      await change();
    }
    await expect.poll(shown).toContain('another tab');
    await other.must('close', { tab: shelf.tab });
  });

  test('that a first try may have arrived, after "It was not sent"', async () => {
    const { sender } = desk;
    const form = await desk.open({ page: scripted('await add(); say("Hm")'), add: status(502) });
    await sender.approve(await desk.ask(form));
    await expect.poll(shown).toMatch(/POST \S+\/add, answered 502/);
    await audit(sender.approvals, 'approvals-request-failed');
    await sender.approvals.answer('It was not sent');
    await until(
      async () => (await sender.agent.must('receipts')).receipts[0].reason === 'owner_checked',
      'the verdict',
    );
    await desk.ask(form);
    await expect.poll(shown).toContain('may have arrived');
  });
});

describe('a seal', () => {
  const HOVER = `<style>#row .actions { display: none } #row:hover .actions { display: block }</style>
    <form id=row method=post action=add><p>Comment by Ann</p><button>Go</button><p class=actions>Edit | Spam</p></form>`;

  test.each([
    [
      'an autosave that rewrites the address',
      scripted('await add(); say("Saved")'),
      'history.replaceState(null, "", "?draft=5")',
      'sent',
    ],
    ['text that shows under the pointer', HOVER, '', 'sent'],
    [
      "others' messages in a log",
      `<h1>Chat</h1><div id=log class=chat-messages><p>Hi</div>${FORM}`,
      'log.innerHTML += "<p>It is $5"',
      'sent',
    ],
    [
      'an address that goes on to another',
      scripted('await add()'),
      'history.pushState(null, "", "?invoice=2")',
      'not_sent',
    ],
    [
      'a rewritten ID',
      scripted('await add()', '<script>history.replaceState(null, "", "?invoice=1")</script>'),
      'history.replaceState(null, "", "?invoice=2")',
      'not_sent',
    ],
    ['an amount that shows under the pointer', HOVER.replace('Edit | Spam', 'Fee: $90'), '', 'not_sent'],
    ['text that a script reveals', HOVER, 'row.querySelector(".actions").style.display = "block"', 'not_sent'],
  ])('after %s', async (_name, page, script, outcome) => {
    const form = await desk.open({ ...SAVES, page });
    const sealed = await desk.ask(form, 'Saved');
    await inTab(desk.sender.setup, (await desk.sender.agent.must('tabs')).tabs[0].url, script);
    const [receipt] = await desk.sender.approve(sealed);
    expect([receipt.outcome, form.posts().length]).toEqual([outcome, Number(outcome === 'sent')]);
  });

  test('keeps its tab from being discarded for as long as it waits', async () => {
    const form = await desk.open(SAVES);
    const read = async (url) => (await chrome.tabs.query({})).find((tab) => tab.url === url).autoDiscardable;
    const isDiscardable = () => inWorker(desk.sender.setup.browser, read, form.page.url);
    await desk.ask(form);
    await expect.poll(isDiscardable).toBe(false);
    await desk.sender.approvals.answer('Deny');
    await expect.poll(isDiscardable).toBe(true);
  });
});

describe('the owner', () => {
  const enter = async (ui) => {
    await ui.focus('Title');
    await ui.page.send('Input.dispatchKeyEvent', {
      type: 'keyDown',
      key: 'Enter',
      text: '\r',
      windowsVirtualKeyCode: 13,
    });
  };
  const clickUnwatched = async (ui, { request }) => {
    const { approvals, setup } = desk.sender;
    await until(async () => (await storedSend(approvals.page, request.snapshot_id)).visited, 'the visit to be noted');
    await stopWorker(setup.browser);
    await ui.click('Go');
  };
  const reloadAndClick = async (ui) => {
    await ui.page.eval('() => { window.old = true; location.reload(); }');
    const hasLoaded = '() => !window.old && document.readyState === "complete"';
    await until(() => ui.page.eval(hasLoaded).catch(() => false), 'the reload');
    await ui.click('Go');
  };

  test.each([
    ['clicks the button', (ui) => ui.click('Go')],
    ['presses Enter', enter],
    ['clicks while the worker is stopped', clickUnwatched],
    ['loads the page again and clicks', reloadAndClick],
  ])('who %s is not told that nothing was sent', async (_name, work) => {
    const form = await desk.open(SAVES);
    const sealed = await desk.ask(form, 'Saved');
    const ui = await visit(form);
    await work(ui, sealed);
    await expect.poll(() => form.posts()).toHaveLength(1);
    await ui.page.close();
    await expect
      .poll(() => receiptOf(sealed), { timeout: 60_000 })
      .toMatchObject({ outcome: 'unknown', reason: 'by_hand' });
    await expect.poll(shown).toContain('You may have sent this yourself');
  });

  test.each([
    ['a second button', (ui) => ui.click('Publish now')],
    ['a shortcut', (ui) => ui.page.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 's', modifiers: 2 })],
  ])('who sends by %s is not told that either', async (_name, work) => {
    const more =
      '<aside><button onclick="add()">Publish now</button></aside><script>onkeydown = ({ ctrlKey }) => ctrlKey && add()</script>';
    const form = await desk.open({ page: scripted('add()', more), add: '{}' });
    const sealed = await desk.ask(form);
    await until(
      async () => !(await storedSend(desk.sender.approvals.page, sealed.request.snapshot_id)).unwatched,
      'the watch',
    );
    await work(await visit(form));
    await expect.poll(() => receiptOf(sealed)).toMatchObject({ outcome: 'unknown', reason: 'by_hand' });
  });

  test('who only looks and types, and then closes the tab, has sent nothing', async () => {
    const form = await desk.open(SAVES);
    const sealed = await desk.ask(form, 'Saved');
    const ui = await visit(form);
    await ui.type('Title', 'Paint the south fence');
    await ui.page.close();
    await expect.poll(() => receiptOf(sealed)).toMatchObject({ outcome: 'not_sent', reason: 'tab_closed' });
  });

  test('can settle, from another browser, a send whose own is gone', async () => {
    const { postern, browser, agent } = desk.sender.setup;
    const [sealed, second] = [
      await desk.ask(await desk.open({ page: FORM, add: status(502, 'Hm') })),
      await postern.pairBrowser(),
    ];
    const approvals = await ApprovalsPage.open(second.browser);
    expect(await desk.sender.approve(sealed)).toMatchObject([{ outcome: 'unknown' }]);
    expect(await approvals.count('It was sent')).toBe(0);
    await browser.close();
    await approvals.shows('another browser profile');
    await audit(approvals, 'approvals-orphan');
    await approvals.answer('It was sent');
    expect(await agent.must('send', sealed.request)).toMatchObject({
      outcome: 'sent',
      evidence: 'owner',
      request: { status: 502 },
    });
    desk = await FormDesk.start();
  });
});
