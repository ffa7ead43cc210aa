import { once } from 'node:events';
import { connect } from 'node:net';
import { afterEach, expect, test, vi } from 'vitest';
import WebSocket from 'ws';
import { EXTENSION_ID } from '../../actions/extension-id.ts';
import { LIMITS } from '../../actions/limits.ts';
import { FROM_AGENT, FROM_BROWSER } from '../../actions/wire/tables.ts';
import { FRAME_BYTES } from '../../bridge/channel/frames.ts';
import { keyPair } from '../../bridge/channel/handshake.ts';
import { createPeer } from '../../bridge/rpc/peer.ts';
import { startDaemon, startWithTab } from '../link/local-daemon.ts';
import { closing, dialAs, StandIn } from '../link/stand-in.ts';
import { defer } from '../support/index.ts';

const REFUSED = { kind: 'refused' };

async function openSocket(port: number, headers: Record<string, string> = {}): Promise<WebSocket> {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/channel`, { headers });
  defer(() => socket.terminate());
  await once(socket, 'open');
  return socket;
}

afterEach(() => vi.useRealTimers());

test("a WebSocket is refused from a web page's Origin, another extension's, or a foreign Host", async () => {
  const { port, url } = await startDaemon();
  for (const origin of ['https://evil.example', url, 'null', `chrome-extension://${'a'.repeat(32)}`]) {
    await expect(openSocket(port, { origin }), origin).rejects.toThrow('403');
  }
  await expect(openSocket(port, { host: `evil.example:${port}` })).rejects.toThrow('403');
  await openSocket(port, { origin: `chrome-extension://${EXTENSION_ID}` });
});

test('the key decides the role', async () => {
  const { daemon, url, browser, code } = await startWithTab();
  const { agent, bridge } = daemon.authenticator.keys;
  const { psk } = new StandIn(code()).code;
  for (const who of [
    { role: 'agent', own: keyPair() },
    { role: 'agent', own: browser.own },
    { role: 'browser', own: keyPair() },
    { role: 'browser', own: agent },
    { role: 'pairing', own: agent, psk },
  ] as const) {
    await expect(dialAs(url, { ...who, bridgeKey: bridge.public }), who.role).rejects.toMatchObject(REFUSED);
  }
});

test('an agent can make no request of the browser role, nor any before hello', async () => {
  const { daemon, url, browser } = await startWithTab();
  const { agent, bridge } = daemon.authenticator.keys;
  const channel = await dialAs(url, { role: 'agent', own: agent, bridgeKey: bridge.public });
  const theirs = { ...FROM_BROWSER, ...FROM_AGENT };
  const remote = createPeer(channel, { ours: {}, theirs, other: 'bridge', handlers: () => ({}) });
  await expect(remote.request('proof', {})).rejects.toThrow('starts with one hello');
  await remote.request('hello', { version: '0', actions: {} });
  await expect(remote.request('state', browser.state)).rejects.toThrow('is not known');
  await expect(remote.request('sendApproved', { id: 'x', digest: '0'.repeat(64) })).rejects.toThrow('is not known');
});

test('a pairing code pairs one browser, once, and a wrong one neither pairs nor spoils it', async () => {
  const { daemon, code } = await startDaemon();
  const issued = code();
  const [wrong, first, second, third] = [0, 1, 2, 3].map(() => new StandIn(issued)) as [
    StandIn,
    StandIn,
    StandIn,
    StandIn,
  ];
  wrong.code.psk.reverse();
  await expect(wrong.connect()).rejects.toMatchObject(REFUSED);
  await Promise.all([first.dial(), second.dial()]);
  expect(daemon.core.pairings.all(), 'a handshake alone stores nothing').toEqual([]);
  await first.hello();
  await expect(second.hello()).rejects.toThrow('closed');
  await expect(third.connect()).rejects.toMatchObject(REFUSED);
  expect(daemon.core.pairings.all()).toHaveLength(1);
});

test("a browser's new connection replaces its old one only once it has authenticated", async () => {
  const { browser, ada, tab } = await startWithTab();
  const old = browser.channel;
  await browser.dial();
  expect(await ada.ask('snapshot', {})).toEqual({ tab });
  await browser.hello();
  await closing(old);
  expect(await ada.ask('snapshot', {})).toEqual({ tab });
});

test.each([
  ['text', 'hello', 4000],
  ['noise', Buffer.alloc(98, 1), 4002],
  ['an oversized frame', Buffer.alloc(FRAME_BYTES + 1, 1), 1009],
])('%s in place of a handshake closes the connection', async (_name, frame, expected) => {
  const socket = await openSocket((await startDaemon()).port);
  socket.send(frame);
  expect((await once(socket, 'close'))[0]).toBe(expected);
});

test('strangers are capped and timed out, and shut out neither a browser nor an agent', async () => {
  const { port, accepted, agent, browser, ada, tab } = await startWithTab();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const strangers = [];
  for (let count = 0; count < LIMITS.strangers + 20; count++) {
    const socket = connect(port, '127.0.0.1')
      .on('error', () => {})
      .resume();
    strangers.push({ socket, closed: new Promise((resolve) => socket.once('close', resolve)) });
    await accepted();
  }
  await Promise.all(strangers.slice(0, 20).map(({ closed }) => closed));
  expect(strangers.filter(({ socket }) => !socket.destroyed)).toHaveLength(LIMITS.strangers);
  expect(await ada.ask('snapshot', {})).toEqual({ tab });
  await browser.connect();
  const newcomer = await agent();

  vi.advanceTimersByTime(LIMITS.handshakeMs);
  await Promise.all(strangers.map(({ closed }) => closed));
  expect(await newcomer.ask('snapshot', {})).toEqual({ tab });
});
