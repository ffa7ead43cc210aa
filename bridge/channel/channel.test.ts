import { randomBytes } from 'node:crypto';
import { setImmediate as settled, setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../actions/limits.ts';
import { channelPair } from '../../specs/link/memory-wire.ts';
import { bulkAead } from '../native-aead.ts';
import { type AeadMaker, agreesWithReference, nobleAead, nonceOf } from './aead.ts';
import { FRAME_BYTES } from './frames.ts';
import { CLOSE } from './wire.ts';

const native = (await bulkAead()) as AeadMaker;
/** The most bytes whose message still fits one frame: less the tag, the length and CBOR's own three. */
const ONE_FRAME = FRAME_BYTES - 16 - 4 - 3;

test('messages of every size around a frame boundary arrive whole, between different ciphers', async () => {
  const [near, far] = await channelPair({ bulk: native });
  const messages = [0, 1, ONE_FRAME - 1, ONE_FRAME, ONE_FRAME + 1, 2 * ONE_FRAME + 5, 300_000].map((size) =>
    randomBytes(size),
  );
  for (const message of messages) for (const { channel } of [near, far]) channel.send(message);
  await settled();
  for (const { received, wire } of [near, far]) {
    expect(received.map((bytes, index) => messages[index]?.equals(bytes as Uint8Array))).toEqual(
      messages.map(() => true),
    );
    expect(Math.max(...wire.sent.map(({ length }) => length))).toBe(FRAME_BYTES);
  }
});

test('order holds when large frames take longer to cipher than small ones, and closing flushes', async () => {
  const slow: AeadMaker = (key) => ({
    seal: (nonce, bytes) => sleep(5).then(() => native(key).seal(nonce, bytes)),
    open: (nonce, bytes) => sleep(5).then(() => native(key).open(nonce, bytes)),
  });
  const [near, far] = await channelPair({ bulk: slow }, { bulk: slow });
  const messages = ['a'.repeat(100_000), 'b', 'c'.repeat(5000), 'd'];
  for (const message of messages) near.channel.send(message);
  near.channel.close();
  await expect.poll(() => far.channel.closed.aborted).toBe(true);
  expect(far.received).toEqual(messages);
});

test("Node's cipher agrees with the reference, and one that does not is never chosen", async () => {
  const key = fc.uint8Array({ minLength: 32, maxLength: 32 });
  const property = fc.asyncProperty(
    key,
    fc.maxSafeNat(),
    fc.uint8Array({ maxLength: 3000, size: 'max' }),
    async (key, counter, bytes) => {
      const sealed = await nobleAead(key).seal(nonceOf(counter), bytes);
      expect(Buffer.compare(await native(key).seal(nonceOf(counter), bytes), sealed)).toBe(0);
      expect(Buffer.compare(await native(key).open(nonceOf(counter), sealed), bytes)).toBe(0);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 50 });
  expect(await agreesWithReference((key) => ({ ...native(key), seal: (_nonce, bytes) => bytes }))).toBe(false);
});

describe.each([
  ['a small', 'x'],
  ['a large', 'x'.repeat(5000)],
])('%s frame closes the channel, with nothing delivered after it, when it is', (_size, text) => {
  type Frames = { first: Uint8Array; second: Uint8Array; own: Uint8Array; foreign: Uint8Array };
  const flipped = (frame: Uint8Array, place: number) => frame.map((byte, index) => (index === place ? byte ^ 1 : byte));

  test.each<[string, (frames: Frames) => Uint8Array[], number]>([
    ['altered', ({ first }) => [flipped(first, 5)], 0],
    ['altered in its tag', ({ first }) => [flipped(first, first.length - 1)], 0],
    ['replayed', ({ first }) => [first, first], 1],
    ['reordered', ({ second }) => [second], 0],
    ['truncated', ({ first }) => [first.subarray(0, -1)], 0],
    ['empty', () => [new Uint8Array(0)], 0],
    ['reflected', ({ own }) => [own], 0],
    ['from another connection', ({ foreign }) => [foreign], 0],
    ['oversized', () => [new Uint8Array(FRAME_BYTES + 1)], 0],
  ])('%s', async (_name, tamper, delivered) => {
    const [near, far] = await channelPair({}, { bulk: native });
    const [other] = await channelPair();
    for (const { wire, channel } of [near, far, other]) {
      wire.held = true;
      channel.send(text);
      channel.send(text);
    }
    await settled();
    const [first, second] = near.wire.sent as [Uint8Array, Uint8Array];
    const frames = { first, second, own: far.wire.sent[0], foreign: other.wire.sent[0] } as Frames;
    for (const frame of [...tamper(frames), first, second]) {
      far.wire.onFrame(frame);
      await settled();
    }
    expect(far.received).toHaveLength(delivered);
    expect([far.wire.closedWith, far.channel.closed.aborted, near.channel.closed.aborted]).toEqual([
      CLOSE.badFrame,
      true,
      true,
    ]);
  });
});

test('a message past the bound is refused at its first frame', async () => {
  const [near, far] = await channelPair({}, { limits: { ...LIMITS, messageBytes: 100_000 } });
  near.wire.held = true;
  near.channel.send(new Uint8Array(100_001));
  await settled();
  far.wire.onFrame(near.wire.sent[0] as Uint8Array);
  await settled();
  expect([far.wire.closedWith, far.received]).toEqual([CLOSE.badFrame, []]);
});

test('a message whose last frame never comes is not delivered', async () => {
  const [near, far] = await channelPair();
  near.wire.held = true;
  near.channel.send(new Uint8Array(100_000));
  await settled();
  far.wire.onFrame(near.wire.sent[0] as Uint8Array);
  far.wire.onClose(CLOSE.normal, '');
  await settled();
  expect([far.channel.closed.aborted, far.received]).toEqual([true, []]);
});
