import { createServer } from 'node:http';
import { beforeAll, expect } from 'vitest';
import { WebSocketServer } from 'ws';
import { Controls } from '../../cli/browser/controls.ts';
import { forwardTo } from '../link/forward.ts';
import {
  inlineFile,
  listen,
  type PageServer,
  Postern,
  refIn,
  servePages,
  type TestAgent,
  type TestBrowser,
} from '../support/index.ts';
import { test } from '../support/restarting.ts';
import { audit } from '../ui/screens.ts';

const postern = new Postern();
let chrome: TestBrowser;
let agent: TestAgent;
let site: PageServer;

beforeAll(async () => {
  [chrome, agent, site] = await Promise.all([
    postern.launchBrowser({ restartable: true }),
    postern.agent('ada'),
    servePages(),
  ]);
});

const connected = async () => (await agent.must('tabs')).browsers;
const openButton = () => agent.must('open', { url: site.page('<button onclick=record("click")>Go</button>') });

/** Resolves once the popup shows `words`. */
function tryPairing({ url, code }: { url: string; code: string }, words: string): Promise<void> {
  return chrome.owner.inPopup(async (ui) => {
    await ui.type('Bridge URL', url);
    await ui.type('Pairing code', code);
    await ui.click('Pair this browser');
    await ui.shows(words);
  });
}

test('a wrong code, a URL that is not a bridge, an impostor and another version all leave it unpaired', async () => {
  const { url, code } = await postern.pairingCode();
  const server = createServer();
  const other = `http://127.0.0.1:${(await listen(server)).port}`;
  let version: string | undefined;
  new WebSocketServer({ server }).on('connection', (socket) => {
    socket.on('message', () => (version ? socket.close(4001, version) : socket.send(Buffer.alloc(48, 9))));
  });

  await tryPairing(
    { url, code: `${code.slice(0, 60)}${code[60] === 'A' ? 'B' : 'A'}${code.slice(61)}` },
    'wrong, used or expired',
  );
  await tryPairing({ url: `${url}@evil.example`, code }, 'must look like');
  await tryPairing({ url: other, code }, 'is not your bridge');
  version = '2';
  await tryPairing({ url: other, code }, 'This extension is older');
  expect((await postern.status()).browsers).toEqual([]);
});

test('a web page gets nothing from the port, even with the proof', async () => {
  const issued = await postern.proof();
  const page = await chrome.browser.open(site.page(''));
  const outcomes = await page.eval(async ({ page: bridge, proof }) => {
    const post = { method: 'POST', body: JSON.stringify({ proof }) };
    await fetch(`${bridge}pair`, { ...post, mode: 'no-cors' });
    const socket = new WebSocket(`${bridge.replace('http', 'ws')}channel`);
    const opened = new Promise((resolve) => {
      socket.onopen = socket.onerror = ({ type }) => resolve(type);
    });
    const read = (request: Promise<Response>) =>
      request.then(
        () => 'read',
        () => 'error',
      );
    return Promise.all([opened, read(fetch(bridge)), read(fetch(`${bridge}pair`, post))]);
  }, issued);
  await page.close();
  expect(outcomes).toEqual(['error', 'error', 'error']);
  expect((await postern.redeem(issued)).status).toBe(200);
});

