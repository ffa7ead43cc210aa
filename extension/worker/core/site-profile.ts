// Which profile governs a site.
import type { SiteProfile } from '../../../actions/profile.ts';
import type { State } from '../state/state.ts';
import type { Frame } from './frame.ts';
import { topFrame } from './frames.ts';

const RECOGNITION_MS = 5000;

async function recognise({ profiles }: State, frame: Frame, wait: boolean): Promise<SiteProfile | undefined> {
  const byOrigin = profiles.all().find(({ origins }) => origins.includes(frame.origin));
  const markers = profiles.all().flatMap(({ id, recognise }) => (recognise ? { id, recognise } : []));
  return byOrigin ?? profiles.byId(await frame.call('recogniseSite', { markers, wait }));
}

/** The profile that fits a tab of an allowed site, when the owner asks. It binds nothing. */
export async function recogniseTab(state: State, chromeId: number): Promise<SiteProfile | undefined> {
  const signal = AbortSignal.timeout(RECOGNITION_MS);
  const frame = await topFrame({ chromeTab: state.browser.tab(chromeId), signal, site: state.policy.siteAt });
  return recognise(state, frame, true);
}

/** Once a profile is bound to an origin it holds for every page there, whether or not it fits. */
export async function profileOf(state: State, frame: Frame): Promise<SiteProfile | undefined> {
  const { policy, profiles } = state;
  const bound = profiles.forSite(policy.siteAt(frame.origin));
  if (bound) return bound;
  const found = await recognise(state, frame, false);
  await policy.bindProfile(frame.origin, found?.id, { isLate: true });
  return found;
}

/** For a page that has loaded whole. With a query, known software might have served a file or an error in its place. */
export function noteOtherSoftware({ profiles }: State, address: string): void {
  const { origin, pathname, search } = new URL(address);
  if (!search) profiles.otherSoftware.set(origin + pathname, true);
}
