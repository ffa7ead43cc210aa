import { afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { inTab } from '../support/browser.ts';
import { groupTitles, shiftClock, workerOf } from '../support/chrome-ui.ts';
import { type PageServer, refIn, type Setup, servePages, startPaired, until } from '../support/index.ts';

let setup: Setup;
let site: PageServer;
let stranger: PageServer;
const call: Setup['agent']['call'] = (...args) => setup.agent.call(...args);
const must: Setup['agent']['must'] = (...args) => setup.agent.must(...args);
const open = (html: string) => must('open', { url: site.page(html) });
const posts = () => site.requests.filter(({ method }) => method === 'POST').length;

beforeAll(async () => {
  [setup, site, stranger] = await Promise.all([
    startPaired(),
    servePages(),
    servePages({ '/': '<title>Private</title>Private words' }),
  ]);
  await setup.owner.allow(site.origin, 'Act');
});
afterEach(async () => {
  await call('close');
  site.requests.length = 0;
  site.records.length = 0;
});

describe('navigate', () => {
  test('goes to an address, back, forward and again, and no old ref acts', async () => {
    const first = await open('<button onclick="record(1)">First</button>');
    expect((await call('navigate', { go: 'back' })).error).toBe('invalid_request');
    const second = await must('navigate', { url: site.page('<button onclick="record(2)">Second</button>') });
    const again = await must('navigate', { go: 'back' });
    expect((await call('activate', { ref: refIn(first, 'First') })).error).toBe('stale_ref');
    await must('activate', { ref: refIn(again, 'First') });
    expect((await must('navigate', { go: 'forward' })).text).toContain('Second');
    site.requests.length = 0;
    expect((await must('navigate', { go: 'reload' })).text).toContain('Second');
    expect(site.requests).toHaveLength(1);
    expect((await call('activate', { ref: refIn(second, 'Second') })).error).toBe('stale_ref');
    expect((await must('navigate', { url: `${second.url}#end` })).url).toMatch(/#end$/);
    expect(site.records).toEqual([1]);
  });

  test('never submits a POST again', async () => {
    site.routes['/order'] = ({ method }, response) => {
      response.setHeader('cache-control', 'no-store');
      return `<a href="#more">${method} answered</a>`;
    };
    const form = await open('<form method="post" action="/order"><button>Order</button></form>');
    const answer = await must('activate', { ref: refIn(form, 'Order') });
    expect(answer).toMatchObject({ navigated: true, text: expect.stringContaining('POST answered') });
    expect((await call('navigate', { go: 'reload' })).error).toBe('invalid_request');
    await must('activate', { ref: refIn(await must('snapshot'), 'POST answered') });
    expect((await call('navigate', { go: 'reload' })).error).toBe('invalid_request');
    await must('navigate', { url: site.page('Elsewhere') });
    for (const go of ['back', 'reload']) await call('navigate', { go });
    const fresh = await must('activate', { ref: refIn(await must('navigate', { url: form.url }), 'Order') });
    expect((await must('navigate', { url: fresh.url })).text).toContain('GET answered');
    expect(posts()).toBe(2);
  });

  test('reloads a page that a form was redirected to', async () => {
    site.routes['/save'] = (_request, response) => void response.writeHead(303, { location: site.page('Saved') }).end();
    await must('activate', {
      ref: refIn(await open('<form method="post" action="/save"><button>Save</button></form>'), 'Save'),
    });
    expect((await must('navigate', { go: 'reload' })).text).toContain('Saved');
    expect(posts()).toBe(1);
  });

  test('shows nothing of a site that is not allowed, whichever way the tab gets there', async () => {
    site.routes['/away'] = (_request, response) => void response.writeHead(302, { location: stranger.origin }).end();
    const page = await open(`<a href="${stranger.origin}">Leave</a>`);
    expect((await call('navigate', { url: stranger.origin })).error).toBe('site_not_allowed');
    expect(stranger.requests).toEqual([]);
    const results = [await must('activate', { ref: refIn(page, 'Leave') })];
    expect((await must('navigate', { go: 'back' })).text).toContain('Leave');
    results.push(await call('navigate', { go: 'forward' }), await call('navigate', { url: `${site.origin}/away` }));
    expect(results.map(({ origin, error }) => error ?? origin)).toEqual([
      stranger.origin,
      'site_not_allowed',
      'site_not_allowed',
    ]);
    for (const { text } of results) expect(text).not.toContain('Private');
  });
});

describe('a load', () => {
  test('follows a redirect by script, and waits for what the page fetches', async () => {
    site.routes['/data'] = 'Fetched words';
    const app = site.page(
      "<script>fetch('/data').then((r) => r.text()).then((t) => document.body.append(t))</script><body>",
    );
    expect(await open(`<script>location.replace('${app}')</script>`)).toMatchObject({
      url: app,
      text: expect.stringContaining('Fetched words'),
    });
  });

  test('gives the page, and says so, when an image never comes', async () => {
    site.routes['/never'] = () => undefined;
    expect(await open('<img src="/never">Readable')).toMatchObject({
      loading: true,
      text: expect.stringContaining('Readable'),
    });
  });

  test('says what went wrong, and the tab stays usable', async () => {
    site.routes['/reset'] = (_request, response) => void response.destroy();
    site.routes['/empty'] = (_request, response) => void response.writeHead(204).end();
    await open('Start');
    expect((await call('navigate', { url: `${site.origin}/empty` })).message).toContain('gave no page');
    expect((await call('navigate', { url: `${site.origin}/reset` })).message).toContain('ERR_EMPTY_RESPONSE');
    expect((await must('navigate', { url: `${site.origin}/missing` })).status).toBe(404);
  });

  test('stops at a dialog, which is never answered for the agent', async () => {
    expect((await open("<script>record(confirm('Go on?'))</script>Loaded")).dialog).toEqual({
      type: 'confirm',
      message: 'Go on?',
    });
    expect((await call('navigate', { go: 'reload' })).error).toBe('dialog_open');
    expect((await must('dialog', { accept: true })).text).toContain('Loaded');
    await expect.poll(() => site.records).toEqual([true]);
  });

  test('waits for the answer to a leave-page dialog', async () => {
    const page = await open('<button onclick="window.onbeforeunload = () => true">Edit</button>');
    await must('activate', { ref: refIn(page, 'Edit') });
    const url = site.page('Next page');
    expect((await must('navigate', { url })).dialog.type).toBe('beforeunload');
    expect((await must('dialog', { accept: false })).url).toBe(page.url);
    await must('navigate', { url });
    expect(await must('dialog', { accept: true })).toMatchObject({
      url,
      navigated: true,
      text: expect.stringContaining('Next page'),
    });
  });
});

describe('a tab that has lost its page', () => {
  const inWorker = async (script: string, url: string) => {
    const worker = await workerOf(setup.browser);
    return worker
      .eval(`async (url) => (${script})((await chrome.tabs.query({ url }))[0])`, url)
      .finally(() => worker.detach());
  };
  async function expectReloadToMend(cause: string) {
    await expect.poll(async () => (await call('snapshot')).message).toContain(cause);
    await must('activate', { ref: refIn(await must('navigate', { go: 'reload' }), 'Go') });
    await expect.poll(() => site.records).toEqual(['went']);
  }
  const GO = `<button onclick="record('went')">Go</button>`;

  test('says that it crashed', async () => {
    const { url } = await open(GO);
    const page = await setup.browser.find((target) => target.url === url, 'the tab');
    page.send('Page.crash').catch(() => undefined);
    await expectReloadToMend('crashed');
  });

  test('says that it was discarded', async () => {
    await inWorker('({ id }) => chrome.tabs.discard(id)', (await open(GO)).url);
    await expectReloadToMend('discarded');
  });

  test('is thawed if it was only frozen', async () => {
    const page = await open(GO);
    // Coming to a tab makes Postern let go of it.
    await inWorker('({ id }) => chrome.tabs.update(id, { active: true })', page.url);
    await setup.browser.open(site.page('In front'));
    const tab = await setup.browser.find((target) => target.url === page.url, 'the tab');
    await until(async () => {
      await tab.send('Page.setWebLifecycleState', { state: 'frozen' });
      return inWorker('({ frozen }) => frozen', page.url);
    }, 'the tab to freeze');
    await tab.detach();
    await must('activate', { ref: refIn(await must('snapshot'), 'Go') });
    await expect.poll(() => site.records).toEqual(['went']);
  });
});

test('a wait keeps its time when the wall clock jumps', async () => {
  const { url } = await open('<p>Loading');
  const waiting = call('wait', { text: 'Arrived', timeout_ms: 20_000 });
  await expect.poll(() => groupTitles(setup.browser)).toEqual(['Postern · running']);
  await shiftClock(setup.browser, 3_600_000);
  onTestFinished(async () => void (await shiftClock(setup.browser, 0)));
  // Each change wakes the wait, which then reads its clock.
  await inTab(setup, url, `document.body.append('…'); setTimeout(() => document.body.append('Arrived'), 500)`);
  expect((await waiting).error).toBeUndefined();
});
