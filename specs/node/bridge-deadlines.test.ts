import { once } from 'node:events';
import { afterEach, expect, test, vi } from 'vitest';
import { LIMITS } from '../../actions/limits.ts';
import type { Reply } from '../../actions/reply.ts';
import { sqlite } from '../../receipts/sqlite.ts';
import { startWithTab } from '../link/local-daemon.ts';
import { closing, type StandIn } from '../link/stand-in.ts';
import '../support/index.ts';

/** Holds the browser's next command. Resolves, once it is there, with the function that answers it. */
function holdNext(browser: StandIn): Promise<() => void> {
  return new Promise((arrived) => {
    browser.answer = ({ tab }) => {
      browser.answer = undefined;
      return new Promise<Reply>((resolve) => arrived(() => resolve({ head: { tab } })));
    };
  });
}

const stopClock = () => vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] });
afterEach(() => vi.useRealTimers());

test('a reply that misses 25 seconds is unknown, then journaled and told once on the next call', async () => {
  const { browser, agent, ada, tab, ref } = await startWithTab();
  const eve = await agent('eve');
  stopClock();
  const [answer, result] = [holdNext(browser), ada.ask('activate', { ref })];
  await answer;
  vi.advanceTimersByTime(LIMITS.callMs);
  expect(await result).toMatchObject({ error: 'outcome_unknown' });

  (await answer)();
  await browser.tell();
  await browser.tell();
  expect(await eve.ask('artifacts', {})).not.toHaveProperty('late');
  expect(await ada.ask('artifacts', {})).toMatchObject({ late: [{ action: 'activate', tab, outcome: 'ok' }] });
  expect(await ada.ask('artifacts', {})).not.toHaveProperty('late');
  expect(await ada.remote.request('journal', { limit: 1 })).toMatchObject([{ action: 'activate', outcome: 'ok' }]);
  expect([browser.channel.closed.aborted, browser.commands.length]).toEqual([false, 1]);
  expect(browser.commands[0]?.withinMs).toBe(LIMITS.callMs - LIMITS.replyMarginMs);
});

test('a call that waits for its browser keeps its time when the wall clock jumps', async () => {
  const { browser, ada, tab } = await startWithTab();
  browser.channel.close();
  await expect.poll(async () => (await ada.remote.request('status', {})).browsers[0]?.connected).toBe(false);
  const waiting = ada.ask('snapshot', {});
  await ada.remote.request('status', {});
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000 });
  await browser.connect();
  expect(await waiting).toEqual({ tab });
  expect(browser.commands[0]?.withinMs).toBeGreaterThan(0);
});

test('at 32 seconds the connection closes, and the command is never sent again', async () => {
  const { browser, ada, ref } = await startWithTab();
  stopClock();
  const [arrived, result] = [holdNext(browser), ada.ask('activate', { ref })];
  await arrived;
  vi.advanceTimersByTime(LIMITS.callMs);
  await result;
  vi.advanceTimersByTime(LIMITS.commandMs - LIMITS.callMs);
  await closing(browser.channel);
  await browser.connect();
  await ada.ask('snapshot', {});
  expect(browser.commands.map(({ action }) => action)).toEqual(['activate', 'snapshot']);
});

test('a lost link leaves a click unknown and a look harmless, and the next call waits for the browser', async () => {
  const { browser, ada, tab, ref } = await startWithTab();
  for (const [action, args, error] of [
    ['activate', { ref }, 'outcome_unknown'],
    ['snapshot', {}, 'browser_disconnected'],
  ] as const) {
    void holdNext(browser).then(browser.channel.close);
    expect(await ada.ask(action, args)).toMatchObject({ error });
    const next = ada.ask('snapshot', {});
    await ada.remote.request('status', {});
    await browser.connect();
    expect(await next).toEqual({ tab });
  }
});

test('a caller that goes cancels its command, and its successor hears how that ended', async () => {
  const { browser, agent, ada, tab, ref } = await startWithTab();
  browser.answer = async (_command, { signal }) => {
    ada.close();
    await once(signal, 'abort');
    return { head: {} };
  };
  await ada.ask('activate', { ref });
  const successor = await agent();
  await expect
    .poll(async () => (await successor.ask('artifacts', {})).late)
    .toEqual([{ action: 'activate', tab, outcome: 'ok' }]);
});

test('while another program locks the database nothing is done, and afterwards all works', async () => {
  const { browser, ada, tab, ref, paths } = await startWithTab();
  const other = new (sqlite())(paths.database).exec('BEGIN IMMEDIATE');
  expect(await ada.ask('activate', { ref })).toMatchObject({
    error: 'bridge_unavailable',
    message: expect.stringContaining('locked by another program'),
  });
  expect(browser.commands).toEqual([]);
  other.close();
  expect(await ada.ask('activate', { ref })).toEqual({ tab });
});
