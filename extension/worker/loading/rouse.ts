import { PosternError } from '../../../actions/errors.ts';
import type { TabContext } from '../context.ts';
import { debuggerFor } from '../debugger/session.ts';

export function hasNoPage({ discarded, status }: chrome.tabs.Tab): boolean {
  return discarded || status === 'unloaded';
}

export function noPageError({ discarded }: chrome.tabs.Tab): PosternError {
  const what = discarded ? 'Chrome discarded this tab to save memory' : "This tab's page has crashed";
  return new PosternError('not_reachable', `${what}, and what was typed into it is gone.`, {
    next: 'Load it again with `navigate` and `go: "reload"`.',
  });
}

/** Throws if the tab has lost its page. A frozen page answers nothing, and thaws when the debugger gives it the focus. */
export async function rouse(context: TabContext, tab: chrome.tabs.Tab): Promise<void> {
  if (hasNoPage(tab)) throw noPageError(tab);
  if (tab.frozen) await debuggerFor(context);
}
