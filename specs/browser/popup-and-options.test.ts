import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { Controls } from '../../cli/browser/controls.ts';
import { startPracticeMailbox } from '../../cli/demo/mailbox/server.ts';
import { workerOf } from '../support/chrome-ui.ts';
import {
  defer,
  type PageServer,
  Postern,
  refIn,
  servePages,
  type TestAgent,
  type TestBrowser,
  temporaryFolder,
  until,
} from '../support/index.ts';
import { choose, chooseFiles } from '../support/owner.ts';
import { audit, auditWideAndNarrow, expectStaysText, MARKUP, press, tabTo } from '../ui/screens.ts';

const FORM = `<title>${MARKUP}</title><button onclick="record('click')">Go</button>`;

const postern = new Postern();
let running: TestBrowser;
let site: PageServer;
let agent: TestAgent;

const fieldValues = (ui: Controls) =>
  ui.page.eval(() => [...document.querySelectorAll('.field input')].map(({ value }) => value));

async function activate(ui: Controls, name: string, key: 'Enter' | ' ' = 'Enter') {
  await tabTo(ui, name);
  await press(ui.page, key);
}

async function clickAgain({ page }) {
  const at = await page.eval(
    '() => { const { x, y } = document.activeElement.getBoundingClientRect(); return { x: x + 9, y: y + 9 }; }',
  );
  for (const type of ['mousePressed', 'mouseReleased'])
    await page.send('Input.dispatchMouseEvent', { type, ...at, button: 'left', clickCount: 2 });
}

beforeAll(async () => {
  [running, site, agent] = await Promise.all([postern.launchBrowser(), servePages(), postern.agent('assistant')]);
});

test('pairing explains a bad address, and one paste into either field fills both', async () => {
  const { url, code } = await postern.pairingCode();
  await running.owner.inPopup(async (ui) => {
    await ui.type('Bridge URL', 'not an address');
    await ui.type('Pairing code', code);
    await ui.click('Pair this browser');
    await ui.shows('The bridge URL must look like');
    expect(await ui.text()).not.toContain('Connected');
    await audit(ui, 'popup-unpaired');

    await ui.type('Pairing code', `${url} first`);
    await expect.poll(() => fieldValues(ui)).toEqual([url, 'first']);
    await ui.type('Bridge URL', ` ${url}\n${code}\n`);
    await expect.poll(() => fieldValues(ui)).toEqual([url, code]);
    await press(ui.page, 'Enter');
    await ui.shows('Connected');
  });
  expect((await postern.status()).browsers).toMatchObject([{ connected: true }]);
});

test('by keyboard alone, the owner allows a site, shares a tab, hands it on and takes it back', async () => {
  const { browser, owner } = running;
  const rival = await postern.agent(MARKUP);
  await rival.must('tabs');
  await browser.preapprove(`${site.origin}/*`);
  await owner.onSite(site.page(FORM), async (ui) => {
    await ui.shows('Not allowed');
    await audit(ui, 'popup-new-site');
    await activate(ui, 'Allow current site');
    await ui.offers('Teach this site');
    await activate(ui, 'Share this tab');
    await ui.shows('For the first agent to use it');
    const [{ tab }] = (await agent.must('tabs')).tabs;
    await agent.must('snapshot', { tab });
    const switchesAt = () => ui.page.eval(() => document.querySelector('.switches').offsetTop);
    const before = await switchesAt();
    await agent.call('open', { url: 'https://news.example/' });
    await ui.shows('assistant wants to open 1 new site');
    expect(await switchesAt()).toBe(before);
    await activate(ui, `Hand over ${MARKUP}`);
    await expectStaysText(ui, 3);
    await audit(ui, 'popup-busy');

    await activate(ui, `Hand to ${MARKUP}`);
    await expect.poll(async () => (await rival.must('tabs')).tabs).toHaveLength(1);
    expect((await agent.must('tabs')).tabs).toEqual([]);
    await activate(ui, 'Take this tab back');
    await expect.poll(async () => (await rival.must('tabs')).tabs).toEqual([]);

    await postern.cli('pause');
    await ui.shows('Paused by postern pause');
    await audit(ui, 'popup-paused');
    await activate(ui, 'Enabled', ' ');
    await expect.poll(async () => (await agent.call('tabs')).error).toBeUndefined();
  });
  await rival.close();
});

test('a click on an agent’s tab brings it forward', async () => {
  const url = site.page('<title>Quarterly report</title>');
  await agent.must('open', { url });
  const worker = await workerOf(running.browser);
  const inFront = () => worker.eval(async () => (await chrome.tabs.query({ active: true }))[0].url);
  expect(await inFront()).not.toBe(url);
  await running.owner.inPopup((ui) => ui.click(`Quarterly report ${site.origin} · done`));
  await expect.poll(inFront).toBe(url);
  await worker.detach();
});

test('the popup names the site’s profile and checks it against the page', async () => {
  const mailbox = await startPracticeMailbox();
  defer(mailbox.close);
  await running.browser.preapprove(`${new URL(mailbox.url).origin}/*`);
  await running.owner.onSite(mailbox.url, async (ui) => {
    await ui.click('Allow current site');
    await ui.shows('Profile: Practice mailbox');
    await audit(ui, 'popup-profile');
    await ui.click('Check site');
    await ui.shows('Nothing is broken so far.');
    await audit(ui, 'popup-site-check');
  });
  const page = new Controls(await running.browser.open(mailbox.url));
  await page.click('Reply');
  await audit(page, 'mailbox');
  await page.page.close();
});

