import { once } from 'node:events';
import {
  chmodSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { createConnection } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { LIMITS } from '../../actions/limits.ts';
import { VERSION } from '../../actions/version.ts';
import { type Keys, readKeys } from '../../bridge/state-files.ts';
import { statePaths } from '../../bridge/state-folder.ts';
import { sqlite } from '../../receipts/sqlite.ts';
import { clientOf } from '../link/local-daemon.ts';
import { closing, dialAs, SITE, StandIn } from '../link/stand-in.ts';
import { CLI_ENTRY, defer, Postern, spawnTethered, temporaryFolder, until } from '../support/index.ts';

/** Windows has access lists in their place. */
const HAS_MODES = process.platform !== 'win32';

/** Has each process of this Postern run a script first. */
function preload(postern: Postern, script: string): void {
  const file = join(postern.home, 'preload.cjs');
  writeFileSync(file, script);
  postern.env.NODE_OPTIONS = `--require ${JSON.stringify(file)}`;
}

/** A copy of the built command that believes it is version 0.0.1. */
function olderCommand(): string {
  const folder = temporaryFolder('older');
  cpSync(dirname(CLI_ENTRY), folder, { recursive: true });
  for (const name of readdirSync(folder).filter((each) => each.endsWith('.js'))) {
    writeFileSync(join(folder, name), readFileSync(join(folder, name), 'utf8').replaceAll(`"${VERSION}"`, '"0.0.1"'));
  }
  writeFileSync(join(folder, 'package.json'), '{"type":"module"}');
  symlinkSync(join(dirname(CLI_ENTRY), '../../node_modules'), join(folder, 'node_modules'), 'junction');
  return join(folder, 'main.js');
}

test('of several first starts at once one wins, in a folder closed to others, and the port is kept', async () => {
  const postern = new Postern();
  const proofs = await Promise.all([1, 2, 3, 4].map(postern.proof));
  const { pid, port } = await postern.status();
  expect(proofs.map(({ page }) => page)).toEqual(Array(4).fill(`http://127.0.0.1:${port}/`));
  const modeOf = (name: string) => statSync(join(postern.stateFolder, name)).mode & 0o777;
  if (HAS_MODES)
    expect([modeOf('.'), ...new Set(readdirSync(postern.stateFolder).map(modeOf))]).toEqual([0o700, 0o600]);
  expect(port, 'below the ports of outgoing connections').toBeLessThan(32_768);
  expect((await postern.run('serve')).stderr).toContain(`already running on port ${port}`);

  await postern.cli('stop');
  await postern.proof();
  expect(await postern.status()).toMatchObject({ port, pid: expect.toSatisfy((next) => next !== pid) });
});

test('a killed bridge keeps pairings and the last tab, and reports what was in flight as unknown', async () => {
  const postern = new Postern();
  const browser = await new StandIn(await postern.pairingCode()).connect();
  const before = await clientOf(postern.stateFolder);
  const { pid } = await before.remote.request('status', {});
  const [tab] = [await browser.addTab('ada'), await browser.addTab('ada')];
  browser.answer = () => new Promise(() => process.kill(pid, 'SIGKILL'));
  expect(await before.ask('activate', { ref: `e${tab.slice(1)}1` })).toMatchObject({ error: 'outcome_unknown' });
  browser.answer = undefined;

  await postern.proof();
  const after = await clientOf(postern.stateFolder);
  const waiting = after.ask('snapshot', {});
  await browser.connect();
  expect(await waiting).toEqual({ tab, late: [{ action: 'activate', tab, outcome: 'outcome_unknown' }] });
  expect(browser.commands.map(({ action }) => action)).toEqual(['activate', 'snapshot']);
});

test('an impostor on the port learns nothing, and postern mcp stays up, names the port and recovers', async () => {
  const postern = new Postern();
  const port = Number(new URL((await postern.proof()).page).port);
  await postern.cli('stop');
  const server = createServer().listen(port, '127.0.0.1');
  const close = defer(() => once(server.close(), 'close'));
  const heard: number[] = [];
  new WebSocketServer({ server }).on('connection', (socket) => {
    socket.on('message', (frame: Buffer) => heard.push(frame.length) && socket.send(frame.subarray(2, 50)));
  });

  const { call } = await postern.agent('ada');
  expect(await call('tabs')).toMatchObject({
    error: 'bridge_unavailable',
    message: expect.stringContaining(`${port}`),
  });
  expect(new Set(heard), 'only the first frame of a handshake').toEqual(new Set([98]));
  await close();
  expect(await call('tabs')).toMatchObject({ tabs: [] });
});

test('a bridge that cannot use its database tells the agent why, and leaves the file', async () => {
  const postern = new Postern();
  await postern.proof();
  await postern.cli('stop');
  const { database } = statePaths(postern.stateFolder);
  new (sqlite())(database).exec('PRAGMA user_version = 99').close();
  const before = readFileSync(database);
  const { code, stdout } = await postern.run('call', 'tabs');
  expect([code, JSON.parse(stdout)]).toMatchObject([1, { error: 'bridge_unavailable', next: 'Update Postern.' }]);
  expect(readFileSync(database).equals(before)).toBe(true);
});

test('a newer command replaces an older bridge only once the send in flight has its receipt', async () => {
  const postern = new Postern();
  spawnTethered([process.execPath, olderCommand(), 'serve'], postern.env);
  const older = await until(() => clientOf(postern.stateFolder).catch(() => undefined), 'the older bridge');
  expect(older.version).toBe('0.0.1');
  const redeemed = await postern.redeem(await older.remote.request('proof', {}));
  const browser = new StandIn((await redeemed.json()) as { url: string; code: string });
  const digest = 'a'.repeat(64);
  let upgrade: Promise<unknown> | undefined;
  browser.handlers = {
    openSends: ({ sends: [send] }) => send && browser.remote.notify('sendApproved', { id: send.id, digest }),
    async dispatchSend({ id }) {
      upgrade = postern.proof();
      await until(async () => (await older.ask('artifacts', {})).error === 'bridge_unavailable', 'the drain');
      await browser.remote.request('sendSettled', { id, settlement: { outcome: 'sent' } });
    },
  };
  const tab = await (await browser.connect()).addTab('ada');
  const facts = { digest, intent: digest, audience: digest, agent: 'ada', tab, site: SITE, summary: 'bob' };
  await browser.remote.request('sealed', { snapshotId: 's1', ...facts });

  const request = { idempotency_key: 'k', snapshot_id: 's1', digest };
  expect(await older.ask('send', request)).toMatchObject({ outcome: 'sent' });
  await Promise.all([upgrade, closing(older)]);
  const newer = await clientOf(postern.stateFolder);
  await browser.connect();
  expect([newer.version, await newer.ask('send', request)]).toMatchObject([VERSION, { outcome: 'sent' }]);
});

test('a message past a limit closes its connection, and the bridge never holds it', async () => {
  const postern = new Postern();
  const gauge = join(postern.home, 'gauge');
  preload(
    postern,
    `if (process.argv.includes('serve')) {
      const server = require('node:net').createServer((socket) => socket.end(String(process.memoryUsage.rss() >> 10)));
      server.listen(0, '127.0.0.1', () => require('node:fs').writeFileSync(${JSON.stringify(gauge)}, String(server.address().port)));
    }`,
  );
  const url = new URL((await postern.proof()).page).origin;
  const client = await clientOf(postern.stateFolder);
  const residentKb = async () => Number(await text(createConnection(Number(readFileSync(gauge)), '127.0.0.1')));
  const before = await residentKb();
  const { agent, bridge } = readKeys(statePaths(postern.stateFolder)) as Keys;
  const limits = { messageBytes: 2 ** 30, messageDepth: 100, messageItems: 2 ** 30 };
  const tooDeep = JSON.parse(`${'['.repeat(50)}${']'.repeat(50)}`);
  for (const args of [new Uint8Array(LIMITS.messageBytes), Array(2 * LIMITS.messageItems).fill({}), tooDeep]) {
    const channel = await dialAs(url, {
      role: 'agent',
      own: agent,
      bridgeKey: bridge.public,
      limits,
    });
    channel.send({ kind: 'request', id: 1, at: 0, method: 'hello', params: { version: VERSION, actions: {} } });
    await new Promise((resolve) => Object.assign(channel, { onMessage: resolve }));
    channel.send({ kind: 'request', id: 2, at: 0, method: 'call', params: { action: 'tabs', version: 1, args } });
    await closing(channel);
    expect((await residentKb()) - before).toBeLessThan(40 * 1024);
  }
  expect(await client.ask('tabs', {})).toMatchObject({ tabs: [] });
});

test.runIf(HAS_MODES)('a folder that is shared with other programs is refused, and keeps its mode', async () => {
  const postern = new Postern();
  mkdirSync(postern.stateFolder);
  chmodSync(postern.stateFolder, 0o1777);
  expect((await postern.run('pair')).stderr).toContain('is shared with other programs');
  expect([statSync(postern.stateFolder).mode & 0o7777, readdirSync(postern.stateFolder)]).toEqual([0o1777, []]);
});

// Windows lets nobody delete a folder that is in use.
test.skipIf(process.platform === 'win32')('a bridge whose state folder is deleted stops by itself', async () => {
  const postern = new Postern();
  await postern.proof();
  const client = await clientOf(postern.stateFolder);
  rmSync(postern.stateFolder, { recursive: true });
  await expect.poll(() => client.closed.aborted).toBe(true);
});

test('a second bridge that gets a port of its own leaves the database alone, and a crash leaves no stale lock', async () => {
  const postern = new Postern();
  await postern.proof();
  const { pid } = await postern.status();
  const second = new Postern({ home: postern.home });
  // As in another network namespace, the kept port seems free.
  preload(
    second,
    `const { prototype } = require('node:net').Server, { listen } = prototype;
    prototype.listen = function (options) { return listen.call(this, { ...options, port: 0 }); };`,
  );
  expect(await second.run('serve')).toMatchObject({ code: 1, stderr: expect.stringContaining('Another bridge holds') });
  const client = await clientOf(postern.stateFolder);
  process.kill(pid, 'SIGKILL');
  await closing(client);
  await postern.proof();
  expect((await postern.status()).pid).not.toBe(pid);
});

test('where a sandbox forbids connecting, no command blames another program or advises deleting the port', async () => {
  const postern = new Postern();
  await postern.proof();
  const sandboxed = new Postern({ home: postern.home });
  preload(
    sandboxed,
    `require('node:net').Socket.prototype.connect = function () {
      process.nextTick(() => this.destroy(Object.assign(new Error('connect EPERM'), { code: 'EPERM', syscall: 'connect' })));
      return Object.assign(this, { connecting: true });
    };`,
  );
  for (const { stdout, stderr } of await Promise.all([sandboxed.run('call', 'tabs'), sandboxed.run('doctor')])) {
    expect(stdout + stderr).toContain('If this is a sandbox');
    expect(stdout + stderr).not.toMatch(/Another program|delete/);
  }
});

test('inside Electron, a client starts the bridge with the Node that last ran it', async () => {
  const postern = new Postern();
  await postern.proof();
  await postern.cli('stop');
  postern.env.PATH = '';
  preload(
    postern,
    "if (process.argv.includes('call')) { process.versions.electron = '40.0.0'; process.execPath = 'no-node'; }",
  );
  expect(JSON.parse(await postern.cli('call', 'artifacts'))).toMatchObject({ artifacts: [] });
});
