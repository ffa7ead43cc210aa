import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, beforeEach, expect } from 'vitest';
import { Controls } from '../../cli/browser/controls.ts';
import { connectAgent } from '../support/agent.ts';
import { badge } from '../support/chrome-ui.ts';
import {
  CLI_ENTRY,
  type PageServer,
  refIn,
  type Setup,
  servePages,
  startPaired,
  stopWorker,
  until,
} from '../support/index.ts';
import { choose } from '../support/owner.ts';
import { test } from '../support/restarting.ts';
import { audit, expectStaysText, MARKUP, press } from '../ui/screens.ts';

const SCRIPTED_AGENT = fileURLToPath(new URL('../copilot/scripted-agent.mjs', import.meta.url));
const FORM = `<title>Delivery address</title>
  <form onsubmit="record(Object.fromEntries(new FormData(this))); return false">
  <label>Name <input name="who"></label> <label>City <input name="city"></label> <button>Save</button></form>
  <button onclick="record('click')">More</button> <a href="/other" target="_blank">Elsewhere</a>`;

let setup: Setup;
let site: PageServer;
let logFile: string;

const logged = (event: string) =>
  (existsSync(logFile) ? readFileSync(logFile, 'utf8').split('\n').slice(0, -1) : [])
    .map((line) => JSON.parse(line))
    .filter((entry) => entry.event === event);
const useAgent = (...flags: string[]) =>
  setup.postern.cli('copilot', 'use', '--', process.execPath, SCRIPTED_AGENT, logFile, ...flags);
const conversationStarting = async (words: string) =>
  JSON.parse(await setup.postern.cli('copilot', 'history', '--json')).find((each) => each.first_message === words);

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Opens a tab, then its real side panel from the popup. */
async function openPanel(url = site.page(FORM)) {
  const { browser, owner } = setup;
  const before = new Set((await browser.targets()).map((target) => target.url));
  const tab = await browser.open(url);
  await owner.inPopup((ui) => ui.click('Open tab copilot'));
  const isNewPanel = (target) => target.url.includes('/copilot.html') && !before.has(target.url);
  const panel = new Controls(await browser.find(isNewPanel, 'the side panel'));
  await panel.offers('Message');
  return { tab, panel };
}

async function tell(panel: Controls, text: string) {
  await panel.type('Message', text);
  await panel.offers('Send');
  await press(panel.page, 'Enter');
}

async function finished(panel: Controls, words: string) {
  await panel.shows(words);
  await expect.poll(() => panel.text()).not.toContain('Working…');
}

/** Starts an agent that clicks for ever and ignores a cancellation, and checks that `interrupt` stops it for good. */
async function expectStops(panel: Controls, prompt: string, interrupt: () => Promise<unknown>) {
  await tell(panel, prompt);
  await until(() => site.records.length >= 2, 'the agent to be clicking');
  const { pid } = logged('prompt').at(-1);
  await interrupt();
  await until(() => logged('cancel').length > 0, 'the agent to be told');
  const results = () => logged('result').map(({ head }) => head.error);
  const told = results().length;
  await until(() => !isAlive(pid), 'the agent to be ended');
  const later = results().slice(told + 1);
  expect(later.length).toBeGreaterThan(0);
  expect(new Set(later)).toEqual(new Set(['denied']));
  // The first result is the snapshot, and one click may have been under way.
  expect(site.records.length).toBeLessThanOrEqual(told);
}

beforeAll(async () => {
  [setup, site] = await Promise.all([startPaired({ restartable: true }), servePages({ '/other': 'Another page' })]);
  logFile = join(setup.postern.home, 'agent.log');
  await setup.owner.allow(site.page(''), 'Act');
});

beforeEach(() => {
  rmSync(logFile, { force: true });
  site.records.length = 0;
});

