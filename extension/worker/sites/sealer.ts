import { failureOf, PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { SiteProfile } from '../../../actions/profile.ts';
import type { Aim } from '../../page/acting/aim.ts';
import type { Sign } from '../../page/sites/acknowledgement.ts';
import { fire } from '../acting/fire.ts';
import type { TabContext } from '../context.ts';
import { openDialog } from '../debugger/dialogs.ts';
import { debuggerFor } from '../debugger/session.ts';
import { type Frame, frameById } from '../frames/frames.ts';
import { DocumentGone } from '../frames/port.ts';
import type { Attempt, Sealer, SealTarget } from '../sends/sealer.ts';
import { following } from './follow.ts';
import { outwards, placeOf, requireProfile } from './place.ts';

interface Armed {
  frame: Frame;
  profile: SiteProfile;
  account: string;
  aim: Aim;
}

async function enter(context: TabContext, { frameId, documentId }: SealTarget): Promise<[Frame, SiteProfile]> {
  const frame = await frameById(context, frameId, documentId);
  return [frame, await requireProfile(context, frame)];
}

function doubtFrom(context: TabContext, thrown: unknown): Sign {
  const dialog = openDialog(context.tab.chromeId);
  if (dialog) return { seen: 'doubt', reason: 'dialog_open', appeared: dialog.message };
  if (thrown instanceof DocumentGone) return { seen: 'doubt', reason: 'page_left' };
  const { error } = failureOf(thrown, 'timeout');
  return { seen: 'doubt', reason: error === 'timeout' ? 'no_acknowledgement' : error };
}

/** An acknowledgement counts only under the same account, and a notice only if its composer goes too. */
async function corroborate(
  context: TabContext,
  { frame, profile, account }: Armed,
  signal: AbortSignal,
): Promise<Sign | undefined> {
  const now = await following(context, frame, (current) => current.call('readAccount', { profile }, signal));
  if (now !== account) return { seen: 'doubt', reason: 'account_changed' };
  if (profile.acknowledgement.type === 'log' || !profile.acknowledgement.closes) return { seen: 'acknowledgement' };
  return frame.call('awaitClosing', undefined, signal).catch((thrown: unknown) => {
    if (thrown instanceof DocumentGone) return { seen: 'acknowledgement' };
    throw thrown;
  });
}

async function activate(context: TabContext, armed: Armed): Promise<Attempt> {
  const { frame, aim } = armed;
  const done = new AbortController();
  const signal = AbortSignal.any([done.signal, AbortSignal.timeout(LIMITS.acknowledgementMs)]);
  const watching = frame
    .call('awaitSign', undefined, signal)
    .then((sign) => (sign?.seen === 'acknowledgement' ? corroborate(context, armed, signal) : sign))
    .catch((thrown: unknown) => doubtFrom(context, thrown));
  let sign: Sign | undefined;
  try {
    const fired = await fire(context, frame, aim);
    if (fired.result === 'blocked') {
      return { result: 'blocked', reason: fired.error.code === 'element_changed' ? 'draft_changed' : fired.error.code };
    }
    sign = await watching;
    if (sign?.seen === 'acknowledgement') return { result: 'acknowledged' };
    // The press arrived and the click was held back, but a site could send on the press alone.
    const changed = fired.result === 'unknown' && fired.error.code === 'element_changed';
    const reason = changed ? 'draft_changed' : (sign?.reason ?? 'no_acknowledgement');
    return { result: 'unconfirmed', reason, appeared: sign?.appeared };
  } finally {
    done.abort();
    // The page may be gone, and its watch with it.
    void frame.call('disarmSend', { sent: sign?.seen === 'acknowledgement' }).catch(() => undefined);
  }
}

export const messageSealer: Sealer = {
  async find(context, args) {
    const [{ frame }, handle] = await outwards(await placeOf(context, args.ref), ({ frame, profile, ref }) =>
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
    const [[frame, profile]] = await Promise.all([enter(context, target), debuggerFor(context)]);
    const aim = await frame.call('armSend', { profile, handle: target.handle, reading: { payload, concealed } });
    return () => activate(context, { frame, profile, account: payload.account, aim });
  },
};
