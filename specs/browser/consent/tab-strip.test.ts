// What Chrome does to the tab strip by itself shares nothing, and Postern leaves the strip as it found it.
import { afterEach, beforeAll, expect, test } from 'vitest';
import { LIMITS } from '../../../actions/limits.ts';
import { dragIntoGroup, dragOutOfGroup, groupTitles, inWorker } from '../../support/chrome-ui.ts';
import { servePages, startPaired } from '../../support/index.ts';

let browser, owner, agent, bea, site;

beforeAll(async () => {
  const setup = await startPaired();
  ({ browser, owner, agent } = setup);
  [bea, site] = await Promise.all([setup.postern.agent('bea'), servePages()]);
  await owner.allow(site.origin, 'Act');
});

const closeAll = async (origin) =>
  chrome.tabs.remove((await chrome.tabs.query({ url: `${origin}/*` })).map(({ id }) => id));
afterEach(() => inWorker(browser, closeAll, site.origin));

const urlsOf = async (someone) => (await someone.must('tabs')).tabs.map(({ url }) => url);
const tabAt = (url) =>
  inWorker(browser, async (url) => (await chrome.tabs.query({})).find((tab) => tab.url === url), url);
const isGrouped = async (url) => (await tabAt(url))?.groupId !== -1;

/** Opens two of the owner's tabs side by side, with the first in front. */
async function openSplit() {
  const urls = [site.page('Left'), site.page('Right')];
  await browser.open(urls[1]);
  await browser.open(urls[0]);
  await split(...urls);
  return urls;
}

async function split(...urls) {
  const ids = await Promise.all(urls.map(async (url) => (await tabAt(url)).id));
  await inWorker(browser, (ids) => chrome.tabs.createSplit(ids), ids);
}

/** Arrivals are judged in order, so once a later drag has shared its tab, all before it have been judged. */
async function expectOnlyOffered(...urls) {
  const last = site.page('Dragged');
  await browser.open(last);
  await dragIntoGroup(browser, last);
  await expect.poll(() => urlsOf(bea)).toEqual([...urls, last]);
}

test('"Share this tab" on one half of a split view shares that half, and the other leaves when the split ends', async () => {
  await agent.must('open', { url: site.page('Own') });
  const [left, right] = await openSplit();
  await owner.inPopup((ui) => ui.click('Share this tab'));
  await expect.poll(() => isGrouped(right)).toBe(true);
  await expectOnlyOffered(left);

  await inWorker(browser, (id) => chrome.tabs.unsplit(id), (await tabAt(left)).splitViewId);
  await expect.poll(() => isGrouped(right)).toBe(false);
  expect(await urlsOf(bea)).toContain(left);
});

test('a split view that is dragged into the group shares neither half', async () => {
  await agent.must('open', { url: site.page('Own') });
  const [left] = await openSplit();
  await dragIntoGroup(browser, left);
  await expect.poll(() => isGrouped(left)).toBe(false);
  await expectOnlyOffered();
});

test("a tab that is opened beside an agent's, or duplicated from it, is not shared, and the agent keeps its own", async () => {
  const { url } = await agent.must('open', { url: site.page('Own') });
  const beside = async (id, url) => {
    const copy = await chrome.tabs.duplicate(id);
    await chrome.tabs.create({ url, splitWithTabId: id });
    return copy.id;
  };
  const copy = await inWorker(browser, beside, (await tabAt(url)).id, site.page('Beside'));
  await expect.poll(() => inWorker(browser, async (id) => (await chrome.tabs.get(id)).groupId, copy)).toBe(-1);
  await expectOnlyOffered();
  expect(await urlsOf(agent)).toContain(url);
});

test('a tab that only passes through the group is not shared', async () => {
  await agent.must('open', { url: site.page('Own') });
  const url = site.page('Passing');
  await browser.open(url);
  const pass = async (tabIds) => {
    const [{ id: groupId }] = await chrome.tabGroups.query({ title: 'Postern*' });
    await chrome.tabs.group({ tabIds, groupId });
    await chrome.tabs.ungroup(tabIds);
  };
  await inWorker(browser, pass, (await tabAt(url)).id);
  await expectOnlyOffered();
  expect(await isGrouped(url)).toBe(false);
});

async function share(url) {
  await inWorker(browser, (id) => chrome.tabs.update(id, { active: true }), (await tabAt(url)).id);
  await owner.inPopup((ui) => ui.click('Share this tab'));
  await expect.poll(() => urlsOf(agent)).toContain(url);
  return (await agent.must('tabs')).tabs.find((listed) => listed.url === url).tab;
}

/** Opens one of the owner's tabs for each name. */
async function openOwn(...names) {
  const urls = names.map((name) => site.page(name));
  for (const url of urls) await browser.open(url);
  return { urls, ids: await Promise.all(urls.map(async (url) => (await tabAt(url)).id)) };
}

