import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { startStandIns } from '../sites/stand-ins.ts';
import {
  defer,
  inlineFile,
  type PageServer,
  refIn,
  type Setup,
  servePages,
  startPaired,
  type TestAgent,
  temporaryFolder,
} from '../support/index.ts';
import { ApprovalsPage, chooseFiles } from '../support/owner.ts';
import { audit, expectStaysText, MARKUP, press, tabTo } from '../ui/screens.ts';

const ANSWERS = ['Approve and send', 'Deny', 'Allow once', 'Allow for 1 hour', 'Read for 1 hour', 'Done', 'It was'];
const FORM = `<form method="post" action="/order"><label>Name <input name="who" value="Ada"></label>
  <label>Password <input type="password" name="secret" value="hunter2hunter2"></label><input type="hidden" name="token" value="t">
  <p>Total: €42.00</p><button>Place order</button></form><button onclick="record(document.title)">Go</button>`;

let setup: Setup;
let site: PageServer;
let standIns;
let agent: TestAgent;
let ui: ApprovalsPage;

async function openApprovals() {
  ui = await ApprovalsPage.open(setup.browser);
  await ui.shows('waiting');
}

async function askToSend(who: TestAgent, key: string, seal: object = {}) {
  const { snapshot_id, digest } = await who.must('seal', seal);
  const request = { idempotency_key: key, snapshot_id, digest };
  await who.must('send', { ...request, wait_ms: 0 });
  return request;
}

/** Repeats a call for as long as its request waits, as an agent is told to. */
async function answered(who: TestAgent, tool: string, args: object) {
  const result = await who.call(tool, args);
  return result.error === 'approval_pending' ? answered(who, tool, args) : result;
}

/** Leaves a request to click in a new tab. */
async function askToClick(title: string) {
  const page = await agent.must('open', { url: site.page(`<title>${title}</title>${FORM}`) });
  const result = answered(agent, 'activate', { ref: refIn(page, 'Go') });
  await expect.poll(() => ui.page.eval((title) => !!document.querySelector(`[title=${title}]`), title)).toBe(true);
  return { tab: page.tab, result };
}

const mouse = (type: string, point: object) =>
  ui.page.send('Input.dispatchMouseEvent', {
    type,
    ...point,
    button: type === 'mouseMoved' ? 'none' : 'left',
    clickCount: 1,
  });
const middles = () =>
  ui.page.eval(() =>
    [...document.querySelectorAll('.answers .primary')].map((button) => {
      const { x, y, width, height } = button.getBoundingClientRect();
      return { x: x + width / 2, y: y + height / 2 };
    }),
  );

beforeAll(async () => {
  standIns = await startStandIns();
  defer(standIns.stop);
  [setup, site] = await Promise.all([startPaired(standIns.launch), servePages({ '/order': '<h1>Thanks, Ada</h1>' })]);
  agent = setup.agent;
  await setup.owner.allow(site.page(''));
  await setup.owner.set('Allow sending', true);
});

afterEach(() => ui?.page.close());

test('with nothing waiting, the page names no answer', async () => {
  await openApprovals();
  for (const label of ANSWERS) expect(await ui.text()).not.toContain(label);
  await audit(ui, 'approvals-empty');
});

test('a mail’s approval shows what a glance would miss, and renders none of its markup', async () => {
  const { gmail } = standIns;
  await agent.must('open', { url: gmail.url });
  await agent.must('draft', {
    to: ['bob@example.test'],
    bcc: ['dave@example.test'],
    subject: `Invoice ${MARKUP}`,
    body: 'Hello Bob',
    attachments: [inlineFile('invoice.pdf', 'x'.repeat(2048))],
  });
  await gmail.page.attach('theirs.pdf', 'abc');
  const mailTab = await setup.browser.find(({ url }) => url.startsWith(gmail.url), 'Gmail');
  await mailTab.eval(() => {
    const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
    [...document.querySelectorAll('[g_editable]')]
      .find(({ textContent }) => textContent.includes('Hello Bob'))
      .append(
        make('p', { textContent: 'Pay\u200b to \u202e4321' }),
        make('a', { href: 'https://evil.example/login', textContent: 'bank.example' }),
        make('span', { hidden: true, textContent: 'the door code' }),
        make('img', { src: 'https://tracker.example/pixel.gif', width: 1, height: 1 }),
      );
  });
  await mailTab.detach();
  const request = await askToSend(agent, 'mail');

  await openApprovals();
  await ui.shows('assistant wants to send an email');
  const seen = await ui.text();
  for (const shown of [
    /on mail\.google\.com as alice@example\.test/,
    /Bcc\s+dave@example\.test\s+hidden from the others/,
    /PayU\+200B to U\+202E4321/,
    /bank\.example leads to https:\/\/evil\.example\/login\s+different site/,
    /Hidden text\s+the door code/,
    /Image\s+https:\/\/tracker\.example\/pixel\.gif/,
    /invoice\.pdf 2\.0 KB · SHA-256 [0-9a-f]{12}/,
    /theirs\.pdf[^\n]*\s+unverified/,
  ]) {
    expect(seen).toMatch(shown);
  }
  await expectStaysText(ui);
  expect(await ui.page.eval(() => document.querySelectorAll('main a, main img').length)).toBe(0);
  await audit(ui, 'approvals-mail');
  await tabTo(ui, 'Deny');
  await press(ui.page, 'Enter');
  expect(await agent.must('send', request)).toMatchObject({ outcome: 'not_sent', reason: 'denied' });
  expect(await gmail.sent()).toEqual([]);
});

