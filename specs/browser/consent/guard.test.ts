// "Guard": each way in which a page can write, judged by what its server received.
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { Controls } from '../../../cli/browser/controls.ts';
import { refIn, servePages, startPaired, stopWorker, until } from '../../support/index.ts';
import { ApprovalsPage } from '../../support/owner.ts';
import { audit } from '../../ui/screens.ts';

const MARK = 'It only looks things up';
const OTHER_EXTENSION = fileURLToPath(new URL('../../cases/other-extension', import.meta.url));
const post = (path, body = "''") => `fetch('${path}', { method: 'POST', body: ${body} })`;
const button = (script, name = 'Go') => `<button type=button onclick="${script}">${name}</button>`;
const form = (inside, attributes = '') =>
  `<form id=f method=post action=/order ${attributes}><input name=amount aria-label=Amount value=5>${inside}</form>`;

let browser, owner, agent, site, approvals, page;
const frames = [];

beforeAll(async () => {
  ({ browser, owner, agent } = await startPaired({ extensions: [OTHER_EXTENSION] }));
  site = await servePages({
    '/order': 'Ordered',
    '/shared.js': `onconnect = ({ ports: [port] }) => { port.onmessage = () => ${post('/shared')}; };`,
    '/service.js': `oninstall = () => skipWaiting(); onactivate = (event) => event.waitUntil(clients.claim());
      onfetch = (event) => event.respondWith(fetch(event.request)); onmessage = () => ${post('/service')};`,
    '/worker.js': `onmessage = () => ${post('/worker')};`,
  });
  new WebSocketServer({ server: site.server }).on('connection', (socket) =>
    socket.on('message', (data) => frames.push(String(data))),
  );
  await owner.allow(site.origin);
  approvals = await ApprovalsPage.open(browser);
});

const posts = () => site.requests.filter(({ method }) => method !== 'GET').map(({ path }) => path);
const click = (name = 'Go', nth = 0) => agent.call('activate', { ref: refIn(page, name, nth) });
const fill = (name, value) => agent.call('fill', { fields: [{ ref: refIn(page, name), value }] });
const tabOf = () => browser.find(({ url }) => url === page.url, 'the page');
/** Resolves once the page's request has been answered or has failed. */
const tryPost = async (path) => (await tabOf()).eval(`() => ${post(path)}.then(() => 'left', () => 'stopped')`);

async function open(html) {
  for (const { tab } of (await agent.must('tabs')).tabs) await agent.must('close', { tab });
  await until(async () => (await approvals.count('Deny')) === 0, 'their cards to go');
  site.requests.length = frames.length = 0;
  page = await agent.must('open', { url: site.page(html) });
}

/** Returns the card's text. */
async function answer(label) {
  await until(() => approvals.count('Deny'), 'a card');
  const text = await approvals.waitingText();
  await approvals.answer(label);
  return text;
}

test('a card of "Ask" offers to guard the site, and then preparing is free', async () => {
  await open(`${button('menu.hidden = false', 'Labels')}<label id=menu hidden><input type=checkbox> Urgent</label>
    <input aria-label=Title>${button('', 'Bold')}`);
  const filling = fill('Title', 'Leak');
  await answer('Guard this site');
  expect((await filling).filled).toBe(1);
  const { text } = await click('Labels');
  await agent.must('fill', { fields: [{ ref: refIn(text, 'Urgent'), value: true }] });
});

test('a write waits for the owner, who sees its row and its fields; then it alone leaves, once', async () => {
  const drop = (name) => post('/drop', `JSON.stringify({ name: '${name}', csrf_token: 'k3y-0f-the-site' })`);
  const row = (name) => `<tr><td>${name} bed<td>${button(`${drop(name)}; window.again && ${drop(name)}`)}`;
  await open(`<table>${row('Fern')}${row('Moss')}</table>`);
  expect(await click('Go', 1)).toMatchObject({ error: 'approval_pending', stopped: ['POST /drop'] });
  await approvals.shows('Moss bed');
  await audit(approvals, 'approvals-guard');
  const card = await answer('Allow once');
  expect(card).toMatch(/Moss bed[\s\S]*POST .*\/drop[\s\S]*name\s+Moss\s+csrf_token\s+\[secret\]/);
  expect([(await click('Go', 0)).error, await tryPost('/drop'), posts()]).toEqual(['approval_pending', 'stopped', []]);
  await (await tabOf()).eval('() => { window.again = true; }');
  expect((await click('Go', 1)).note).toMatch(/POST \/drop has left.*stopped the next/);
  await approvals.shows('a second time');
  expect(site.requests.filter(({ body }) => body).map(({ body }) => JSON.parse(body).name)).toEqual(['Moss']);
});

