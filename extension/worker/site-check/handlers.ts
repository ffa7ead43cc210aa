import { PosternError } from '../../../actions/errors.ts';
import type { Handlers } from '../../../actions/wire/method.ts';
import type { siteCheckToBrowser } from '../../../actions/wire/site-check.ts';
import { originOf } from '../../../authz/origins.ts';
import { currentPolicy, siteAt } from '../consent/policy.ts';
import { ready } from '../ready.ts';
import { checkTab, notAllowed } from './check.ts';

export const siteCheckHandlers: Handlers<typeof siteCheckToBrowser> = {
  async siteCheck({ origin }) {
    await ready;
    if (!currentPolicy().switches.enabled) throw new PosternError('disabled', '"Enabled" is off.');
    if (origin && !siteAt(origin)) throw notAllowed();
    const isWanted = (own: string): boolean => (origin ? own === origin : siteAt(own) !== undefined);
    const [latest] = (await chrome.tabs.query({ discarded: false }))
      .filter(({ url = '' }) => isWanted(originOf(url)))
      .sort(
        (one, other) =>
          Number(other.active) - Number(one.active) || (other.lastAccessed ?? 0) - (one.lastAccessed ?? 0),
      );
    if (latest?.id !== undefined) return checkTab(latest.id);
    throw new PosternError('tab_not_found', `No tab is open on ${origin ?? 'a site that you have allowed'}.`, {
      next: 'Open the site in Chrome, allow it in the popup if you have not, and run this again.',
    });
  },
};
