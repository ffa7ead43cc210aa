// The context menu and the shortcut for "Send page to assistant".
import { messageOf } from '../../../actions/errors.ts';
import type { State } from '../state/state.ts';
import { sendPage } from './send-page.ts';

const SHORTCUT = 'send-page';
const NOTIFICATION = 'sent-page';
const BADGE_MS = 3000;
const WEB_PAGES = ['https://*/*', 'http://*/*'];

/** The badge answers at once even where the system hides notifications, and a notification says why it failed. */
async function report(tabId: number, problem: string | undefined): Promise<void> {
  await chrome.notifications.clear(NOTIFICATION);
  if (problem) {
    const message = problem.replaceAll('`', '"');
    const title = 'The page was not sent';
    void chrome.notifications.create(NOTIFICATION, { type: 'basic', iconUrl: 'icons/128.png', title, message });
  }
  const badge = (text?: string): Promise<void> => chrome.action.setBadgeText({ tabId, text }).catch(() => {});
  await badge(problem ? '!' : '✓');
  setTimeout(badge, BADGE_MS);
}

async function send(state: State, tab: chrome.tabs.Tab | undefined, frameId?: number): Promise<void> {
  if (tab?.id === undefined) return;
  await state.ready;
  await report(tab.id, await sendPage(state, tab.id, { frameId }).then(() => undefined, messageOf));
}

/** Each of these gives Postern Chrome's `activeTab` permission, so the site need not be allowed. */
export function offerSendPage(state: State): void {
  chrome.runtime.onInstalled.addListener(async () => {
    await chrome.contextMenus.removeAll();
    for (const context of ['page', 'selection'] as const) {
      const title = `Send ${context} to assistant`;
      chrome.contextMenus.create({ id: context, title, contexts: [context], documentUrlPatterns: WEB_PAGES });
    }
  });
  chrome.contextMenus.onClicked.addListener(({ selectionText, frameId }, tab) => {
    void send(state, tab, selectionText ? frameId : undefined);
  });
  chrome.commands.onCommand.addListener((command, tab) => {
    if (command === SHORTCUT) void send(state, tab);
  });
}
