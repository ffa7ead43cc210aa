// Headed, because a headless browser hides input that is lost in a tab that was never in front.

import { randomBytes } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { afterEach, beforeAll, describe, expect, test } from 'vitest';
import type { Page } from '../../cli/browser/page.ts';
import { workerOf } from '../support/chrome-ui.ts';
import {
  inlineFile,
  type PageServer,
  refIn,
  type Setup,
  servePages,
  startPaired,
  type ToolResult,
} from '../support/index.ts';

let setup: Setup;
let site: PageServer;
let worker: Page;
const call: Setup['agent']['call'] = (...args) => setup.agent.call(...args);
const must: Setup['agent']['must'] = (...args) => setup.agent.must(...args);
const open = (html: string) => must('open', { url: site.page(html) });
const click = (page: ToolResult, name: string) => must('activate', { ref: refIn(page, name) });
const fill = (page: ToolResult, name: string, value: string) =>
  call('fill', { fields: [{ ref: refIn(page, name), value }] });
const onTab = (script: string, url: string) =>
  worker.eval(`async (url) => (${script})((await chrome.tabs.query({ url }))[0])`, url);
const activations = () => worker.eval('() => activations.splice(0)');
const activeTabs = () =>
  worker.eval('async () => (await chrome.tabs.query({ active: true, windowType: "normal" })).map(({ id }) => id)');

beforeAll(async () => {
  const extensions = [fileURLToPath(new URL('../cases/other-extension', import.meta.url))];
  [setup, site] = await Promise.all([startPaired({ headed: true, extensions }), servePages()]);
  await setup.owner.allow(site.origin, 'Act');
  worker = await workerOf(setup.browser);
  await worker.eval(
    '() => { self.activations = []; chrome.tabs.onActivated.addListener(({ tabId }) => activations.push(tabId)); }',
  );
});
afterEach(async () => {
  for (const { tab } of (await must('tabs')).tabs) await call('close', { tab });
  site.records.length = 0;
  await activations();
});

describe('in the background', () => {
  test('the first click after each load lands, in a tab that is never activated', async () => {
    await open('Start');
    for (let round = 0; round < 5; round++) {
      await click(await must('navigate', { url: site.page(`<button onclick="record(${round})">Go</button>`) }), 'Go');
    }
    await expect.poll(() => site.records).toEqual([0, 1, 2, 3, 4]);
    expect(await activations()).toEqual([]);
  });

  test.each([
    [
      'a link',
      '<a href="/next" target="_blank" onclick="record(event.ctrlKey); event.stopPropagation()">Go</a>',
      [false],
    ],
    ['a form', '<form action="/next" method="post" target="_blank"><button>Go</button></form>', []],
    ['a script', `<button onclick="window.open('/next').focus(); record('opened')">Go</button>`, ['opened']],
  ])("a tab that %s opens is the agent's, and never comes to the front", async (_how, html, records) => {
    site.routes['/next'] = () => setTimeout(500, 'The next page');
    const { opened } = await click(await open(html), 'Go');
    expect(opened).toHaveLength(1);
    await must('wait', { tab: opened[0], text: 'The next page' });
    await expect.poll(() => site.records).toEqual(records);
    expect(await activations()).toEqual([]);
  });

  test('a pop-up keeps its opener, and the owner keeps their tab', async () => {
    site.routes['/popup'] = `<button onclick="opener.record('agreed'); window.close()">Agree</button>`;
    const inFront = await activeTabs();
    const { opened } = await click(
      await open(`<button onclick="window.open('/popup', 'consent', 'width=400')">Go</button>`),
      'Go',
    );
    await must('wait', { tab: opened[0], text: 'Agree' });
    await expect.poll(activeTabs).toEqual(inFront);
    await click(await must('snapshot', { tab: opened[0] }), 'Agree');
    await expect.poll(() => site.records).toEqual(['agreed']);
  });

  test('a click hits its target at any page zoom', async () => {
    const page = await open(
      '<p style="margin: 150px 300px"><button onclick="record(Math.round(devicePixelRatio * 100))">Go</button>',
    );
    for (const zoom of [1.75, 0.5, 1]) {
      await onTab(`({ id }) => chrome.tabs.setZoom(id, ${zoom})`, page.url);
      await click(page, 'Go');
    }
    await expect.poll(() => site.records).toEqual([175, 50, 100]);
  });
});