const makeGroup = async (tabIds, title) =>
  chrome.tabGroups.update(await chrome.tabs.group({ tabIds }), { title, color: 'purple' });

test('a pinned tab gets its pin and its place back, however the sharing ends', async () => {
  const { urls, ids } = await openOwn('First', 'Second');
  for (const id of ids) await inWorker(browser, (id) => chrome.tabs.update(id, { pinned: true }), id);
  for (const end of [(tab) => agent.must('close', { tab }), () => dragOutOfGroup(browser, urls[0])]) {
    const tab = await share(urls[0]);
    expect((await tabAt(urls[0])).pinned).toBe(false);
    await end(tab);
    await expect.poll(() => tabAt(urls[0])).toMatchObject({ pinned: true, index: 0 });
  }
});

test("tabs return to the owner's group, which is made again if sharing emptied it", async () => {
  const { urls, ids } = await openOwn('One', 'Two');
  await inWorker(browser, makeGroup, ids, 'Taxes');
  const tabs = [await share(urls[0]), await share(urls[1])];
  expect(await groupTitles(browser)).not.toContain('Taxes');
  for (const tab of tabs) await agent.must('close', { tab });
  const members = async () => {
    const groups = await chrome.tabGroups.query({ title: 'Taxes', color: 'purple' });
    return Promise.all(groups.map(async ({ id }) => (await chrome.tabs.query({ groupId: id })).map(({ url }) => url)));
  };
  await expect.poll(() => inWorker(browser, members)).toEqual([urls]);
});

const passIdleTime = () =>
  inWorker(
    browser,
    (ms) => {
      const now = performance.now.bind(performance);
      performance.now = () => now() + ms;
    },
    LIMITS.groupIdleMs,
  );

test('an idle group is dissolved, so that quitting saves none, and is back before an agent or the owner looks', async () => {
  const [used, visited, pinned] = [site.page('Used'), site.page('Visited'), site.page('Pinned')];
  const opened = [];
  for (const url of [used, visited, pinned]) opened.push((await agent.must('open', { url })).tab);
  await passIdleTime();
  await expect.poll(() => groupTitles(browser)).toEqual([]);

  await agent.must('snapshot', { tab: opened[0] });
  expect([await isGrouped(used), await isGrouped(visited)]).toEqual([true, false]);
  await inWorker(browser, (id) => chrome.tabs.update(id, { active: true }), (await tabAt(visited)).id);
  await expect.poll(() => isGrouped(visited)).toBe(true);
  await inWorker(browser, (id) => chrome.tabs.update(id, { pinned: true }), (await tabAt(pinned)).id);
  expect(await urlsOf(agent)).toEqual([used, visited]);
});

test("a group that an earlier run left is dissolved, and the owner's own is not", async () => {
  const { ids } = await openOwn('Left over', 'Own');
  await inWorker(browser, makeGroup, ids[1], 'Postern');
  await inWorker(browser, makeGroup, ids[0], 'Postern · done');
  await expect.poll(() => groupTitles(browser)).toEqual(['Postern']);
});

test("where the browser refuses groups, the popup's list shows each held tab and takes it back", async ({
  onTestFinished,
}) => {
  const { urls, ids } = await openOwn('<title>Notes</title>');
  await inWorker(browser, makeGroup, ids, 'Taxes');
  await inWorker(browser, () => {
    globalThis.group = chrome.tabs.group;
    chrome.tabs.group = () => Promise.reject(new Error('This window has no groups.'));
  });
  onTestFinished(() => inWorker(browser, () => void Object.assign(chrome.tabs, { group: globalThis.group })));
  const { url } = await agent.must('open', { url: site.page('<title>Errand</title>') });
  await agent.must('snapshot', { tab: await share(urls[0]) });
  expect(await urlsOf(agent)).toEqual([url, ...urls]);
  for (const title of ['Errand', 'Notes']) await owner.inPopup((ui) => ui.click(`Take back ${title}`));
  await expect.poll(() => urlsOf(agent)).toEqual([]);
  expect(await groupTitles(browser)).toEqual(['Taxes']);
});

test('a group that moves to another window keeps each tab with its agent', async () => {
  const own = [
    await agent.must('open', { url: site.page('One') }),
    await agent.must('open', { url: site.page('Two') }),
  ];
  await inWorker(browser, async () => {
    const [{ id }] = await chrome.tabGroups.query({ title: 'Postern*' });
    await chrome.tabGroups.move(id, { windowId: (await chrome.windows.create({})).id, index: -1 });
  });
  await expectOnlyOffered();
  for (const { tab, url } of own) expect(await agent.must('snapshot', { tab })).toMatchObject({ url });
});
