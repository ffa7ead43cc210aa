// What the owner does with Chrome's own tab strip and toolbar, which the pipe cannot click.
import { type Browser, extensionUrl } from '../../cli/browser/browser.ts';
import type { Page } from '../../cli/browser/page.ts';
import { until } from '../../cli/browser/until.ts';

/** A stopped worker may have to wait for its half-minute alarm. */
const WORKER_WAKES_MS = 45_000;

/** The extension's service worker, which cannot stop until it is detached. */
export async function workerOf(browser: Browser): Promise<Page> {
  const isWorker = ({ type, url }) => type === 'service_worker' && url.startsWith(extensionUrl(''));
  const worker = await browser.find(isWorker, "the extension's worker", WORKER_WAKES_MS);
  await until(() => worker.eval('() => globalThis.chrome?.runtime?.id').catch(() => false), 'the worker to start');
  return worker;
}

export async function inWorker<Result>(browser: Browser, script: (...args: never[]) => Result, ...args: unknown[]) {
  const worker = await workerOf(browser);
  try {
    return await worker.eval<Awaited<Result>>(String(script), ...args);
  } finally {
    await worker.detach();
  }
}

export function dragOutOfGroup(browser: Browser, url: string) {
  return inWorker(
    browser,
    async (url) => chrome.tabs.ungroup((await chrome.tabs.query({})).find((tab) => tab.url === url).id),
    url,
  );
}

export function dragIntoGroup(browser: Browser, url: string) {
  return inWorker(
    browser,
    async (url) => {
      const tabIds = (await chrome.tabs.query({})).find((tab) => tab.url === url).id;
      const [group] = await chrome.tabGroups.query({ title: 'Postern*' });
      await chrome.tabs.group({ tabIds, groupId: group.id });
    },
    url,
  );
}

export function badge(browser: Browser) {
  return inWorker(browser, () => chrome.action.getBadgeText({}));
}

export function groupTitles(browser: Browser) {
  return inWorker(browser, async () => (await chrome.tabGroups.query({})).map(({ title }) => title));
}

/** Sets the worker's clock this far from the real one. */
export function shiftClock(browser: Browser, ms: number) {
  return inWorker(
    browser,
    (ms) => {
      globalThis.realNow ??= Date.now;
      Date.now = () => globalThis.realNow() + ms;
    },
    ms,
  );
}

/** Starts to note each change of active tab or focused window. Gives the function that reads them. */
export async function watchForeground(browser: Browser) {
  await inWorker(browser, () => {
    if (!globalThis.foreground) {
      chrome.tabs.onActivated.addListener((change) => globalThis.foreground.push(change));
      chrome.windows.onFocusChanged.addListener((change) => globalThis.foreground.push(change));
    }
    globalThis.foreground = [];
  });
  return () => inWorker(browser, () => globalThis.foreground);
}
