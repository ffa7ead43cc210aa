// Seals a mail or a chat message, on a site with a profile.
import { PosternError } from '../../../actions/errors.ts';
import type { SealTarget } from '../../../actions/ledger.ts';
import type { SiteProfile } from '../../../actions/profile.ts';
import { type Confirmation, unknownReasonFor } from '../../../actions/reasons.ts';
import { WINDOW_CLOSE_EVENT } from '../../shared/page-protocol.ts';
import { sendKeyOf } from '../../shared/sites/send-key.ts';
import type { TabAccess } from '../core/context.ts';
import { readyDebugger } from '../core/debugger.ts';
import { shownDialog, unlessBlocked } from '../core/dialogs.ts';
import type { Frame } from '../core/frame.ts';
import { following, frameById } from '../core/frames.ts';
import type { Sealer, Watching } from '../core/sealer.ts';
import { sleep } from '../lib/wait.ts';
import { DocumentGone } from '../platform/page-port.ts';
import { outwards, profileFrameOf, requireProfile } from './profile-frame.ts';

const UNDO_LOOK_MS = 2000;
/** The longest window that Gmail offers, with time for its request. */
const UNDO_MS = 35_000;
const ACCOUNT_TRIES = 4;
const ACCOUNT_PAUSE_MS = 300;

/** Runs in the page's own world. A composer's window closes itself sooner than its account can be read again. */
function wrapWindowClose(eventName: string): void {
  window.close = new Proxy(window.close, {
    apply: (close, self, args) =>
      dispatchEvent(new Event(eventName, { cancelable: true })) ? Reflect.apply(close, self, args) : undefined,
  });
}

async function enter(context: TabAccess, { frameId, documentId }: SealTarget): Promise<[Frame, SiteProfile]> {
  const frame = await frameById(context, frameId, documentId);
  return [frame, await requireProfile(context, frame)];
}

/** A page that is leaving drops the fetch that names the account, and the next page may take a moment to name it. */
async function accountAfter(frame: Frame, profile: SiteProfile, triesLeft = ACCOUNT_TRIES): Promise<string> {
  try {
    return await following(frame, (current) => current.call('readAccount', { profile }));
  } catch (thrown) {
    if (triesLeft === 1 || !(thrown instanceof PosternError) || thrown.code !== 'account_unknown') throw thrown;
    await sleep(ACCOUNT_PAUSE_MS, frame.access.signal);
    return accountAfter(frame, profile, triesLeft - 1);
  }
}

/** A site may say that a message was sent only once it can no longer be taken back. */
async function waitOutUndo(watching: Watching): Promise<void> {
  for (let waited = 0; waited < UNDO_MS; waited += UNDO_LOOK_MS) {
    await sleep(UNDO_LOOK_MS, watching.signal);
    if (await watching.frame.call('offersUndo')) watching.extend();
  }
}

/** An acknowledgement counts only under the same account, and a notice only if its composer goes too. */
async function watch(watching: Watching, profile: SiteProfile, account: string): Promise<Confirmation | undefined> {
  const { frame } = watching;
  if (profile.acknowledgement.type === 'notice' && profile.acknowledgement.undo)
    waitOutUndo(watching).catch(() => undefined);
  const seen = await frame.call('awaitConfirmation');
  if (seen?.outcome !== 'sent') return seen;
  watching.extend();
  const now = await accountAfter(frame, profile);
  watching.extend();
  if (now !== account) return { outcome: 'unknown', reason: 'account_changed' };
  if (profile.acknowledgement.type === 'log' || !profile.acknowledgement.closes) return seen;
  const objection = await frame.call('awaitClosing').catch((thrown: unknown) => {
    if (!(thrown instanceof DocumentGone)) throw thrown;
  });
  return objection?.outcome === 'unknown' ? objection : seen;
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
    const [{ frame, profile }, handle] = await outwards(
      await profileFrameOf(context, args.ref),
      ({ frame, profile, ref }) =>
        frame.call('composerToSeal', { profile, ref }).catch(async (thrown: unknown) => {
          // A sign-in page has no composer either, and needs another next step.
          await frame.call('readAccount', { profile });
          throw thrown;
        }),
    );
    return { kind: 'message', frameId: frame.frameId, documentId: frame.documentId, handle, key: sendKeyOf(profile) };
  },

  async read(context, target) {
    const [frame, profile] = await enter(context, target);
    return frame.call('readSealed', { profile, handle: target.handle });
  },

  async arm(context, target, { payload, concealed }) {
    if (payload.type !== 'SendExternal') throw new PosternError('profile_mismatch', 'This seal is not of a message.');
    const [[frame, profile]] = await Promise.all([enter(context, target), readyDebugger(context)]);
    if (target.key !== sendKeyOf(profile)) throw new PosternError('profile_mismatch', 'The profile has changed.');
    if (profile.acknowledgement.type === 'notice' && profile.acknowledgement.closes) {
      const wrapping = context.chromeTab.runInPage(frame.documentId, wrapWindowClose, WINDOW_CLOSE_EVENT);
      await unlessBlocked(
        context,
        wrapping.catch(() => undefined),
      );
    }
    const actionPoint = await frame.call('armSend', {
      profile,
      handle: target.handle,
      reading: { payload, concealed },
    });
    return { frame, actionPoint, confirm: (watching) => confirm(frame, watch(watching, profile, payload.account)) };
  },
};
