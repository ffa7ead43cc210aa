import type { SiteProfile } from '../../../actions/profile.ts';
import { bindProfile, noteUnrecognised } from '../consent/policy.ts';
import type { TabContext } from '../context.ts';
import { type Frame, visitTab } from '../frames/frames.ts';
import { allProfiles, profileById } from '../profiles/store.ts';

const RECOGNITION_MS = 5000;

async function recognise(frame: Frame, wait: boolean): Promise<SiteProfile | undefined> {
  const profiles = allProfiles();
  const byOrigin = profiles.find(({ origins }) => origins.includes(frame.origin));
  if (byOrigin) return byOrigin;
  const signs = profiles.flatMap(({ id, recognise }) => (recognise ? { id, recognise } : []));
  const id = await frame.call('recogniseSite', { signs, wait });
  return id ? profileById(id) : undefined;
}

/** The ID of the profile that fits a tab, for the moment when the owner allows its site. */
export async function recogniseTab(chromeId: number): Promise<string | undefined> {
  const frame = await visitTab(chromeId, { signal: AbortSignal.timeout(RECOGNITION_MS) });
  return (await recognise(frame, true))?.id;
}

/**
 * The profile that governs a frame. Once bound to an origin it holds for every page there, whether or not it fits.
 * One that is first recognised here adds the gate and no freedom, since the owner never saw it named.
 */
export async function profileIn(context: TabContext, frame: Frame): Promise<SiteProfile | undefined> {
  const id = context.site(frame.origin)?.profile;
  const bound = id ? profileById(id) : undefined;
  if (bound) return bound;
  const late = await recognise(frame, false);
  if (late) await bindProfile(frame.origin, late.id, { gateOnly: true });
  else noteUnrecognised(frame.origin);
  return late;
}
