import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { SQLITE_FIX } from '../../receipts/sqlite.ts';
import { copyOfBuild } from '../package/build-copy.ts';
import { run } from '../package/run.ts';
import { inWorker } from '../support/chrome-ui.ts';
import { CLI_ENTRY, Postern } from '../support/index.ts';

const LINKS = [
  'Node',
  'SQLite',
  'State folder',
  'Database',
  'Port',
  'Bridge',
  'Pairing',
  'Connection',
  'Extension',
  'Switches',
  'Debugger',
  'Clients',
];

function withoutClients(postern) {
  postern.env.PATH = '';
  return postern;
}

const postern = withoutClients(new Postern());
const undo = [];
let running;

/** Expects every link before `link` to be sound, and `link` to be named with a fix. */
async function expectBroken(link, fix, { command = [CLI_ENTRY], env = postern.env } = {}) {
  const { code, stdout, stderr } = await run([process.execPath, ...command, 'doctor', '--json'], { env });
  const expected = LINKS.slice(0, LINKS.indexOf(link) + 1).map((name) => [name, name !== link]);
  expect(JSON.parse(stdout).checks.map(({ name, ok }) => [name, ok])).toEqual(expected);
  expect(stderr).toContain(fix);
  expect(code).toBe(1);
}

function rewrite(file, edit) {
  const original = readFileSync(file, 'utf8');
  writeFileSync(file, edit(original));
  undo.push(() => writeFileSync(file, original));
}

beforeAll(async () => {
  mkdirSync(join(postern.home, '.cursor'));
  await postern.cli('setup', '--yes');
  running = await postern.pairBrowser();
});

afterEach(async () => {
  for (const step of undo.splice(0)) await step();
});

test('a working set-up passes every check, and is left with the tabs that it had', async () => {
  const tabs = () =>
    inWorker(running.browser, async () => (await chrome.tabs.query({})).map(({ id, active }) => [id, active]));
  const before = await tabs();
  const report = await postern.cli('doctor');
  for (const link of LINKS) expect(report).toContain(`✓ ${link}`);
  expect(await tabs()).toEqual(before);
});

test('Node', async () => {
  const older = 'data:text/javascript,Object.defineProperty(process.versions,"node",{value:"20.9.0"})';
  await expectBroken('Node', 'Install Node 20.19', { command: ['--import', older, CLI_ENTRY] });
});

test('SQLite', async () => {
  await expectBroken('SQLite', SQLITE_FIX, { command: ['--no-addons', CLI_ENTRY] });
  await expectBroken('SQLite', SQLITE_FIX, { command: [copyOfBuild({ hasPackages: false })] });
});

test('State folder', async () => {
  chmodSync(postern.stateFolder, 0o755);
  undo.push(() => chmodSync(postern.stateFolder, 0o700));
  await expectBroken('State folder', 'chmod 700');
  chmodSync(postern.stateFolder, 0o500);
  await expectBroken('State folder', 'is read-only');
});

test('Database', async () => {
  const other = new Postern();
  mkdirSync(other.stateFolder, { mode: 0o700 });
  writeFileSync(join(other.stateFolder, 'postern.db'), 'not a database '.repeat(100), { mode: 0o600 });
  await expectBroken('Database', 'postern.db', other);
});

test('Port', async () => {
  const squatter = createServer((socket) => socket.destroy());
  await new Promise((resolve) => squatter.listen(0, '127.0.0.1', resolve));
  undo.push(() => squatter.close());
  rewrite(join(postern.stateFolder, 'port'), () => String(squatter.address().port));
  await expectBroken('Port', 'Stop that program');
});

test('Bridge', async () => {
  const other = new Postern();
  other.env.NODE_OPTIONS = '--import=data:text/javascript,if(process.argv.includes(`serve`))process.exit(1)';
  await expectBroken('Bridge', 'bridge.log', other);
});

test('Pairing', async () => {
  await expectBroken('Pairing', 'postern setup', new Postern());
});

test('Extension: the folder is behind the command', async () => {
  rewrite(join(postern.stateFolder, 'extension/manifest.json'), (text) =>
    text.replace(/"version": ".*"/, '"version": "0.0.1"'),
  );
  await expectBroken('Extension', 'postern setup');
});

test('Switches', async () => {
  await running.owner.set('Allow page control', false);
  undo.push(() => running.owner.set('Allow page control', true));
  await expectBroken('Switches', '"Allow page control" is off');
});

test.each([
  ['runs a copy that is gone', (text) => text.replace('main.js', 'gone.js')],
  ['uses another state folder', (text) => text.replace(/"POSTERN_HOME": ".*"/, '"POSTERN_HOME": "/elsewhere"')],
  ['is missing', () => '{}'],
  ['is in a broken file', () => '{'],
])('Clients: the entry %s', async (_fault, edit) => {
  rewrite(join(postern.home, '.cursor/mcp.json'), edit);
  await expectBroken('Clients', 'postern setup');
});

test('Extension: the browser runs an older version than the folder holds', async () => {
  const entry = copyOfBuild({ version: '99.0.0' });
  rmSync(join(postern.stateFolder, 'extension'), { recursive: true });
  await run([process.execPath, entry, 'pair'], postern);
  await expect.poll(async () => (await postern.status()).browsers[0].connected).toBe(true);
  await expectBroken('Extension', 'reload arrow', { command: [entry] });
});

test('Connection', async () => {
  await running.browser.close();
  await expectBroken('Connection', 'Open that browser');
});
