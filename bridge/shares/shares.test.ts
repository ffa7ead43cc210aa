import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { LIMITS } from '../../actions/limits.ts';
import { openDatabase } from '../../receipts/database.ts';
import { ShareStore } from '../../receipts/sharing-shares.ts';
import { Shares } from './shares.ts';

let database, shares, changes;

const page = (text) => ({ kind: 'page', url: 'https://news.example/a', title: 'News', text });
const ask = (args = {}, agent = 'a', signal = new AbortController().signal) =>
  shares.answer({ agent, signal, deadline: performance.now() + LIMITS.callMs }, args);

beforeEach(() => {
  vi.useFakeTimers();
  changes = 0;
  database = openDatabase(':memory:');
  shares = new Shares(new ShareStore(database), () => changes++);
});
afterEach(() => vi.useRealTimers());

test('each agent gets each unread share once, oldest first, and then the newest again', async () => {
  shares.add(page('one'));
  shares.add(page('two'));
  const ids = [];
  for (const agent of ['a', 'a', 'a', 'b']) ids.push((await ask({}, agent)).head.id);
  expect(ids).toEqual(['s1', 's2', 's2', 's1']);
  expect(shares.list('b')).toMatchObject([{ id: 's2', unread: true }, { id: 's1' }]);
});

test('a wait ends with the new share, or empty at the call’s deadline, and a cancelled one reads nothing', async () => {
  const cancel = new AbortController();
  const cancelled = ask({ wait_ms: 5000 }, 'b', cancel.signal);
  cancel.abort();
  await expect(cancelled).rejects.toThrow();
  const waiting = ask({ wait_ms: 5000 });
  shares.add(page('fresh'));
  expect((await waiting).page).toContain('fresh');
  expect(shares.list('b')).toMatchObject([{ unread: true }]);

  const inVain = ask({ wait_ms: 2 ** 40 });
  await vi.advanceTimersByTimeAsync(LIMITS.callMs);
  expect((await inVain).page).toBeUndefined();
});

test.each([['a line\n'], ['😀'], ['x😀'], ['語']])(
  'the parts of a long share of %j join to the whole',
  async (unit) => {
    shares.add(page(unit.repeat(LIMITS.shareChars / unit.length)));
    const parts = [await ask()];
    while (parts.at(-1).head.cursor) parts.push(await ask({ cursor: parts.at(-1).head.cursor }));
    expect(parts.length).toBeGreaterThan(3);
    expect(
      parts.every((part) => part.page.isWellFormed() && Buffer.byteLength(part.page) <= LIMITS.sharePageBytes),
    ).toBe(true);
    expect(parts.map((part) => part.page).join('')).toBe(shares.read('s1').page);
  },
);

test.each([{ id: 's9' }, { cursor: 'nonsense' }, { cursor: 's1.999999' }])('%j is refused', async (args) => {
  shares.add(page('one'));
  await expect(ask(args)).rejects.toMatchObject({ code: 'invalid_request' });
});

test('a share lapses after a day, and is then deleted', async () => {
  shares.add(page('one'));
  vi.advanceTimersByTime(LIMITS.shareMs - 1);
  expect((await ask()).head.id).toBe('s1');
  vi.advanceTimersByTime(1);
  expect(await ask()).toEqual({ head: { shares: [] } });
  expect(() => shares.read('s1')).toThrow('lapse after a day');
  shares.prune();
  expect(changes).toBe(2);
  expect(database.prepare('SELECT id FROM shares UNION SELECT share FROM share_reads').all()).toEqual([]);
});

test('only the newest are kept', () => {
  for (let count = 0; count <= LIMITS.shares; count++) shares.add(page('text'));
  expect(shares.list('a').at(-1).id).toBe('s2');
});
