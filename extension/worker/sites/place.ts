import { PosternError } from '../../../actions/errors.ts';
import type { SiteProfile } from '../../../actions/profile.ts';
import type { TabContext } from '../context.ts';
import { type Frame, frameOfRef, topFrame } from '../frames/frames.ts';
import { profileIn } from './recognise.ts';

export interface Place {
  frame: Frame;
  profile: SiteProfile;
  ref?: string;
}

export async function requireProfile(context: TabContext, frame: Frame): Promise<SiteProfile> {
  const profile = await profileIn(context, frame);
  if (profile) return profile;
  throw new PosternError(
    'profile_mismatch',
    `${frame.origin} has no site profile, so Postern knows no composer there.`,
    {
      next: 'Use `fill`, then `seal` with the `ref` of the submit control.',
    },
  );
}

export async function placeOf(context: TabContext, ref: string | undefined): Promise<Place> {
  const frame = await (ref ? frameOfRef(context, ref) : topFrame(context));
  return { frame, profile: await requireProfile(context, frame), ref };
}

/** Asks the frame of the ref, then those around it: a ref may be in an editor's frame or a message's preview. */
export async function outwards<Found>(
  place: Place,
  ask: (place: Place) => Promise<Found | undefined>,
): Promise<[Place, Found]> {
  const found = await ask(place);
  if (found !== undefined) return [place, found];
  const { parent, origin } = place.frame;
  if (parent?.origin === origin) return outwards({ frame: parent, profile: place.profile }, ask);
  throw new PosternError('invalid_request', 'ref: it is in neither a composer nor a message.');
}
