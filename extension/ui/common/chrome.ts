import type { Site } from '../../../actions/policy.ts';
import { hostPattern } from '../../shared/ui-protocol.ts';
import { request } from './worker.ts';

/** Call straight from a click: Chrome raises its prompt only during one. */
async function withPermission(origins: string[], allowing: Promise<void>): Promise<void> {
  const [, isGranted] = await Promise.all([
    allowing,
    chrome.permissions.request({ origins: origins.map(hostPattern) }),
  ]);
  if (!isGranted) throw new Error("Chrome's own prompt was declined, so nothing changed.");
}

export function allowSites(origins: string[], options: { hour: boolean; chromeId?: number }): Promise<void> {
  return withPermission(origins, request('allowSites', { origins, ...options }));
}

export function restoreSite(site: Site): Promise<void> {
  return withPermission([site.origin], request('restoreSite', { site }));
}

/** Chrome opens a side panel only during a click, so nothing is awaited before `open`. */
export async function openCopilot(tabId: number): Promise<void> {
  await Promise.all([
    chrome.sidePanel.setOptions({ tabId, path: `copilot.html?tab=${tabId}`, enabled: true }),
    chrome.sidePanel.open({ tabId }),
  ]);
}

export async function showTab(chromeId: number, url?: string): Promise<void> {
  const shown = await chrome.tabs.update(chromeId, { active: true, url });
  if (shown) await chrome.windows.update(shown.windowId, { focused: true });
}

/** Brings one of Postern's pages forward, opening it if need be. It scrolls to the element with the ID `at`. */
export async function showPage(file: 'approvals.html' | 'options.html', at?: string): Promise<void> {
  const page = chrome.runtime.getURL(file);
  const url = at === undefined ? undefined : `${page}#${at}`;
  const [{ id } = {}] = await chrome.tabs.query({ url: page });
  await (id === undefined ? chrome.tabs.create({ url: url ?? page }) : showTab(id, url));
}
