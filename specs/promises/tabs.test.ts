import { beforeAll, expect, test } from 'vitest';
import { dragIntoGroup, inWorker, watchForeground } from '../support/chrome-ui.ts';
import { refIn, servePages, startPaired } from '../support/index.ts';

let setup, postern, agent, bea, site;

beforeAll(async () => {
  setup = await startPaired();
  ({ postern, agent } = setup);
  [bea, site] = await Promise.all([postern.agent('bea'), servePages()]);
  await setup.owner.allow(site.origin, 'Act');
});

const urlsOf = async (someone) => (await someone.call('tabs')).tabs?.map(({ url }) => url);
const isOpen = async (url) => (await setup.browser.targets()).some((target) => target.url === url);

async function share(url) {
  const page = await setup.browser.open(url);
  await setup.owner.inPopup((ui) => ui.click('Share this tab'));
  await expect.poll(() => urlsOf(agent)).toContain(url);
  return { page, tab: (await agent.must('tabs')).tabs.find((listed) => listed.url === url).tab };
}

test('a shared tab goes to the first agent that uses it, and `close` gives it back', async () => {
  const url = site.page('<button>Mine</button>');
  const unshared = await setup.browser.open(site.page('Not shared'));
  const { tab } = await share(url);
  expect(await urlsOf(bea)).toEqual([url]);

  const ref = refIn(await bea.must('snapshot', { tab }), 'Mine');
  expect(await urlsOf(agent)).toEqual([]);
  expect((await agent.call('snapshot', { tab })).error).toBe('tab_not_found');
  expect((await agent.call('activate', { ref })).error).toBe('stale_ref');

  expect(await bea.must('close')).toMatchObject({ tab, closed: false });
  expect(await isOpen(url)).toBe(true);
  expect(await urlsOf(bea)).toEqual([]);
  await unshared.close();
});

test("the owner hands a tab to another agent, and the first one's refs die", async () => {
  const url = site.page('<title>Errand</title><button onclick="record(1)">Go</button>');
  const { tab } = await share(url);
  const ref = refIn(await agent.must('snapshot', { tab }), 'Go');
  await setup.owner.inPopup(async (ui) => {
    await ui.click('Hand over Errand');
    await ui.click('Hand to bea');
  });
  await expect.poll(() => urlsOf(bea)).toEqual([url]);
  expect(await urlsOf(agent)).toEqual([]);
  for (const someone of [agent, bea]) expect((await someone.call('activate', { ref })).error).toBe('stale_ref');
  expect(site.records).toEqual([]);
  await bea.must('close', { tab: (await bea.must('tabs')).tabs[0].tab });
});

test("a drag into the group shares a tab; one that the owner opens from it stays the owner's", async () => {
  const own = await agent.must('open', { url: site.page('Own') });
  const [url, offspring] = [site.page('Dragged'), site.page('Opened by the owner')];
  const page = await setup.browser.open(url);
  await dragIntoGroup(setup.browser, url);
  await expect.poll(() => urlsOf(agent)).toEqual([own.url, url]);

  await page.send('Runtime.evaluate', { expression: `void open(${JSON.stringify(offspring)})`, userGesture: true });
  const groupOf = (url) =>
    inWorker(setup.browser, async (url) => (await chrome.tabs.query({})).find((tab) => tab.url === url)?.groupId, url);
  await expect.poll(() => groupOf(offspring)).toBe(-1);
  expect(await urlsOf(agent)).toEqual([own.url, url]);
  await page.close();
  await agent.must('close', { tab: own.tab });
});

test('closing a page that asks "Leave site?" neither hangs nor comes to the front', async () => {
  const page = await agent.must('open', {
    url: site.page('<button onclick="onbeforeunload = (event) => event.preventDefault()">Edit</button>'),
  });
  await agent.must('activate', { ref: refIn(page, 'Edit') });
  const foregroundChanges = await watchForeground(setup.browser);
  expect(await agent.must('close')).toMatchObject({ closed: true });
  expect(await inWorker(setup.browser, async () => (await chrome.tabs.query({})).map(({ url }) => url))).not.toContain(
    page.url,
  );
  expect(await foregroundChanges()).toEqual([]);
});