test('the panel says how to add an agent, which then fills the form from only what the owner typed', async () => {
  const { tab, panel } = await openPanel();
  await panel.shows('postern copilot use --');
  await audit(panel, 'copilot-no-agent');
  await useAgent();
  await panel.click('Check again');
  await panel.shows('What shall we do here?');
  await audit(panel, 'copilot-empty');

  const prompt = 'fill {"Name": "Ada Lovelace", "City": "Zürich"}';
  await tell(panel, prompt);
  await finished(panel, 'I filled 2 fields');
  await expect.poll(() => site.records).toEqual([{ who: 'Ada Lovelace', city: 'Zürich' }]);
  expect(await panel.text()).toMatch(/snapshot\s+done\s+fill\s+done\s+activate\s+done/);
  expect(logged('prompt').map((entry) => entry.prompt)).toEqual([[{ type: 'text', text: prompt }]]);

  await tell(panel, 'borrow');
  await expect.poll(() => logged('refused').map(({ code }) => code)).toEqual([-32601, -32601]);
  expect(logged('initialize')).toMatchObject([
    { clientCapabilities: { terminal: false, fs: { readTextFile: false, writeTextFile: false } } },
  ]);

  await tell(panel, 'ask Read a file');
  await panel.offers('Refuse reject once');
  await audit(panel, 'copilot-conversation');
  expect(logged('permission')).toEqual([]);
  await panel.click('Refuse reject once');
  await finished(panel, 'You chose: Refuse');
  expect(logged('permission')).toMatchObject([{ outcome: { outcome: 'selected', optionId: 'no' } }]);

  await tell(panel, 'ask Read another');
  await panel.shows('notes.txt');
  await panel.click('Stop');
  await finished(panel, 'Not answered');
  expect(logged('permission').at(-1).outcome).toEqual({ outcome: 'cancelled' });
  expect(logged('tools')[0].names).not.toContain('open');
  expect(await panel.text()).not.toContain('did not see this tab');

  await useAgent('--no-mcp');
  await tell(panel, 'say A guess');
  await finished(panel, 'did not see this tab');
  await tab.close();
});

test('the bridge refuses every other tab, and the site’s mode still applies', async () => {
  await useAgent();
  const other = await setup.agent.must('open', { url: site.page(FORM) });
  const { tab, panel } = await openPanel();
  await tell(panel, 'persist Elsewhere');
  const opened = await until(
    () => logged('result').flatMap(({ head }) => head.opened ?? [])[0],
    'a click to open a tab under the copilot’s name',
  );
  await panel.click('Stop');
  await finished(panel, 'Stopped.');
  await setup.browser.send('Target.activateTarget', { targetId: tab.targetId });
  rmSync(logFile);

  const calls = [
    ['snapshot', { tab: other.tab }],
    ['activate', { ref: refIn(other, 'More') }],
    ['read', { tab: opened }],
    ['open', { url: `${site.origin}/other` }],
    ['draft', { url: `${site.origin}/other` }],
    ['shares', {}],
    ['navigate', { url: 'https://not-allowed.example/' }],
    ['tabs', {}],
  ];
  await tell(panel, `call ${JSON.stringify(calls)}`);
  await finished(panel, 'Called.');
  const heads = logged('result').map(({ head }) => head);
  expect(heads.map(({ error }) => error)).toEqual([
    ...Array(3).fill('tab_not_found'),
    ...Array(3).fill('denied'),
    'site_not_allowed',
    undefined,
  ]);
  expect(heads.at(-1).tabs).toMatchObject([{ title: 'Delivery address' }]);

  await setup.owner.inPopup((ui) => choose(ui, 'Mode', 'Read'));
  await tell(panel, 'fill {"Name": "Ada"}');
  await finished(panel, 'I filled');
  expect(logged('result').slice(-2)).toMatchObject(Array(2).fill({ head: { error: 'read_only' } }));
  expect(site.records).toEqual([]);
  await setup.owner.inPopup((ui) => choose(ui, 'Mode', 'Act'));
  await tab.close();
});