test.each([
  ['XHR', button("const x = new XMLHttpRequest(); x.open('PUT', '/order'); x.send()")],
  ['a beacon', button("navigator.sendBeacon('/order')")],
  ['a form', form(button('f.submit()'))],
  ['a form to a new tab', form(button('f.submit()'), 'target=_blank')],
  ['a worker', `<script>w = new Worker('/worker.js')</script>${button('w.postMessage(1)')}`],
  ['a new shared worker', button("new SharedWorker('/shared.js').port.postMessage(1)")],
  [
    'a frame of another site',
    () => {
      const inner = site.page(`<script>onmessage = () => ${post('/order')}</script>`).replace('127.0.0.1', 'localhost');
      return `<iframe src="${inner}"></iframe>${button("frames[0].postMessage(1, '*')")}`;
    },
  ],
  ['a new ID each time', button(post('/order', 'JSON.stringify({ id: crypto.randomUUID() })')), 2],
])('a write by %s is stopped, and leaves once it is allowed', async (_how, html, cards = 1) => {
  await open(typeof html === 'string' ? html : html());
  for (let left = cards; left > 0; left--) {
    await click();
    await until(() => approvals.count('Deny'), 'the card');
    expect([posts(), (await agent.must('snapshot')).url]).toEqual([[], page.url]);
    await answer('Allow once');
  }
  expect((await click()).error).toBeUndefined();
  await expect.poll(() => posts().length).toBe(1);
});

test.each([
  ['a POST form', form('<button>Go</button>'), /Amount\s+7/],
  ['the button of filled fields', `<div><input aria-label=Amount>${button(post('/order'))}</div>`, /Amount\s+7/],
  ['a link with a token', '<input aria-label=Amount><a href="/order?_wpnonce=1f2e3d4c5b">Go</a>', /anti-forgery/],
])('%s asks before the click, once', async (_what, html, shown) => {
  await open(html);
  await fill('Amount', '7');
  const clicking = click();
  const orders = () => site.requests.filter(({ path }) => path.startsWith('/order'));
  await until(() => approvals.count('Deny'), 'the card');
  expect(orders()).toEqual([]);
  expect(await answer('Allow once')).toMatch(shown);
  expect([(await clicking).error, orders().length]).toEqual([undefined, 1]);
});

test('a sealed form asks once', async () => {
  await owner.set('Allow sending', true);
  await open(form('<button>Go</button>'));
  const { snapshot_id, digest } = await agent.must('seal', { ref: refIn(page, 'Go'), expect: 'Ordered' });
  const [receipt] = await Promise.all([
    agent.must('send', { idempotency_key: 'guarded', snapshot_id, digest }),
    approvals.answer('Approve and send'),
  ]);
  expect([receipt.outcome, posts()]).toEqual(['sent', ['/order']]);
});

test('an address with a token asks, and a GET form with one is stopped', async () => {
  await open('<form action=/order><input type=hidden name=_wpnonce value=1f2e3d4c5b><button>Go</button></form>');
  expect((await click()).stopped).toEqual(['GET /order']);
  await answer('Deny');
  expect((await click()).error).toBe('denied');
  const going = agent.call('navigate', { url: `${site.origin}/order?csrf_token=1f2e3d4c5b` });
  await answer('Deny');
  expect([(await going).error, site.requests.length]).toEqual(['denied', 1]);
});

test("an allowed commit lets no earlier click's late write go", async () => {
  const late = `const timer = setInterval(() => window.saved && (clearInterval(timer), ${post('/late')}.finally(() => (document.title = 'tried'))), 5)`;
  await open(
    `${button(late, 'Wipe')}${form('<button>Go</button>', `onsubmit="saved = true; ${post('/order')}; return false"`)}`,
  );
  await click('Wipe');
  await Promise.all([click(), answer('Allow once')]);
  await expect.poll(async () => (await agent.must('snapshot')).title).toBe('tried');
  expect(posts()).toEqual(['/order']);
});

test("a late write asks in its own click's name, though another click came between", async () => {
  const late = `const timer = setInterval(() => window.isDue && (clearInterval(timer), ${post('/late')}), 5)`;
  await open(`${button(late, 'Wipe')}${button('isDue = true', 'Menu')}`);
  await click('Wipe');
  expect((await click('Menu')).error).toBeUndefined();
  expect([await answer('Deny'), posts()]).toEqual([expect.stringMatching(/"Wipe"[\s\S]*\/late/), []]);
});

