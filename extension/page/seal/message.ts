// The page's part in sealing and sending a message.
import { isSameValue } from '../../../actions/canonical-json.ts';
import { PosternError } from '../../../actions/errors.ts';
import type { ActionPoint, MessageReading } from '../../../actions/page-answers.ts';
import type { Confirmation } from '../../../actions/reasons.ts';
import type { ComposerId } from '../../shared/page-calls/sites.ts';
import { type ParamsOf, WINDOW_CLOSE_EVENT } from '../../shared/page-protocol.ts';
import { sendKeyOf } from '../../shared/sites/send-key.ts';
import { waitFor } from '../dom/timing.ts';
import { waitForActionable } from '../input/actionability.ts';
import { focus, requireFocus } from '../input/text-editing.ts';
import { accountIn, readAccount } from '../profile/account.ts';
import { forget } from '../profile/authorship.ts';
import { type Composer, composerOf, sendControl } from '../profile/composers.ts';
import { readMessage } from '../profile/message.ts';
import { noteOldNotices } from '../profile/notices.ts';
import { unwatchControl } from './control-watch.ts';
import { AcknowledgementWatch, isSendingAnother, sentNotices } from './message-confirmation.ts';

/** How long a send waits for an earlier one to finish. */
const EARLIER_SEND_MS = 5000;

/** Actions on a tab run one at a time, so a document has at most one send in hand. */
let armed: { composer: Composer; watch?: AcknowledgementWatch; isClosing?: boolean } | undefined;

/** Long enough for the outcome to be stored before the tab goes. */
const CLOSE_AFTER_MS = 1000;

function putOffClosing(event: Event): void {
  if (!armed?.watch) return;
  event.preventDefault();
  armed.isClosing = true;
}

export async function readSealed(id: ComposerId, signal: AbortSignal): Promise<MessageReading> {
  const account = await readAccount(id, signal);
  for (const { selector } of sentNotices(id.profile)) noteOldNotices(selector);
  return readMessage(composerOf(id), account);
}

/** Finds where to click the send control. The click gets through only if the page still reads as `reading` when it arrives. */
export async function armSend({ reading, ...id }: ParamsOf<'armSend'>, signal: AbortSignal): Promise<ActionPoint> {
  const { profile } = id;
  const { acknowledgement } = profile;
  const isClear = (): boolean => acknowledgement.type !== 'notice' || !isSendingAnother(acknowledgement);
  if (!(await waitFor(isClear, signal, EARLIER_SEND_MS))) {
    throw new PosternError('not_reachable', 'The site is still sending another message.', { reason: 'disabled' });
  }
  armed?.watch?.stop();
  const send: NonNullable<typeof armed> = { composer: composerOf(id) };
  armed = send;
  addEventListener(WINDOW_CLOSE_EVENT, putOffClosing);
  const control = sendControl(send.composer);
  if (sendKeyOf(profile)) {
    focus(control);
    requireFocus(control);
  }

  function stillValid(): boolean {
    try {
      const composer = composerOf(id);
      // An account that has to be fetched was read just before.
      const account = profile.account.page ? reading.payload.account : accountIn(profile, document);
      const { payload, concealed } = readMessage(composer, account);
      // The notes follow from the markup, but for styles that change with focus and theme.
      if (sendControl(composer) !== control || !isSameValue({ payload, concealed }, reading)) return false;
      send.watch ??= new AcknowledgementWatch(composer, reading.payload);
      return true;
    } catch {
      return false;
    }
  }
  const actionPoint = await waitForActionable(control, { stillValid });
  unwatchControl(id.handle);
  return actionPoint;
}

/** Call before the click, so that a notice just ahead of a navigation is not missed. It waits until it is cancelled. */
export function awaitConfirmation(_params: undefined, signal: AbortSignal): Promise<Confirmation | undefined> {
  const send = armed;
  return waitFor(() => send?.watch?.confirmation(), signal);
}

export function awaitClosing(_params: undefined, signal: AbortSignal): Promise<Confirmation | undefined> {
  const send = armed;
  return waitFor(() => send?.watch?.closing(send.isClosing), signal);
}

export function offersUndo(): boolean {
  return armed?.watch?.offersUndo() ?? false;
}

export function disarmSend({ sent }: { sent: boolean }): void {
  armed?.watch?.stop();
  if (armed && sent) forget(armed.composer);
  if (armed?.isClosing) setTimeout(() => window.close(), CLOSE_AFTER_MS);
  armed = undefined;
}