test('a new site is allowed from the panel, asks before a change, and a new conversation gives the tab back', async () => {
  await useAgent();
  const fresh = await servePages();
  await setup.browser.preapprove(`${fresh.origin}/*`);
  const { tab, panel } = await openPanel(fresh.page(FORM));
  await panel.shows('The copilot cannot see');
  await audit(panel, 'copilot-new-site');
  await panel.click('Allow site');
  await expect.poll(() => panel.text()).not.toContain('The copilot cannot see');

  await tell(panel, 'fill {"Name": "Grace"}');
  await panel.offers('Review');
  expect(fresh.records).toEqual([]);
  expect(await setup.owner.answer('Allow for 1 hour')).toMatch(/copilot-\w+ wants to fill[\s\S]*Grace/);
  await finished(panel, 'I filled');
  await expect.poll(() => fresh.records).toEqual([{ who: 'Grace', city: '' }]);

  await panel.click('New conversation');
  await panel.shows('What shall we do here?');
  await until(() => !isAlive(logged('prompt')[0].pid), 'the agent to be ended');
  expect(await conversationStarting('fill {"Name": "Grace"}')).toMatchObject({ archived: true });
  await setup.owner.inPopup((ui) => ui.offers('Share this tab'));
  await tab.close();
});

test('the panel shows its own request, Stop withdraws that, and closed it keeps unsent text and raises the badge', async () => {
  const { browser, owner } = setup;
  await useAgent();
  const fresh = await servePages();
  await owner.allow(fresh.origin);
  const { tab, panel } = await openPanel(fresh.page(FORM));
  await tell(panel, 'persist More');
  await panel.shows('wants to click the button "More"');
  await audit(panel, 'copilot-request');
  await panel.click('Stop');
  await expect.poll(() => panel.text()).not.toMatch(/wants to click|Working…/);
  expect([await badge(browser), fresh.records]).toEqual(['ON', []]);

  await tell(panel, 'ask Read my notes');
  await panel.offers('Go ahead allow once');
  await panel.type('Message', 'Half a thought');
  await panel.offers('Stop');
  await panel.page.eval('() => void setTimeout(close)');
  await expect.poll(() => badge(browser)).toBe('1');
  await owner.inPopup(async (ui) => {
    await ui.shows('The copilot has a question');
    await ui.click('Open tab copilot');
  });
  const again = new Controls(await browser.find(({ url }) => url.includes('/copilot.html'), 'the side panel'));
  await expect.poll(() => again.page.eval('() => document.querySelector("textarea")?.value')).toBe('Half a thought');
  await expect.poll(() => badge(browser)).toBe('ON');
  await tab.close();
});

test("a Postern server from the agent's own configuration is bound too, and other agents are not", async () => {
  await useAgent('--own-server');
  const { tab, panel } = await openPanel();
  await tell(panel, `call ${JSON.stringify([['tabs'], ['open', { url: site.page('Elsewhere') }], ['shares']])}`);
  await finished(panel, 'Called.');
  const [{ server, names }] = logged('tools');
  expect(server).toMatch(/^postern-copilot-/);
  expect(names).not.toContain('open');
  expect(logged('result').map(({ head }) => head)).toMatchObject([
    { tabs: [{ title: 'Delivery address' }] },
    { error: 'denied' },
    { error: 'denied' },
  ]);
  const other = await setup.postern.agent();
  await other.must('open', { url: site.page('Free') });
  await other.must('close');
  await other.close();
  await tab.close();
  await expect.poll(() => readdirSync(join(setup.postern.stateFolder, 'copilot-bindings'))).toEqual([]);
});

test('a binding that the bridge did not make opens nothing', async () => {
  const forged = await connectAgent([process.execPath, CLI_ENTRY, 'mcp'], {
    ...setup.postern.env,
    POSTERN_BINDING: 'x'.repeat(43),
  });
  expect(await forged.call('tabs')).toMatchObject({ error: 'denied' });
  await forged.close();
});