test("a page's own retry cannot use an answer, so the agent's repeat pays once", async () => {
  const pay = `function pay() { ${post('/pay')}.catch(() => { window.tries++; setTimeout(pay, 400); }); }`;
  await open(`<script>tries = 0; ${pay}</script>${button('pay()')}`);
  const tab = await tabOf();
  async function awaitRetry() {
    await tab.eval('() => { tries = 0; }');
    await until(async () => posts().length > 1 || (await tab.eval('() => tries > 1')), 'a retry');
  }
  await click();
  await answer('Allow once');
  await awaitRetry();
  expect([posts(), await approvals.count('Deny')]).toEqual([[], 0]);
  expect((await click()).note).toContain('POST /pay has left');
  await awaitRetry();
  expect(posts()).toEqual(['/pay']);
});

test('the second of two writes asks in its turn, and an answer that is not used is told of', async () => {
  const both = `(async () => { if (!localStorage.isDone) await ${post('/one')}; localStorage.isDone = 1; await ${post('/two')}; })()`;
  await open(`${button(both)}${button('', 'Other')}`);
  await click();
  await answer('Allow once');
  expect((await click('Other')).note).toContain('allowed POST /one, which has not left');
  await click();
  expect(await answer('Allow once')).toContain('/two');
  expect([(await click()).error, posts()]).toEqual([undefined, ['/one', '/two']]);
});

test('a poll of the address that an allowed commit goes to does not stop that', async () => {
  await open(
    `<script>setInterval(() => fetch('/order'), 400)</script>${form('<button>Go</button>', `onsubmit="${post('/order')}; return false"`)}`,
  );
  await Promise.all([click(), answer('Allow once')]);
  expect(posts()).toEqual(['/order']);
});

test('a stopped request is an error to its page, which can then offer the control again', async () => {
  const send =
    "const x = new XMLHttpRequest(); x.onerror = () => (this.disabled = false); x.open('PUT', '/order'); x.send()";
  await open(button(`this.disabled = true; ${send}`));
  expect((await click()).error).toBe('approval_pending');
  await answer('Allow once');
  expect([(await click()).error, posts()]).toEqual([undefined, ['/order']]);
});

test('a choice that saves itself is made again once it is allowed', async () => {
  await open(`<select aria-label=Size onchange="${post('/order', 'this.value')}"><option>S<option>L</select>`);
  expect((await fill('Size', 'L')).error).toBe('approval_pending');
  await Promise.all([fill('Size', 'L'), answer('Allow once')]);
  expect(posts()).toEqual(['/order']);
});

test('a GraphQL query passes, and a marked look-up; another request to its path does not, nor it once unmarked', async () => {
  const api = (op) => button(post('/api', `'op=${op}&page=' + Date.now()`), op);
  await open(`${button(post('/graphql', "JSON.stringify({ query: '{ notes }' })"))}${api('list')}${api('wipe')}`);
  expect((await click()).error).toBeUndefined();
  await click('list');
  await approvals.shows(MARK);
  await Promise.all([click('list'), approvals.answer(MARK)]);
  expect([(await click('wipe')).error, posts()]).toEqual(['approval_pending', ['/graphql', '/api']]);
  await owner.onPage('options.html', async (ui) => {
    await ui.click('Remove POST /api op=list');
    await ui.shows('It will ask again');
  });
  expect([(await click('list')).error, posts().length]).toEqual(['approval_pending', 2]);
});

test('background writes raise no card, and the popup lists them; an open socket makes all but links ask', async () => {
  await open(`<script>setInterval(() => ${post('/ajax', "'action=heartbeat'")}.catch(() => (window.tried = true)), 40);
    function connect() { socket = new WebSocket('/live'); return new Promise((done) => (socket.onopen = done)); }</script>
    ${button('')}<input aria-label=Say oninput="socket.send(this.value)"><a href="#end">End</a>`);
  await (await tabOf()).eval('() => connect().then(() => true)');
  expect([(await click('End')).error, await approvals.count('Deny'), posts()]).toEqual([undefined, 0, []]);
  const typing = fill('Say', 'Hello');
  expect(await answer('Deny')).toContain('A socket to');
  expect([(await typing).error, frames]).toEqual(['denied', []]);
  await owner.onSite(`${site.origin}/order`, async (ui) => {
    await ui.shows('through a WebSocket');
    await ui.shows('POST /ajax action=heartbeat');
    await audit(ui, 'popup-guard');
  });
});

