import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { LIMITS } from '../../actions/limits.ts';
import { forwardTo } from '../link/forward.ts';
import { Postern, refIn, servePages, startPaired, stopWorker, until } from '../support/index.ts';

const BUTTON = '<button onclick=record("click")>Go</button>';

test.concurrent('after ten idle minutes the same connection still holds, so an old ref still clicks', async () => {
  const [{ owner, agent }, site] = await Promise.all([startPaired(), servePages()]);
  await owner.allow(site.page(''), 'Act');
  const page = await agent.must('open', { url: site.page(BUTTON) });
  await sleep(10 * 60_000);
  await agent.must('activate', { ref: refIn(page, 'Go') });
  await sleep(1000);
  expect(site.records).toEqual(['click']);
});

test.concurrent('a click held in a stalled socket past its deadline never lands; a bridge long away is found at once', async () => {
  const postern = new Postern();
  const [{ owner }, { pairing, stall }, site] = await Promise.all([
    postern.launchBrowser(),
    forwardTo(postern),
    servePages(),
  ]);
  await owner.pair(pairing);
  await owner.allow(site.page(''), 'Act');
  const agent = await postern.agent('ada');

  // Released before the connection closes, then after.
  for (const extraMs of [0, LIMITS.commandMs - LIMITS.callMs + 2000]) {
    const page = await agent.must('open', { url: site.page(BUTTON) });
    const release = stall();
    expect(await agent.call('activate', { ref: refIn(page, 'Go') })).toMatchObject({ error: 'outcome_unknown' });
    await sleep(extraMs);
    release();
    await sleep(3000);
    expect((await agent.call('tabs')).late).toEqual(
      extraMs ? undefined : [{ action: 'activate', tab: page.tab, outcome: 'timeout' }],
    );
  }
  expect(site.records).toEqual([]);

  await postern.cli('stop');
  await sleep(3 * 60_000);
  expect(await agent.must('snapshot')).toHaveProperty('url');
});

test.concurrent('a stopped worker comes back by itself, with no event but its own alarm', async () => {
  const [{ browser, owner, agent }, site] = await Promise.all([startPaired(), servePages()]);
  await owner.allow(site.page(''), 'Act');
  const page = await agent.must('open', { url: site.page(BUTTON) });
  await stopWorker(browser);
  await until(async () => (await agent.call('snapshot')).url === page.url, 'the link', 90_000);
  expect(await agent.call('activate', { ref: refIn(page, 'Go') })).toMatchObject({ error: 'stale_ref' });
});
