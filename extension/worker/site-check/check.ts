import { PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { SiteProfile } from '../../../actions/profile.ts';
import { hooksOf } from '../../../actions/profile-schema.ts';
import type { SiteReport } from '../../../actions/wire/site-check.ts';
import { originOf } from '../../../authz/origins.ts';
import { siteAt } from '../consent/policy.ts';
import { allFrames, type Frame, visitTab } from '../frames/frames.ts';
import { profileById } from '../profiles/store.ts';
import { recogniseTab } from '../sites/recognise.ts';
import { type Findings, reportOf } from './report.ts';

export function notAllowed(): PosternError {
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

/** Binds no profile, takes no tab and gives no input. */
export async function checkTab(chromeId: number): Promise<SiteReport> {
  const site = siteAt(originOf((await chrome.tabs.get(chromeId)).url ?? ''));
  if (!site) throw notAllowed();
  const top = await visitTab(chromeId, { signal: AbortSignal.timeout(LIMITS.callMs), site: siteAt });
  const profile = profileById(site.profile ?? (await recogniseTab(chromeId)) ?? '');
  return reportOf(top.origin, profile && { profile, ...(await examine(top, profile)) });
}