test('closing a tab lets nothing go: no stopped write, no timer, no beacon, and it asks no "Leave site?"', async () => {
  const busy = `setInterval(() => fetch('/tick', { method: 'POST', keepalive: true }).catch(() => {}), 8);
    onpagehide = () => navigator.sendBeacon('/bye'); onbeforeunload = (event) => event.preventDefault()`;
  for (let round = 0; round < 3; round++) {
    await open(button(`${post('/order')}; ${busy}`));
    expect((await click()).error).toBe('approval_pending');
    await agent.must('close');
    // A later load shows that the server has caught up.
    await agent.must('open', { url: site.page('') });
    expect(posts()).toEqual([]);
  }
});

test("the owner's own input ends the guard, and its cards go with it", async () => {
  await open(button(post('/order')));
  await click();
  await until(() => approvals.count('Deny'), 'the card');
  await (await tabOf()).send('Input.dispatchKeyEvent', { type: 'keyDown', key: 'Shift' });
  await expect.poll(() => approvals.count('Deny')).toBe(0);
  expect(posts()).toEqual([]);
});

test("beside another extension's frame, which throws the debugger out, the tab still writes nothing", async () => {
  await open(`<i data-intrude=at-once></i>${button(post('/order'))}`);
  await until(async () => (await tabOf()).eval('() => document.querySelector("body > div") !== null'), 'its frame');
  // The frame's load may end the session in the middle of the first click.
  const first = await click();
  const { stopped } = first.note?.includes('threw its debugger out') ? await click() : first;
  expect([stopped, await tryPost('/late'), posts()]).toEqual([['POST /order'], 'stopped', []]);
});

test('a socket that a free click opens sends nothing', async () => {
  await open(button("const socket = new WebSocket('/late'); socket.onopen = () => socket.send('wipe')"));
  expect([(await click()).error, frames]).toEqual(['approval_pending', []]);
});

test('in a shared tab, a socket that was already open asks; given back, the tab writes nothing until the owner comes', async () => {
  await open('');
  const url = site.page(`<script>socket = new WebSocket('/early')</script>${button("socket.send('wipe')")}`);
  const tab = await browser.open(url);
  await until(() => tab.eval('() => socket.readyState === 1'), 'the socket');
  await owner.inPopup((ui) => ui.click('Share this tab').then(() => ui.offers('Take this tab back')));
  const { tab: id } = (await agent.must('tabs')).tabs.find(({ shared }) => shared);
  page = await agent.must('snapshot', { tab: id });
  const [{ error }] = await Promise.all([click(), answer('Deny')]);
  expect([error, frames]).toEqual(['denied', []]);
  await agent.must('close', { tab: id });
  expect(await tryPost('/late')).toBe('stopped');
  await tab.send('Page.bringToFront');
  await expect.poll(() => tryPost('/own')).toBe('left');
  await tab.close();
});

test("the owner's own key is never stopped, and the agent's next action is guarded again", async () => {
  await open(`<input aria-label=Say onkeydown="${post('/own')}">${button(post('/order'))}`);
  const tab = await tabOf();
  await tab.send('Page.bringToFront');
  for (let round = 1; round <= 3; round++) {
    await fill('Say', `${round}`);
    expect(await tryPost('/late')).toBe('stopped');
    await tab.send('Input.dispatchKeyEvent', { type: 'keyDown', key: 'Enter' });
    await expect.poll(posts).toEqual(Array(round).fill('/own'));
  }
  await open(form('<button>Go</button>'));
  await new Controls(await tabOf()).click('Go');
  await expect.poll(posts).toEqual(['/order']);
});

test('a service worker carries no write, nor does a restart of the extension let one go', async () => {
  await open(`<script>navigator.serviceWorker.register('/service.js')</script>${button(post('/order'))}
    ${button('navigator.serviceWorker.controller.postMessage(1)', 'Tell')}`);
  const tab = await tabOf();
  await until(() => tab.eval('() => navigator.serviceWorker.controller !== null'), 'the service worker');
  expect([(await click()).error, (await click('Tell')).error]).toEqual(['approval_pending', 'approval_pending']);
  await approvals.page.close();
  await stopWorker(browser);
  expect([await tryPost('/late'), posts()]).toEqual(['stopped', []]);
});