test('an agent that ignores Stop can no longer act, and is ended', async () => {
  await useAgent();
  const { tab, panel } = await openPanel();
  await expectStops(panel, 'persist More', () => panel.click('Stop'));
  await finished(panel, 'Stopped.');
  await tell(panel, 'crash Out of memory');
  await finished(panel, 'The agent exited with code 3.\nOut of memory');
  expect(await panel.text()).toContain('The agent started afresh');
  await audit(panel, 'copilot-failed');
  await tab.close();
});

test('closing the tab aborts the run and archives the conversation', async () => {
  await useAgent();
  const { tab, panel } = await openPanel();
  await tell(panel, 'persist  More');
  await until(() => site.records.length >= 2, 'the agent to be clicking');
  await tab.close();
  await until(() => !isAlive(logged('prompt')[0].pid), 'the agent to be ended');
  const { id, archived } = await conversationStarting('persist  More');
  expect(archived).toBe(true);
  expect(await setup.postern.cli('copilot', 'history', id.slice(0, 8))).toContain('[tool] activate (done)');
});

test('a cut link aborts the run, then the transcript comes back and the agent takes its session up', async () => {
  await useAgent('--remembers');
  const { tab, panel } = await openPanel();
  await expectStops(panel, 'persist More', () => stopWorker(setup.browser));
  await panel.shows('Stopped, because the link to the bridge was lost.');

  await tell(panel, 'ponder Half a thought');
  await expect.poll(() => panel.text()).toMatch(/Half a thought[\s\S]*Half a thought/);
  process.kill((await setup.postern.status()).pid, 'SIGKILL');
  await panel.shows('The bridge is away.');
  await audit(panel, 'copilot-away');
  await until(() => !isAlive(logged('prompt').at(-1).pid), 'the agent to go with the bridge');
  await setup.agent.call('tabs');
  await panel.shows('Stopped, because the bridge went away.');
  await tell(panel, 'say Back  again');
  await finished(panel, 'Back again');
  expect(logged('load')).toHaveLength(2);
  expect(await panel.text()).toContain('persist More');
  expect(await panel.text()).not.toMatch(/replayed|afresh/);
  await tab.close();
});

test('two panels stay apart, replies stay text, and a browser crash archives both', async () => {
  await useAgent();
  const first = await openPanel();
  await tell(first.panel, 'ponder apples');
  await expect.poll(() => first.panel.text()).toMatch(/apples[\s\S]*apples/);

  const second = await openPanel();
  const prompt = `say pears ${MARKUP} ![x](${site.origin}/beacon) [run](javascript:alert(1)) [bank](https://evil.example/)`;
  await tell(second.panel, prompt);
  await finished(second.panel, 'bank (evil.example)');
  await expectStaysText(second.panel, 2);
  const links = await second.panel.page.eval(() => [...document.links].map(({ href }) => href));
  expect(links).toEqual(['https://evil.example/']);
  expect(site.requests.map(({ path }) => path)).not.toContain('/beacon');
  expect(await second.panel.text()).not.toContain('apples');
  expect(await first.panel.text()).not.toContain('pears');
  expect(await first.panel.text()).toContain('Working…');
  const [{ pid }, { pid: secondPid }] = logged('prompt');
  expect(pid).not.toBe(secondPid);

  process.kill(setup.browser.pid, 'SIGKILL');
  await until(() => logged('cancel').some((entry) => entry.pid === pid), 'the run to be aborted');
  expect((await conversationStarting('ponder apples')).archived).toBe(false);
  await setup.restart();
  await until(() => !isAlive(pid) && !isAlive(secondPid), 'both agents to be ended');
  expect(await conversationStarting('ponder apples')).toMatchObject({ archived: true });
  expect(await conversationStarting(prompt)).toMatchObject({ archived: true });
});
