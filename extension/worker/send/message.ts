// Seals a mail or a chat message, on a site with a profile.
import { PosternError } from '../../../actions/errors.ts';
import type { SealTarget } from '../../../actions/ledger.ts';
import type { SiteProfile } from '../../../actions/profile.ts';
import { type Confirmation, unknownReasonFor } from '../../../actions/reasons.ts';
import type { TabAccess } from '../core/context.ts';
import { readyDebugger } from '../core/debugger.ts';
import { shownDialog } from '../core/dialogs.ts';
import type { Frame } from '../core/frame.ts';
import { following, frameById } from '../core/frames.ts';
import type { Sealer } from '../core/sealer.ts';
import { DocumentGone } from '../platform/page-port.ts';
import { outwards, profileFrameOf, requireProfile } from './profile-frame.ts';

async function enter(context: TabAccess, { frameId, documentId }: SealTarget): Promise<[Frame, SiteProfile]> {
  const frame = await frameById(context, frameId, documentId);
  return [frame, await requireProfile(context, frame)];
}

/** An acknowledgement counts only under the same account, and a notice only if its composer goes too. */
async function watch(
  frame: Frame,
  profile: SiteProfile,
  account: string,
  signal: AbortSignal,
): Promise<Confirmation | undefined> {
  const seen = await frame.call('awaitConfirmation', undefined, signal);
  if (seen?.outcome !== 'sent') return seen;
  const now = await following(frame, (current) => current.call('readAccount', { profile }, signal));
  if (now !== account) return { outcome: 'unknown', reason: 'account_changed' };
  if (profile.acknowledgement.type === 'log' || !profile.acknowledgement.closes) return seen;
  return frame.call('awaitClosing', undefined, signal).catch((thrown: unknown) => {
    if (thrown instanceof DocumentGone) return seen;
    throw thrown;
  });
}

async function confirm(frame: Frame, watching: Promise<Confirmation | undefined>): Promise<Confirmation> {
  const seen = await watching.catch((thrown: unknown): Confirmation => {
    const dialog = shownDialog(frame.access);
    return { outcome: 'unknown', reason: dialog ? 'dialog_open' : unknownReasonFor(thrown), appeared: dialog?.message };
  });
  // The page may be gone, and its watch with it.
  void frame.call('disarmSend', { sent: seen?.outcome === 'sent' }).catch(() => undefined);
  return seen ?? { outcome: 'unknown', reason: 'no_acknowledgement' };
}

export const messageSealer: Sealer = {
  async find(context, args) {
    const [{ frame }, handle] = await outwards(await profileFrameOf(context, args.ref), ({ frame, profile, ref }) =>
      frame.call('composerToSeal', { profile, ref }).catch(async (thrown: unknown) => {
        // A sign-in page has no composer either, and needs another next step.
        await frame.call('readAccount', { profile });
        throw thrown;
      }),
    );
    return { kind: 'message', frameId: frame.frameId, documentId: frame.documentId, handle };
  },

  async read(context, target) {
    const [frame, profile] = await enter(context, target);
    return frame.call('readSealed', { profile, handle: target.handle });
  },

  async arm(context, target, { payload, concealed }) {
    if (payload.type !== 'SendExternal') throw new PosternError('profile_mismatch', 'This seal is not of a message.');
    const [[frame, profile]] = await Promise.all([enter(context, target), readyDebugger(context)]);
    const actionPoint = await frame.call('armSend', {
      profile,
      handle: target.handle,
      reading: { payload, concealed },
    });
    return { frame, actionPoint, confirm: (signal) => confirm(frame, watch(frame, profile, payload.account, signal)) };
  },
};
