// What Chrome does to the tab strip by itself shares nothing.
import { afterEach, beforeAll, expect, test } from 'vitest';
import { dragIntoGroup, inWorker } from '../../support/chrome-ui.ts';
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
