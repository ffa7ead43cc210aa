// What an owner stored with an earlier release opens whole in this build, which still offers all of its names.

import { appendFileSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { startBrowser } from '../support/browser.ts';
import { inWorker, workerOf } from '../support/chrome-ui.ts';
import { Postern, refIn, servePages, temporaryFolder, until } from '../support/index.ts';
import { importProfile } from '../support/owner.ts';
import { approve, requestFor } from '../support/sender.ts';
import { CHECKOUT } from './build-copy.ts';
import { publicNames } from './public-names.ts';
import { buildRelease, RELEASES } from './releases.ts';

const ROUTES = {
  '/': `<form method=post action=/good><button>Book</button></form>
    <form method=post action=/bad><table><tr><td>Seats<td><select name=k[1]><option>any</select>
      <td><input name=f[1] value=2></table><button>Order</button></form>`,
  '/good': '<h1>Booked</h1>',
  '/bad': (_, response) => void response.writeHead(502).end('Bad gateway'),
};
const PROFILE = {
  version: 1,
  id: 'hedgerow',
  name: 'Hedgerow',
  origins: ['https://chat.example.test'],
  account: { parts: [[{ selector: '#me' }]] },
  composer: {
    root: '#box',
    body: { editor: '#box textarea' },
    send: '#post',
    channel: { in: 'page', selector: '#room' },
  },
  acknowledgement: {
    type: 'log',
    row: '#log li',
    text: 'p',
    sender: { attribute: 'data-user' },
    key: { attribute: 'data-id' },
  },
  controls: { browsing: [], housekeeping: [], sending: [] },
};

describe.each(RELEASES)('after an upgrade from $version', (release) => {
  let site, running, postern, agent, before, manifests;
  const json = async (command) => JSON.parse(await postern.cli(command, '--json'));
  const posts = () => site.requests.filter(({ method }) => method === 'POST').map(({ path }) => path);
  const refOf = async (name) => refIn(await agent.must('open', { url: site.origin }), name);

  /** The mark tells which worker runs, since Chrome keeps a copy of the last one. */
  function installExtension(dist, folder) {
    rmSync(folder, { recursive: true });
    cpSync(join(dist, 'extension'), folder, { recursive: true });
    const { background } = JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8'));
    appendFileSync(join(folder, background.service_worker), `\nglobalThis.installedFrom = ${JSON.stringify(dist)};`);
  }

  async function storeThings() {
    const { owner } = running;
    await owner.pair(await postern.pairingCode());
    await owner.allow(site.origin, 'Act');
    await owner.set('Allow sending', true);
    await importProfile(running, JSON.stringify(PROFILE));
    writeFileSync(join(postern.home, 'notes.txt'), 'kept');
    await postern.cli('artifact', 'add', 'notes.txt');
    const sends = {};
    for (const [outcome, button] of Object.entries({ sent: 'Book', unknown: 'Order' })) {
      const seal = await agent.must('seal', { ref: await refOf(button), expect: 'Booked' });
      sends[outcome] = (await approve({ agent, owner }, seal)).request;
      expect((await agent.must('send', sends[outcome])).outcome).toBe(outcome);
    }
    const { artifacts } = await agent.must('artifacts');
    const [receipts, journal] = [await json('receipts'), await json('journal')];
    return { sends, artifacts, receipts, journal, names: await publicNames(postern, agent) };
  }

  beforeAll(async () => {
    const [earlier, current] = [await buildRelease(release), join(CHECKOUT, 'dist')];
    manifests = [earlier, current].map((dist) => readFileSync(join(dist, 'extension/manifest.json'), 'utf8'));
    const extension = temporaryFolder('extension');
    installExtension(earlier, extension);
    [site, running] = await Promise.all([servePages(ROUTES), startBrowser(extension, { restartable: true })]);
    postern = new Postern({ entry: join(earlier, 'cli/main.js') });
    agent = await postern.agent('keeper');
    before = await storeThings();
    await agent.close();
    await running.browser.close();
    await postern.cli('stop');

    installExtension(current, extension);
    postern = new Postern({ home: postern.home });
    agent = await postern.agent('keeper');
    await running.restart();
    const worker = await workerOf(running.browser);
    expect(await until(() => worker.eval('() => globalThis.installedFrom'), 'the worker to load')).toBe(current);
    await worker.detach();
    await until(async () => (await agent.call('tabs')).browsers?.length, 'the paired browser to connect', 90_000);
  });

  test('each tool, argument, command and flag is still offered', async () => {
    const samples = ['fill.fields.ref', 'activate.gesture=double', 'postern artifact add', 'postern mcp --agent'];
    expect(before.names).toEqual(expect.arrayContaining(samples));
    const names = await publicNames(postern, agent);
    expect(before.names.filter((name) => !names.includes(name))).toEqual([]);
  });

  test('Chrome has no new warning to give, for which it would disable a store build', async () => {
    const [earlier, current] = await inWorker(
      running.browser,
      (texts) => Promise.all(texts.map((text) => chrome.management.getPermissionWarningsByManifest(text))),
      manifests,
    );
    expect(earlier).not.toEqual([]);
    expect(current).toEqual(earlier);
  });

  test('the journal, the artifact and the imported profile are kept', async () => {
    expect(before.journal).not.toEqual([]);
    expect(await json('journal')).toEqual(
      expect.arrayContaining(before.journal.map((e) => expect.objectContaining(e))),
    );
    expect(before.artifacts).toMatchObject([{ name: 'notes.txt' }]);
    expect((await agent.must('artifacts')).artifacts).toMatchObject(before.artifacts);
    expect(await running.owner.onPage('options.html', (ui) => ui.shows('Hedgerow').then(() => ui.text()))).toContain(
      'chat.example.test',
    );
  });

  test('receipts answer as they did, and the unknown one still blocks its twin and asks the owner', async () => {
    const posted = posts();
    expect(await json('receipts')).toMatchObject(before.receipts);
    for (const [outcome, request] of Object.entries(before.sends)) {
      expect((await agent.must('send', request)).outcome).toBe(outcome);
    }
    const twin = requestFor(await agent.must('seal', { ref: await refOf('Order') }));
    expect((await agent.call('send', { ...twin, wait_ms: 0 })).error).toBe('unresolved_send');
    await running.owner.onPage('approvals.html', (ui) => ui.offers('It was sent'));
    expect([posted, posts()]).toEqual(Array(2).fill(['/good', '/bad']));
  });

  test('the site is still in mode "Act", and sending is still allowed', async () => {
    const posted = posts();
    await agent.must('activate', { ref: await refOf('Book') });
    expect(posts()).toEqual([...posted, '/good']);
    expect(await running.owner.inPopup((ui) => ui.isChecked('Allow sending'))).toBe(true);
  });
});
