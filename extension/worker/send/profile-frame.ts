// Finds the frame that holds a composer, for `seal` and `draft`.
import { PosternError } from '../../../actions/errors.ts';
import type { SiteProfile } from '../../../actions/profile.ts';
import type { TabAccess } from '../core/context.ts';
import type { Frame } from '../core/frame.ts';
import { frameOrTop } from '../core/frames.ts';

export interface ProfileFrame {
  frame: Frame;
  profile: SiteProfile;
  ref?: string;
}

export async function requireProfile(context: TabAccess, frame: Frame): Promise<SiteProfile> {
  const profile = await context.profileOf(frame);
  if (profile) return profile;
  throw new PosternError(
    'profile_mismatch',
    `${frame.origin} has no site profile, so Postern knows no composer there.`,
    {
      next: 'Use `fill`, then `seal` with the `ref` of the submit control. If this is a chat or a mailbox, ask the owner to press "Teach this site" in Postern\'s popup.',
    },
  );
}

export async function profileFrameOf(context: TabAccess, ref: string | undefined): Promise<ProfileFrame> {
  const frame = await frameOrTop(context, ref);
  return { frame, profile: await requireProfile(context, frame), ref };
}

/** Asks the frame of the ref, then those around it: a ref may be in an editor's frame or a message's preview. */
export async function outwards<Found>(
  place: ProfileFrame,
  ask: (place: ProfileFrame) => Promise<Found | undefined>,
): Promise<[ProfileFrame, Found]> {
  const found = await ask(place);
  if (found !== undefined) return [place, found];
  const { parent, origin } = place.frame;
  if (parent?.origin === origin) return outwards({ frame: parent, profile: place.profile }, ask);
  throw new PosternError('invalid_request', 'ref: it is in neither a composer nor a message.');
}
