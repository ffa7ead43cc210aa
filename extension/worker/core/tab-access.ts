// Whether a tab is still an agent's to use, and still has a page.

import { PosternError } from '../../../actions/errors.ts';
import { originOf } from '../../../authz/origins.ts';
import { mayUseTab, tabNotFound } from '../../../authz/tabs.ts';
import type { TabInfo } from '../platform/chrome-tab.ts';
import type { HeldTab } from '../state/held-tabs.ts';
import type { State } from '../state/state.ts';
import { readyDebugger } from './debugger.ts';
import type { FrameAccess } from './frame-access.ts';
import { pruneSites } from './revoke-sites.ts';

/** The agent's tab. A shared one goes to the first agent that uses it. */
export function claimTab({ tabs }: State, id: string, agent: string): HeldTab {
  const tab = tabs.get(id);
  if (!tab || !mayUseTab(agent, tab)) throw tabNotFound(id);
  tabs.update(tab, { owner: agent });
  return tab;
}

/** Asks Chrome itself, since the event that tells of a revocation may still be on its way. */
export async function refreshTab(state: State, tab: HeldTab): Promise<TabInfo> {
  const { browser, policy, tabs } = state;
  await tabs.unpark(tab);
  const [info, isPermitted] = await Promise.all([
    browser
      .tab(tab.chromeId)
      .info()
      .catch(() => undefined),
    !policy.siteAt(tab.origin) || browser.permits(tab.origin),
  ]);
  if (!isPermitted) await pruneSites(state);
  if (info?.groupId !== tab.groupId) tabs.release(tab);
  if (!info || !tabs.get(tab.id)) throw tabNotFound(tab.id);
  tabs.update(tab, { origin: originOf(info.url ?? '') });
  return info;
}

export function hasNoPage({ discarded, status }: TabInfo): boolean {
  return discarded || status === 'unloaded';
}

export function noPageError({ discarded }: TabInfo): PosternError {
  const what = discarded ? 'Chrome discarded this tab to save memory' : "This tab's page has crashed";
  return new PosternError('not_reachable', `${what}, and what was typed into it is gone.`, {
    next: 'Load it again with `navigate` and `go: "reload"`.',
  });
}

/** Throws if the tab has lost its page. A frozen page answers nothing, and thaws when the debugger gives it the focus. */
export async function unfreeze(access: FrameAccess, info: TabInfo): Promise<void> {
  if (hasNoPage(info)) throw noPageError(info);
  if (info.frozen) await readyDebugger(access);
}
