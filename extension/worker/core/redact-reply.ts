// The last check on each reply: of a tab that has left the allowed sites, only the origin leaves the browser.

import { PosternError } from '../../../actions/errors.ts';
import type { Reply } from '../../../actions/reply.ts';
import { originOf } from '../../../authz/origins.ts';
import { originNotAllowed, tabNotFound } from '../../../authz/tabs.ts';
import type { TabInfo } from '../platform/chrome-tab.ts';
import type { HeldTab } from '../state/held-tabs.ts';
import type { State } from '../state/state.ts';
import type { TabAccess } from './context.ts';
import { reportingHeldForms } from './form-hold.ts';
import { reportingStoppedWrites } from './guard-report.ts';

const TITLE_CHARS = 300;
const URL_CHARS = 2000;

type TabLocation = { url: string; title: string } | { origin: string };

/** All that an agent is told of where a tab is. */
export function locationOf({ policy }: State, { secrets }: HeldTab, { url = '', title = '' }: TabInfo): TabLocation {
  const origin = originOf(url);
  if (!policy.siteAt(origin)) return { origin };
  return {
    url: secrets.mask(url).slice(0, URL_CHARS),
    title: secrets.mask(title).slice(0, TITLE_CHARS).toWellFormed(),
  };
}

/** Returns undefined if the tab is no longer the agent's. */
async function locate(state: State, { tab, chromeTab }: TabAccess): Promise<TabLocation | undefined> {
  const info = await chromeTab.info().catch(() => undefined);
  if (!info || info.groupId !== state.tabs.get(tab.id)?.groupId) return undefined;
  state.tabs.update(tab, { origin: originOf(info.url ?? '') });
  return locationOf(state, tab, info);
}

/** Whatever went wrong on a page that the agent may not see, it learns only the origin and the kind of error. */
function redactError(thrown: unknown, tab: string, origin: string): PosternError {
  const refusal = originNotAllowed(tab, origin);
  const code = thrown instanceof PosternError ? thrown.code : refusal.code;
  if (code !== 'outcome_unknown' && code !== 'timeout') return refusal;
  return new PosternError(code, refusal.message, { details: refusal.failure.details });
}

/** Adds where the tab ended up to a reply, and holds back what may no longer be seen. */
export async function withLocation(
  state: State,
  context: TabAccess,
  act: () => Promise<Reply>,
  isChange = false,
): Promise<Reply> {
  const tab = context.tab.id;
  const reporting = (): Promise<Reply> => reportingHeldForms(context.tab, isChange, act);
  const reply = await reportingStoppedWrites(state, context, isChange, reporting).catch(async (thrown: unknown) => {
    const location = await locate(state, context);
    throw location && 'origin' in location ? redactError(thrown, tab, location.origin) : thrown;
  });
  const location = await locate(state, context);
  if (location && 'url' in location) return { ...reply, head: { tab, ...location, ...reply.head } };
  if (!isChange) throw location ? originNotAllowed(tab, location.origin) : tabNotFound(tab);
  // The change was made, so an error would misreport it.
  const { navigated, opened } = reply.head;
  if (!location) return { head: { tab, opened, gone: true } };
  return { head: { tab, ...location, navigated, opened, next: originNotAllowed(tab, location.origin).failure.next } };
}
