// Checks a profile against an open tab. It binds no profile, takes no tab and gives no input.
import { PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { SiteProfile } from '../../../actions/profile.ts';
import { hooksOf } from '../../../actions/profile-schema.ts';
import type { SiteReport } from '../../../actions/wire/site-check.ts';
import { originOf } from '../../../authz/origins.ts';
import type { Findings } from '../../shared/page-calls/sites.ts';
import type { Frame } from '../core/frame.ts';
import { allFrames, topFrame } from '../core/frames.ts';
import { recogniseTab } from '../core/site-profile.ts';
import { sourceOf } from '../state/profiles.ts';
import type { State } from '../state/state.ts';
import { reportOf } from './site-report.ts';

function notAllowed(): PosternError {
  return new PosternError('site_not_allowed', 'Postern checks only sites that you have allowed.', {
    next: 'Open the site and press "Allow current site" in the popup.',
  });
}

/** The top document, unless only a frame of the same site has a composer. */
async function examine(top: Frame, profile: SiteProfile): Promise<Findings> {
  const request = { profile, hooks: hooksOf(profile) };
  const own = await top.call('checkProfile', request);
  if (own.hasComposer) return own;
  const frames = (await allFrames(top)).filter((frame) => frame.parent && frame.origin === top.origin);
  const inner = await Promise.all(frames.map((frame) => frame.call('checkProfile', request).catch(() => undefined)));
  return inner.find((findings) => findings?.hasComposer) ?? own;
}

async function capture(top: Frame, profile: SiteProfile | undefined): Promise<string | undefined> {
  for (const frame of (await allFrames(top)).filter(({ origin }) => origin === top.origin)) {
    const page = await frame.call('captureComposer', { profile, hooks: profile && hooksOf(profile) });
    if (page) return page;
  }
  return undefined;
}

export async function checkTab(state: State, chromeId: number, captures = false): Promise<SiteReport> {
  const { browser, policy, profiles } = state;
  const chromeTab = browser.tab(chromeId);
  const site = policy.siteAt(originOf((await chromeTab.info()).url ?? ''));
  if (!site) throw notAllowed();
  const top = await topFrame({ chromeTab, signal: AbortSignal.timeout(LIMITS.callMs), site: policy.siteAt });
  const profile = site.profile ? profiles.forSite(site) : await recogniseTab(state, chromeId);
  const written = profiles.byId(profile?.id);
  const source = written && `${sourceOf(written)}${written === profile ? '' : ', mended'}`;
  const report = reportOf(top.origin, profile && { profile, source, ...(await examine(top, profile)) });
  return captures ? { ...report, capture: await capture(top, profile) } : report;
}

/** For `postern site check`: the tab of this site, or of any allowed one, that the owner looked at last. */
export async function checkLatestTab(state: State, origin?: string, captures = false): Promise<SiteReport> {
  const { policy } = state;
  policy.permit({ effect: 'none', agent: '', origin: '' });
  if (origin && !policy.siteAt(origin)) throw notAllowed();
  const isWanted = (own: string): boolean => (origin ? own === origin : policy.siteAt(own) !== undefined);
  const [latest] = (await chrome.tabs.query({ discarded: false }))
    .filter(({ url = '' }) => isWanted(originOf(url)))
    .sort((one, other) => Number(other.active) - Number(one.active) || other.lastAccessed - one.lastAccessed);
  if (latest?.id !== undefined) return checkTab(state, latest.id, captures);
  throw new PosternError('tab_not_found', `No tab is open on ${origin ?? 'a site that you have allowed'}.`, {
    next: 'Open the site in Chrome, allow it in the popup if you have not, and run this again.',
  });
}
