import { beforeAll, expect } from 'vitest';
import { servePages, startPaired, stopWorker } from '../../support/index.ts';
import { test } from '../../support/restarting.ts';

let setup, postern, agent, site;

beforeAll(async () => {
  setup = await startPaired({ restartable: true });
  ({ postern, agent } = setup);
  site = await servePages();
  await setup.owner.allow(site.origin, 'Act');
});

const urlsOf = async (someone) => (await someone.call('tabs')).tabs?.map(({ url }) => url);

test('ownership outlives the bridge, the worker and the client, but not the browser', async () => {
  const { tab, url } = await agent.must('open', { url: site.page('Kept') });
  await postern.cli('stop');
  await expect.poll(() => urlsOf(agent)).toEqual([url]);
  await stopWorker(setup.browser);
  await setup.owner.inPopup((ui) => ui.shows('Connected'));
  expect(await (await postern.agent('assistant')).must('snapshot')).toMatchObject({ tab, url });
  expect(await urlsOf(await postern.agent())).toEqual([]);

  await setup.restart();
  await setup.browser.open(url);
  await expect.poll(() => urlsOf(agent)).toEqual([]);
  expect((await agent.call('snapshot', { tab })).error).toBe('tab_not_found');
  expect((await agent.must('open', { url })).tab).not.toBe(tab);
});