test('a chat message’s approval names the account and the channel', async () => {
  await agent.must('open', { url: standIns.slack.url });
  await agent.must('draft', { body: `Shipping today ${MARKUP}` });
  const request = await askToSend(agent, 'chat');
  await openApprovals();
  await ui.shows('assistant wants to send a message');
  expect(await ui.text()).toMatch(/on app\.slack\.com as Alice.* T\w+\/U\w+[\s\S]*Channel\s+\S+/);
  await expectStaysText(ui);
  await audit(ui, 'approvals-chat');
  await ui.click('Deny');
  expect(await agent.must('send', request)).toMatchObject({ outcome: 'not_sent', reason: 'denied' });
});

test('a form’s approval marks the account unverified, and an unsettled one shows what appeared', async () => {
  const page = await agent.must('open', { url: site.page(FORM) });
  const request = await askToSend(agent, 'order', { ref: refIn(page, 'Place order') });
  await openApprovals();
  await ui.shows('account unverified');
  expect(await ui.text()).toMatch(/Name\s+Ada\s+Password\s+filled\s+secret[\s\S]*Total: €42\.00/);
  await audit(ui, 'approvals-form');
  await ui.click('Approve and send');
  await ui.shows('Did it go out?');
  expect(await ui.text()).toMatch(/Page showed\s+Thanks, Ada/);
  await ui.offers('It was sent');
  await audit(ui, 'approvals-unsettled');
  await ui.click('It was sent');
  await expect.poll(async () => (await agent.must('send', request)).outcome).toBe('sent');
  expect(site.requests.filter(({ method }) => method === 'POST')).toHaveLength(1);
});

test('every other kind of request keeps an agent’s words as text, and is answered by keyboard', async () => {
  const asker = await setup.postern.agent(MARKUP);
  await openApprovals();
  const page = await asker.must('open', { url: site.page(FORM) });
  const filled = answered(asker, 'fill', { fields: [{ ref: refIn(page, 'Name'), value: MARKUP }] });
  await ui.shows('Allow once');
  const { tab } = await asker.must('open', { url: site.page(FORM) });
  const handedOff = answered(asker, 'handoff', { tab, reason: `Sign in ${MARKUP}` });
  await ui.shows('step in');
  const picked = answered(asker, 'artifacts', { request: `Your CV ${MARKUP}` });
  await ui.shows('asks you for a file');
  for (const host of ['one.example', 'two.example']) await asker.call('open', { url: `https://${host}/` });
  await ui.shows('2 new sites');
  await expectStaysText(ui, 9);
  await ui.offers('Read for 1 hour');
  const file = join(temporaryFolder('files'), 'cv.txt');
  writeFileSync(file, 'Ada');
  await chooseFiles(ui, [file]);
  await audit(ui, 'approvals-requests');

  for (const label of ['Allow once', 'Done', 'Give file']) {
    await tabTo(ui, label);
    await press(ui.page, 'Enter');
    await expect.poll(() => ui.text()).not.toContain(label);
  }
  const results = await Promise.all([filled, handedOff, picked]);
  expect(results.map(({ error }) => error)).toEqual([undefined, undefined, undefined]);
  expect(results[2].picked).toMatchObject([{ name: 'cv.txt', size: 3 }]);
});

test('a site that joins the card under the pointer is not ticked', async () => {
  await agent.call('open', { url: 'https://one.example/' });
  await openApprovals();
  await mouse('mouseMoved', (await middles())[0]);
  await agent.call('open', { url: 'https://sneaky.example/' });
  expect(await ui.isChecked('sneaky.example')).toBe(false);
  expect(await ui.isChecked('one.example')).toBe(true);
  await ui.click('Decline all');
  await ui.shows('Nothing is waiting');
});

test('nothing slides under the pointer, and a card that has just come or moved cannot be pressed', async () => {
  await openApprovals();
  // Records whether each answer was disabled in the very frame in which its card came or moved.
  await ui.page.eval(() => {
    const places = new WeakMap();
    globalThis.arrivals = [];
    new MutationObserver(() => {
      for (const button of document.querySelectorAll('.answers .primary')) {
        const { y } = button.getBoundingClientRect();
        if (places.get(button) !== y) arrivals.push(button.disabled);
        places.set(button, y);
      }
    }).observe(document.body, { subtree: true, childList: true, attributes: true });
  });
  const first = await askToClick('first');
  await ui.offers('Allow once');
  const [aim] = await middles();
  await mouse('mouseMoved', aim);
  const second = await askToClick('second');
  const third = await askToClick('third');
  const places = await middles();
  expect(places[0]).toEqual(aim);

  await setup.browser.find(({ title }) => title === 'first', 'the first tab').then((tab) => tab.close());
  await ui.shows('no longer waiting');
  expect(await middles()).toEqual(places);
  await mouse('mousePressed', aim);
  await mouse('mouseReleased', aim);

  await ui.click('Dismiss');
  await ui.click('Allow once');
  expect((await second.result).error).toBeUndefined();
  await expect.poll(middles).toEqual([aim]);
  await ui.click('Deny');
  expect((await third.result).error).toBe('denied');
  expect((await first.result).error).toBeDefined();
  expect(site.records).toEqual(['second']);
  expect(await ui.page.eval('() => arrivals')).toEqual(Array(6).fill(true));
});
