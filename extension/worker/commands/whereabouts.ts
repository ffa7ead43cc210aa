import { PosternError } from '../../../actions/errors.ts';
import type { Reply } from '../../../actions/reply.ts';
import { originOf } from '../../../authz/origins.ts';
import { siteAt } from '../consent/policy.ts';
import type { TabContext } from '../context.ts';
import { withoutSecrets } from '../frames/secrets.ts';
import { heldTab, updateTab } from '../tabs/held.ts';
import { tabNotFound, wentDark } from './tab-access.ts';

const TITLE_CHARS = 300;
const URL_CHARS = 2000;

/** All that an agent is told of where a tab is. */
export function whereabouts({
  id = -1,
  url = '',
  title = '',
}: chrome.tabs.Tab): { url: string; title: string } | { origin: string } {
  const origin = originOf(url);
  if (!siteAt(origin)) return { origin };
  return {
    url: withoutSecrets(id, url).slice(0, URL_CHARS),
    title: withoutSecrets(id, title).slice(0, TITLE_CHARS).toWellFormed(),
  };
}

/** Nothing if the tab is no longer the agent's. */
async function locate({ tab }: TabContext): Promise<ReturnType<typeof whereabouts> | undefined> {
  const found = await chrome.tabs.get(tab.chromeId).catch(() => undefined);
  if (!found || found.groupId !== heldTab(tab.id)?.groupId) return undefined;
  updateTab(tab.id, { origin: originOf(found.url ?? '') });
  return whereabouts(found);
}

/** Whatever went wrong on a page that the agent may not see, it learns only the origin and the kind of error. */
function darken(thrown: unknown, tab: string, origin: string): PosternError {
  const dark = wentDark(tab, origin);
  const code = thrown instanceof PosternError ? thrown.code : dark.code;
  if (code !== 'outcome_unknown' && code !== 'timeout') return dark;
  return new PosternError(code, dark.message, { details: dark.failure.details });
}

/** Every page action's last check: it says where the tab ended up, and holds back what may no longer be seen. */
export async function withWhereabouts(
  context: TabContext,
  act: () => Promise<Reply>,
  isChange = false,
): Promise<Reply> {
  const tab = context.tab.id;
  const reply = await act().catch(async (thrown: unknown) => {
    const place = await locate(context);
    throw place && 'origin' in place ? darken(thrown, tab, place.origin) : thrown;
  });
  const place = await locate(context);
  if (place && 'url' in place) return { ...reply, head: { tab, ...place, ...reply.head } };
  if (!isChange) throw place ? wentDark(tab, place.origin) : tabNotFound(tab);
  // The change was made, so an error would misreport it.
  const { navigated, opened } = reply.head;
  if (!place) return { head: { tab, opened, gone: true } };
  return { head: { tab, ...place, navigated, opened, next: wentDark(tab, place.origin).failure.next } };
}
