import { hostPattern } from '../../shared/ui-protocol.ts';
import { request } from './worker.ts';

/** Call straight from a click: Chrome raises its prompt only during one. */
export async function allowSites(origins: string[], options: { hour: boolean; chromeId?: number }): Promise<void> {
  const [, isGranted] = await Promise.all([
    request('allowSites', { origins, ...options }),
    chrome.permissions.request({ origins: origins.map(hostPattern) }),
  ]);
  if (!isGranted) throw new Error("Chrome's own prompt was declined, so nothing changed.");
}

/** Brings one of Postern's pages forward, opening it if need be. */
export async function showPage(file: 'approvals.html' | 'options.html'): Promise<void> {
  const url = chrome.runtime.getURL(file);
  const [open] = await chrome.runtime.getContexts({ contextTypes: ['TAB'], documentUrls: [url] });
  if (!open) return void (await chrome.tabs.create({ url }));
  await Promise.all([
    chrome.tabs.update(open.tabId, { active: true }),
    chrome.windows.update(open.windowId, { focused: true }),
  ]);
}