test('the page turns a proof into one string that pairs the popup, then forgets it', async () => {
  const { page: address, proof } = await postern.proof();
  const { origin } = new URL(address);
  const ui = new Controls(await chrome.browser.open(address));
  const setClipboard = (setting: string) =>
    chrome.browser.send('Browser.setPermission', { origin, permission: { name: 'clipboard-write' }, setting });
  await ui.type('Proof', 'not it');
  await ui.click('Show pairing code');
  await ui.shows('wrong, used or expired');
  await audit(ui, 'pairing-proof');
  await ui.page.eval(
    '() => { const set = setTimeout; window.timers = []; window.setTimeout = (...args) => timers.push(args) && set(...args); }',
  );
  await ui.type('Proof', proof);
  await ui.click('Show pairing code');

  await setClipboard('denied');
  await ui.click('Copy');
  await ui.shows('The clipboard refused');
  const selected = await ui.page.eval<string>('() => getSelection().toString()');
  await chrome.browser.send('Browser.grantPermissions', {
    origin,
    permissions: ['clipboardReadWrite', 'clipboardSanitizedWrite'],
  });
  await ui.click('Copy');
  await ui.shows('Copied');
  expect(await ui.page.eval('() => navigator.clipboard.readText()')).toBe(selected);
  expect(selected.split(' ')).toEqual([origin, expect.stringMatching(/^[\w-]{86}$/)]);

  await audit(ui, 'pairing-code');

  await ui.page.eval('() => timers.find(([, ms]) => ms === 120000)[0]()');
  expect(
    await ui.page.eval('() => [...document.querySelectorAll("input, textarea")].map(({ value }) => value).join("")'),
  ).toBe('');
  await ui.page.close();

  await chrome.owner.inPopup(async (popup) => {
    await popup.type('Pairing code', selected);
    await popup.click('Pair this browser');
    await popup.shows('Connected');
  });
  await chrome.owner.allow(site.page(''), 'Act');
  expect(await connected()).toHaveLength(1);
});

test("large messages cross both ways, between Chrome's cipher and Node's", async () => {
  const lines = Array.from({ length: 2000 }, (_, index) => `<p>Line ${index} ${'é'.repeat(80)}</p>`).join('');
  const hash = 'record([...new Uint8Array(await crypto.subtle.digest(`SHA-256`, await this.files[0].arrayBuffer()))])';
  await agent.must('open', {
    url: site.page(`<input type=file aria-label=File onchange="(async () => ${hash})()">${lines}`),
  });
  const snapshot = await agent.must('snapshot', { max_bytes: 1_000_000 });
  expect(snapshot.text).toContain(`Line 1999 ${'é'.repeat(80)}`);
  const file = inlineFile('big.bin', Buffer.alloc(3_000_000, 'postern'));
  await agent.must('upload', { ref: refIn(snapshot, 'File'), files: [file] });
  await expect.poll(() => site.records).toEqual([[...Buffer.from(file.sha256, 'hex')]]);
  site.records.length = 0;
});

test('after a bridge restart the first call finds the browser and the tab, and old refs are stale', async () => {
  const page = await openButton();
  await postern.cli('stop');
  expect(await agent.must('snapshot')).toMatchObject({ tab: page.tab });
  expect(await agent.call('activate', { ref: refIn(page, 'Go') })).toMatchObject({ error: 'stale_ref' });
});

test('the link comes back by itself after a browser restart', async () => {
  const { tab } = await openButton();
  await chrome.restart();
  await expect.poll(connected).toHaveLength(1);
  expect(await agent.call('snapshot', { tab })).toMatchObject({ error: 'tab_not_found' });
});

test('a click that is queued when the pairing ends never lands, and pairing again works through another port', async () => {
  const page = await openButton();
  const calls = [agent.call('wait', { text: 'never' }), agent.call('activate', { ref: refIn(page, 'Go') })];
  await expect
    .poll(async () => JSON.parse(await postern.cli('journal', '--json'))[0])
    .toMatchObject({ action: 'activate' });
  await postern.cli('rotate');
  expect(await Promise.all(calls)).toMatchObject([{ error: expect.any(String) }, { error: 'outcome_unknown' }]);
  await chrome.owner.inPopup((ui) => ui.shows('no longer knows this browser'));

  const { pairing } = await forwardTo(postern);
  await chrome.owner.pair(pairing);
  const marker = await agent.must('open', { url: site.page('<button onclick=record("later")>Go</button>') });
  await agent.must('activate', { ref: refIn(marker, 'Go') });
  await expect.poll(() => site.records).toEqual(['later']);
  expect(await agent.call('open', { url: pairing.url })).toMatchObject({ message: expect.stringContaining('never') });
});
