import { once } from 'node:events';
import { setImmediate as settled } from 'node:timers/promises';
import { afterEach, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { PosternError } from '../../actions/errors.ts';
import { LIMITS } from '../../actions/limits.ts';
import type { Handlers } from '../../actions/wire/method.ts';
import { checkSpoken, isNewer } from '../../actions/wire/versions.ts';
import { channelPair } from '../../specs/link/memory-wire.ts';
import { createPeer } from './peer.ts';

const METHODS = { echo: { params: z.strictObject({ text: z.string() }), result: z.string() } };
const never = () => new Promise<string>(() => {});

async function peers(echo: Handlers<typeof METHODS>['echo']) {
  const [near, far] = await channelPair();
  const delays: number[] = [];
  const options = { ours: METHODS, theirs: METHODS, timed: METHODS, handlers: () => ({ echo }) };
  const remote = createPeer(near.channel, { ...options, other: 'browser' });
  const back = createPeer(far.channel, {
    ...options,
    other: 'bridge',
    admit: (_name, params, delayMs) => delays.push(delayMs) && params,
  });
  return { near, far, remote, back, delays };
}

afterEach(() => vi.useRealTimers());

test('carries progress, then cancellation, then the error that the handler threw', async () => {
  const { remote } = await peers(async (_params, { signal, progress }) => {
    progress({ message: 'waiting' });
    await once(signal, 'abort');
    throw new PosternError('denied', 'No.', { details: { tab: 't11' } });
  });
  const cancel = new AbortController();
  const progress = vi.fn(() => cancel.abort());
  await expect(remote.request('echo', { text: '' }, { signal: cancel.signal, progress })).rejects.toMatchObject({
    failure: { error: 'denied', message: 'No.', details: { tab: 't11' } },
  });
  expect(progress.mock.calls).toEqual([[{ message: 'waiting' }]]);
});

test('a large request reports its upload, and waits for a socket that is backed up', async () => {
  const { near, remote } = await peers(() => 'arrived');
  const progress = vi.fn();
  near.wire.backlog = () => (near.wire.sent.length === 20 ? Number.POSITIVE_INFINITY : 0);
  const answer = remote.request('echo', { text: 'x'.repeat(3_000_000) }, { progress });
  await settled();
  expect([near.wire.sent.length, progress.mock.calls.length]).toEqual([20, 1]);
  near.wire.backlog = () => 0;
  expect(await answer).toBe('arrived');
  const { done, total } = progress.mock.lastCall?.[0] ?? {};
  expect([progress.mock.calls.length, done]).toEqual([3, total]);
});

test('a bad request is refused by name, and the connection carries on', async () => {
  const { remote } = await peers(({ text }) => text);
  const refusal = (method: string, params: unknown) =>
    remote.request(method as 'echo', params as never).catch(({ failure }) => failure);
  expect(await refusal('echo', { text: 1 })).toMatchObject({
    error: 'invalid_request',
    message: expect.stringContaining('text:'),
  });
  expect(await refusal('constructor', {})).toMatchObject({ error: 'invalid_request' });
  expect(await refusal('echo', JSON.parse(`${'['.repeat(40)}${']'.repeat(40)}`))).toMatchObject({ error: 'too_large' });
  expect(await remote.request('echo', { text: 'still here' })).toBe('still here');
});

test('a result that its schema refuses is an unknown outcome', async () => {
  const { remote } = await peers(() => 1 as never);
  await expect(remote.request('echo', { text: '' })).rejects.toMatchObject({ code: 'outcome_unknown' });
});

test.each([
  ['no envelope', 'text'],
  ['an unknown key', { kind: 'cancel', id: 1, extra: 1 }],
  ['an answer to nothing', { kind: 'result', id: 9, at: 0, result: '' }],
])('%s closes the connection', async (_name, message) => {
  const { near, far } = await peers(never);
  near.channel.send(message);
  await settled();
  expect(far.channel.closed.aborted).toBe(true);
});

test('32 seconds with no answer close the connection, abort the handler, and refuse what follows', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  let handling: AbortSignal | undefined;
  const { remote } = await peers((_params, { signal }) => {
    handling = signal;
    return never();
  });
  const outcome = remote.request('echo', { text: '' }).catch(({ code }) => code);
  await vi.advanceTimersByTimeAsync(LIMITS.commandMs - 1);
  expect(handling?.aborted).toBe(false);
  await vi.advanceTimersByTimeAsync(1);
  expect([await outcome, handling?.aborted]).toEqual(['outcome_unknown', true]);
  await expect(remote.request('echo', { text: '' })).rejects.toMatchObject({ code: 'browser_disconnected' });
});

test('the receiver learns how long a request sat in a stalled socket', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { near, far, remote, back, delays } = await peers(({ text }) => text);
  await back.request('echo', { text: 'shows the clock' });
  near.wire.held = true;
  remote.notify('echo', { text: '' });
  await settled();
  vi.setSystemTime(Date.now() + 28_000);
  far.wire.onFrame(near.wire.sent.at(-1) as Uint8Array);
  await settled();
  expect(delays).toEqual([28_000]);
});

test('requests past the bound on those in flight are refused', async () => {
  const { remote, near } = await peers(never);
  const requests = Array.from({ length: LIMITS.requestsInFlight + 1 }, () =>
    remote.request('echo', { text: '' }).catch(({ code }) => code),
  );
  expect(await requests.pop()).toBe('too_large');
  near.channel.close();
  expect(new Set(await Promise.all(requests))).toEqual(new Set(['outcome_unknown']));
});

test('versions compare by number, and a mismatch names the side to update', () => {
  expect([isNewer('0.10.0', '0.9.3'), isNewer('0.9.3', '0.10.0'), isNewer('1.0.0', '1.0.0')]).toEqual([
    true,
    false,
    false,
  ]);
  expect(() => checkSpoken('fill', 2, 'extension', 1)).toThrow('The extension is older');
  expect(() => checkSpoken('fill', 1, 'client', 2)).toThrow('The bridge is older');
});