describe("with another extension's frame in the page", () => {
  const form = (
    how: string,
  ) => `<input id="f" aria-label="User" data-intrude="${how}"><button onclick="record(f.value)">Go</button>
    <script>onmessage = () => document.body.append('Menu shown.')</script>`;

  test.each(['on-load', 'on-focus', 'on-focus-stalled'])('input goes on when it comes %s', async (how) => {
    const page = await open(form(how));
    expect((await fill(page, 'User', 'ada')).error).toBeUndefined();
    await click(page, 'Go');
    await must('press', { ref: refIn(page, 'User'), key: 'Backspace' });
    await click(page, 'User');
    await click(page, 'Go');
    await expect.poll(() => site.records).toEqual(['ada', 'ad']);
  });

  test('the owner gets the frame back with the tab, and the agent can go on after that', async () => {
    const page = await open(`${form('on-load')}<script>onmessage = () => record('menu')</script>`);
    await fill(page, 'User', 'ada');
    site.records.length = 0;
    const [inFront] = (await activeTabs()) as number[];
    await onTab('({ id }) => chrome.tabs.update(id, { active: true })', page.url);
    await expect.poll(() => site.records).toContain('menu');
    await worker.eval('(id) => chrome.tabs.update(id, { active: true })', inFront);
    await click(page, 'Go');
    await expect.poll(() => site.records).toContain('ada');
  });

  test('where it cannot be parked, input names the cause, and the tab can still be read and left', async () => {
    const page = await open(form('unmarked'));
    await must('wait', { text: 'Menu shown.' });
    expect(await call('activate', { ref: refIn(page, 'Go') })).toMatchObject({
      error: 'not_reachable',
      message: expect.stringContaining('Another extension'),
    });
    expect((await must('read')).text).toContain('Menu shown.');
    await click(await must('navigate', { url: site.page('<button onclick="record(1)">Go</button>') }), 'Go');
    await expect.poll(() => site.records).toEqual([1]);
  });
});

describe('upload', () => {
  const HASHER = `<input type="file" aria-label="File" onchange="files[0].arrayBuffer().then((b) => crypto.subtle.digest('SHA-256', b))
    .then((d) => record([...new Uint8Array(d)].map((n) => n.toString(16).padStart(2, 0)).join('')))">`;

  test('25 MB arrive unchanged', async () => {
    const file = inlineFile('big.bin', randomBytes(25 * 1024 * 1024));
    await must('upload', { ref: refIn(await open(HASHER), 'File'), files: [file] });
    await expect.poll(() => site.records).toEqual([file.sha256]);
  });

  test('a wrong size or hash is refused before the page sees anything', async () => {
    const ref = refIn(await open(HASHER), 'File');
    const [file, other] = [inlineFile('a.txt', 'right'), inlineFile('a.txt', 'wrong')];
    for (const fault of [{ size: 4 }, { sha256: other.sha256 }]) {
      expect((await call('upload', { ref, files: [{ ...file, ...fault }] })).error).toBe('digest_mismatch');
    }
    await must('upload', { ref, files: [file] });
    await expect.poll(() => site.records).toEqual([file.sha256]);
  });
});

test('under "Ask", Enter in a field is shown as the submit that it is, with no secret', async () => {
  const shop = await servePages({ '/buy': 'Thank you' });
  await setup.owner.allow(shop.origin, 'Ask');
  const url = shop.page(
    '<form method="post" action="/buy"><input name="action" aria-label="Item" value="Teapot"><input type="password" aria-label="PIN" value="sample-reed-77"><button>Buy</button></form>',
  );
  const pressed = call('press', { ref: refIn(await must('open', { url }), 'Item'), key: 'Enter' });
  const seen = await setup.owner.answer('Allow once');
  expect(seen).toContain('Teapot');
  expect(seen).not.toMatch(/sample-reed-77|Allow for 1 hour/);
  expect((await pressed).text).toContain('Thank you');
  expect(shop.requests.filter(({ method }) => method === 'POST').map(({ body }) => body)).toEqual(['action=Teapot']);
});