test('the options page shows a grant and the activity, and takes the grant and the site back', async () => {
  const url = site.page(FORM);
  const ref = refIn(await agent.must('open', { url }), 'Go');
  await Promise.all([agent.must('activate', { ref }), running.owner.answer('Allow for 1 hour')]);
  await running.owner.onPage('options.html', async (ui) => {
    await ui.shows('60 min left');
    await ui.shows('You allowed assistant for 1 hour');
    await ui.shows(`assistant clicked the button "Go" on ${site.origin}`);
    await expectStaysText(ui);
    await auditWideAndNarrow(ui, 'options');
    const deeds = () =>
      ui.page.eval('() => [...document.querySelectorAll(".deed")].map((row) => row.innerText).join()');
    expect(await deeds()).toContain('You turned');
    await choose(ui, 'Site', site.origin);
    await expect.poll(deeds).not.toContain('You turned');
    expect(await deeds()).toContain('You allowed the site');
    await choose(ui, 'Agent', 'assistant');
    await expect.poll(deeds).not.toContain('You allowed the site');

    await activate(ui, `Revoke assistant on ${site.origin}`);
    await ui.shows('None just now.');
    await choose(ui, `Mode for ${site.origin}`, 'Read');
    await ui.shows('Agents can look, and change nothing.');
    expect((await agent.call('activate', { ref })).error).toBe('read_only');
    await activate(ui, `Remove ${site.origin}`);
    await ui.shows('Removed. No agent can reach it.');
    await ui.click('Undo');
    await ui.shows('Agents can look, and change nothing.');
    // A double click removes one site, and undoes nothing.
    await ui.click(`Remove ${site.origin}`);
    await clickAgain(ui);
    await ui.offers('Undo');
    expect((await ui.text()).split('Removed. No agent')).toHaveLength(2);
    expect((await agent.call('open', { url })).error).toBe('site_not_allowed');

    await ui.type('Site address', '*.example.com');
    await press(ui.page, 'Enter');
    await ui.shows('*.example.com has a wildcard');
    await ui.type('Site address', 'http://plain.example');
    await press(ui.page, 'Enter');
    await ui.shows('Give an HTTPS site');
    await ui.type('Site address', `${url}?query`);
    await press(ui.page, 'Enter');
    await ui.offers(`Remove ${site.origin}`);
    await agent.must('open', { url });

    await ui.type('Browser name', 'Work laptop');
    await activate(ui, 'Rename');
    await expect.poll(async () => (await agent.must('tabs')).browsers).toEqual(['Work laptop']);
  });
  expect(site.records).toEqual(['click']);
});

test('a profile is exported, refused with its fault’s place, previewed as text, imported and removed', async () => {
  const folder = temporaryFolder('profiles');
  await running.browser.send('Browser.setDownloadBehavior', {
    behavior: 'allow',
    downloadPath: folder,
    eventsEnabled: true,
  });
  const downloaded = new Promise<string>((resolve) => {
    running.browser.events.on(
      'Browser.downloadProgress',
      ({ state, filePath }) => state === 'completed' && resolve(filePath),
    );
  });
  await running.owner.onPage('options.html', async (ui) => {
    await ui.click('Export Practice mailbox');
    const profile = JSON.parse(readFileSync(await downloaded, 'utf8'));
    const file = join(folder, 'mine.json');
    writeFileSync(file, '{\n  "id": oops\n}');
    await chooseFiles(ui, [file]);
    await ui.shows('mine.json cannot be imported');
    expect(await ui.text()).toContain('Line 2');

    writeFileSync(file, JSON.stringify({ ...profile, id: 'mine', name: MARKUP, recognise: ['html[data-mine]'] }));
    await chooseFiles(ui, [file]);
    await ui.shows('mine.json would allow this');
    await expectStaysText(ui);
    await audit(ui, 'options-import');
    await activate(ui, 'Import this profile');
    await activate(ui, `Remove ${MARKUP}`);
    await ui.shows('Removed the profile.');
    await expect.poll(() => ui.text()).not.toContain('your own');
  });
});

test('the popup says when the bridge is away, a code that fails ends no pairing, and unpairing asks first', async () => {
  const stale = await postern.pairingCode();
  await agent.close();
  await postern.cli('stop');
  await running.owner.inPopup(async (ui) => {
    await ui.shows('Offline');
    expect(await ui.text()).not.toContain('Connected');
    await audit(ui, 'popup-offline');
    await ui.type('Bridge URL', `${stale.url} ${stale.code}`);
    await ui.click('Pair this browser');
    await ui.shows('The earlier pairing is kept.');
  });
  await postern.cli('journal');
  await running.owner.onPage('options.html', async (ui) => {
    await ui.shows('Connected');
    await ui.click('Unpair');
    await ui.shows('Unpair this browser?');
    expect((await postern.status()).browsers).toHaveLength(1);
    await ui.click('Unpair');
    await ui.shows('Not paired');
    await audit(ui, 'options-unpaired');
  });
  await until(async () => (await postern.status()).browsers.length === 0, 'the bridge to forget the browser');
});
