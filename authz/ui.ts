// Who may ask the worker for what.
import type { UiPage } from '../actions/ui.ts';

/** What Chrome says of a message's sender. */
export interface Sender {
  id?: string;
  origin?: string;
  url?: string;
}

/** A content script shares the extension's ID, so the origin is what tells the extension's own pages from it. */
export function isFromPage(sender: Sender | undefined, pages: readonly UiPage[], extensionId: string): boolean {
  if (sender?.id !== extensionId || sender.origin !== `chrome-extension://${extensionId}`) return false;
  return pages.some((page) => sender.url?.split(/[?#]/)[0] === `${sender.origin}/${page}.html`);
}
