import { setImmediate as settled } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { LIMITS } from '../../actions/limits.ts';
import { wirePair } from '../../specs/link/memory-wire.ts';
import type { Channel } from './channel.ts';
import { keyPair } from './handshake.ts';
import { answerCalls, type Caller, type DialOptions, dial } from './opening.ts';
import { formatCode, parseBridgeUrl, parseCode } from './pairing-code.ts';
import { CLOSE } from './wire.ts';

const own = keyPair();
const bridge = keyPair();
const psk = keyPair().secret;

/** A bridge that admits anyone, behind a wire that can change the first frame. */
function meet(dialing: Partial<DialOptions> = {}, change = (frame: Uint8Array) => frame) {
  const [near, far] = wirePair();
  const callers: Caller[] = [];
  const received: unknown[] = [];
  const serve = (channel: Channel) =>
    Object.assign(channel, { onMessage: (message: unknown) => received.push(message) });
  answerCalls(far, {
    own: bridge,
    limits: LIMITS,
    admit: (caller) => (callers.push(caller) ? { psk, serve } : undefined),
  });
  const { onFrame } = far;
  far.onFrame = (frame) => onFrame(change(frame));
  const { signal } = new AbortController();
  const opened = dial(near, { role: 'browser', own, bridgeKey: bridge.public, limits: LIMITS, signal, ...dialing });
  return { near, far, callers, received, opened };
}

test('pairing needs the same pre-shared key on both sides', async () => {
  const { opened, callers, received } = meet({ role: 'pairing', psk });
  (await opened).send('hello');
  await settled();
  expect([callers[0]?.role, callers[0]?.key, received]).toEqual(['pairing', own.public, ['hello']]);
  await expect(meet({ role: 'pairing', psk: own.secret }).opened).rejects.toMatchObject({ kind: 'impostor' });
});

test('a first frame for another key, or with any byte changed, admits nobody', async () => {
  const attempts = [
    meet({ bridgeKey: own.public }),
    meet({}, (frame) => frame.subarray(0, -1)),
    meet({}, (frame) => frame.fill(0, 2, 34)),
    ...[2, 33, 34, 81, 82, 97].map((place) =>
      meet({}, (frame) => frame.fill((frame[place] as number) ^ 1, place, place + 1)),
    ),
  ];
  await Promise.all(attempts.map(({ opened }) => expect(opened).rejects.toMatchObject({ kind: 'refused' })));
  expect(attempts.flatMap(({ callers }) => callers)).toEqual([]);
});

test('the prologue binds the role', async () => {
  const { opened, callers } = meet({ role: 'browser' }, (frame) => frame.fill(3, 1, 2));
  await expect(opened).rejects.toMatchObject({ kind: 'refused' });
  expect(callers).toEqual([]);
});

test('another protocol version is refused, and the dialler learns which side is older', async () => {
  const { opened, far, callers } = meet({}, (frame) => frame.fill(2, 0, 1));
  await opened.catch(() => {});
  expect([far.closedWith, callers]).toEqual([CLOSE.version, []]);

  for (const [theirs, kind] of Object.entries({ 0: 'bridge_older', 2: 'bridge_newer' })) {
    const meeting = meet();
    meeting.far.close(CLOSE.version, theirs);
    await expect(meeting.opened).rejects.toMatchObject({ kind });
  }
});

test('a whole recorded conversation, played again, delivers nothing', async () => {
  const original = meet();
  (await original.opened).send('act');
  await settled();
  const replay = meet({}, () => original.near.sent[0] as Uint8Array);
  replay.far.held = true;
  replay.opened.catch(() => {});
  await settled();
  replay.far.onFrame(original.near.sent[1] as Uint8Array);
  await settled();
  expect([original.received, replay.callers.length, replay.received]).toEqual([['act'], 1, []]);
  expect(replay.far.closedWith).toBe(CLOSE.badFrame);
});

test("an impostor gets no channel, even with the real bridge's earlier answer", async () => {
  const original = meet();
  await original.opened;
  const { far, near, opened } = meet();
  far.onFrame = () => far.send(original.far.sent[0] as Uint8Array);
  await expect(opened).rejects.toMatchObject({ kind: 'impostor' });
  expect(near.sent).toHaveLength(1);
});

test('a pairing code has one spelling', () => {
  const code = formatCode({ bridgeKey: bridge.public, psk: new Uint8Array(32) });
  expect(parseCode(code)).toEqual({ bridgeKey: bridge.public, psk: new Uint8Array(32) });
  for (const bad of [code.slice(1), `${code}A`, `${code.slice(0, -1)}B`, `${code.slice(1)}=`])
    expect(parseCode(bad)).toBeUndefined();
});

test('only an exact loopback address is a bridge URL', () => {
  expect(parseBridgeUrl('http://127.0.0.1:4100/')).toBe('http://127.0.0.1:4100');
  const hosts = [
    '127.0.0.1',
    '127.0.0.1:0',
    '127.0.0.1:65536',
    '127.0.0.1:41/x',
    '127.0.0.1:41?x',
    '127.0.0.1:41@evil.example',
    '127.0.0.1.evil.example:41',
    'a@127.0.0.1:41',
    '0x7f.0.0.1:41',
    '127.0.0.1:41\n',
  ];
  for (const bad of [...hosts.map((host) => `http://${host}`), 'https://127.0.0.1:41'])
    expect(parseBridgeUrl(bad), bad).toBeUndefined();
});
