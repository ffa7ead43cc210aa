// The worker's `Network`, driven from Node over a real tab's DevTools session.
import { beforeAll, expect, test } from 'vitest';
import { launchBrowser } from '../../cli/browser/launch.ts';
import type { Page } from '../../cli/browser/page.ts';
import { Network } from '../../extension/worker/platform/network.ts';
import { defer, type PageServer, servePages } from '../support/index.ts';

const EVENTS = ['requestWillBeSent', 'responseReceived', 'loadingFinished', 'loadingFailed'];

let site: PageServer;
let page: Page;
let network: Network;

beforeAll(async () => {
  site = await servePages({ '/': 'Home', '/a': 'a', '/b': 'b', '/c': 'c' });
  const browser = await launchBrowser({ extensions: [] });
  defer(browser.close);
  page = await browser.open(site.origin);
  network = new Network((method, params) => page.send(method, params));
  for (const method of [...EVENTS.map((name) => `Network.${name}`), 'Fetch.requestPaused']) {
    browser.events.on(method, (params) => network.receive({ method, params }));
  }
  await network.enable();
});

/** Posts to each path, and returns those that the server received. */
async function arrivals() {
  site.requests.length = 0;
  await page.eval('async () => { for (const path of "abc") await fetch(path, { method: "POST" }).catch(() => {}); }');
  return site.requests.map(({ path }) => path);
}

const blocking = (path) => network.intercept({ allows: ({ url }) => !url.endsWith(path) });

test('interceptors hold together, and each ends alone', async () => {
  const [endA, endB] = await Promise.all([blocking('/a'), blocking('/b')]);
  expect(await arrivals()).toEqual(['/c']);
  endA();
  expect(await arrivals()).toEqual(['/a', '/c']);
  endB();
  expect(await arrivals()).toEqual(['/a', '/b', '/c']);
});

test('an interceptor that throws blocks the request', async () => {
  const end = await network.intercept({ allows: () => JSON.parse('') });
  expect(await arrivals()).toEqual([]);
  end();
});

test('every watcher hears of a request, also while another caller intercepts', async () => {
  const heard = [[], []];
  for (const list of heard) network.requests.on((event) => event.phase === 'answered' && list.push(event.url.at(-1)));
  const end = await blocking('/b');
  await arrivals();
  end();
  await expect.poll(() => heard.map(String)).toEqual(['a,c', 'a,c']);
});
