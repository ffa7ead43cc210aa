// Closing Chrome's debugging bar takes every tab back. The owner is told, since that may not be what they meant.
import { PosternError } from '../../../actions/errors.ts';
import { isUntried } from '../../../authz/send.ts';
import type { State } from '../state/state.ts';

const NOTICE = 'banner';

/** There is one bar for the whole extension, and it stands for the idle tabs too. */
export function takeAllBack({ tabs, ledger, notices }: State): void {
  const held = tabs.all();
  if (held.length === 0) return;
  const known = notices.find(NOTICE);
  const earlier = known?.kind === 'banner' ? known : { tabs: [], sends: 0 };
  const taken = held.map(({ chromeId, owner, shared, origin }) => ({ chromeId, owner, shared, origin }));
  const others = earlier.tabs.filter(({ chromeId }) => !tabs.byChromeId(chromeId));
  const sends = earlier.sends + [...ledger.current.sends.values()].filter(isUntried).length;
  notices.raise({ kind: 'banner', id: NOTICE, at: Date.now(), tabs: [...others, ...taken], sends });
  for (const tab of held) tabs.takeBack(tab);
}

/** Each tab goes back to its agent under a new ID, so no ref, seal or request carries over. */
export async function shareAgain({ tabs, notices, bridge }: State): Promise<void> {
  const notice = notices.find(NOTICE);
  if (notice?.kind !== 'banner') throw new PosternError('invalid_request', 'Those tabs are no longer on offer.');
  let held = 0;
  for (const { chromeId, owner, shared } of notice.tabs) {
    const tab = tabs.byChromeId(chromeId) ?? (await tabs.hold(chromeId, { owner, shared }).catch(() => undefined));
    if (tab) bridge.record({ action: 'share_tab', site: tab.origin, decision: 'allow: owner' });
    if (tab) held++;
  }
  notices.drop(NOTICE);
  if (held === 0) throw new PosternError('tab_not_found', 'Those tabs have been closed.');
}

/** Another bridge's agents may have the same names. */
export function forgetTakenTabs({ notices }: State): void {
  notices.drop(NOTICE);
}
