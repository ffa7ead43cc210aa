import { PosternError } from '../../../actions/errors.ts';
import { type Aim, aimAt } from '../acting/aim.ts';
import { accountIn, readAccount } from './account.ts';
import { AcknowledgementWatch, isSendingAnother, type Sign } from './acknowledgement.ts';
import { forget } from './authorship.ts';
import { type Composer, type ComposerId, composerOf, sendControl } from './composers.ts';
import { type MessageReading, readMessage } from './message.ts';
import { noteOldNotices } from './notices.ts';
import { waitFor } from './waiting.ts';

/** How long a send waits for an earlier one to finish. */
const EARLIER_SEND_MS = 5000;

/** Actions on a tab run one at a time, so a document has at most one send in hand. */
let armed: { composer: Composer; watch?: AcknowledgementWatch } | undefined;

/** Leaves out the notes, which follow from the markup but for styles that change with focus and theme. */
function fingerprint({ payload, concealed }: Pick<MessageReading, 'payload' | 'concealed'>): string {
  const sorted = (_key: string, value: unknown): unknown =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return JSON.stringify([payload, concealed], sorted);
}

export async function readSealed(id: ComposerId, signal: AbortSignal): Promise<MessageReading> {
  const account = await readAccount(id, signal);
  const { acknowledgement } = id.profile;
  if (acknowledgement.type === 'notice') noteOldNotices(acknowledgement.selector);
  return readMessage(composerOf(id), account);
}

/** Aims at the send control. The click gets through only if the page still reads as `reading` when it arrives. */
export async function armSend(
  { reading, ...id }: ComposerId & { reading: Pick<MessageReading, 'payload' | 'concealed'> },
  signal: AbortSignal,
): Promise<Aim> {
  const { profile } = id;
  const { acknowledgement } = profile;
  const isClear = (): boolean => acknowledgement.type !== 'notice' || !isSendingAnother(acknowledgement);
  if (!(await waitFor(isClear, signal, EARLIER_SEND_MS))) {
    throw new PosternError('not_reachable', 'The site is still sending another message.');
  }
  armed?.watch?.stop();
  const send: NonNullable<typeof armed> = { composer: composerOf(id) };
  armed = send;
  const control = sendControl(send.composer);

  function stillValid(): boolean {
    try {
      const composer = composerOf(id);
      // An account that has to be fetched was read just before.
      const account = profile.account.page ? reading.payload.account : accountIn(profile, document);
      if (sendControl(composer) !== control || fingerprint(readMessage(composer, account)) !== fingerprint(reading))
        return false;
      send.watch ??= new AcknowledgementWatch(composer, reading.payload);
      return true;
    } catch {
      return false;
    }
  }
  return aimAt(control, { stillValid });
}

/** Call before the click, so that a notice just ahead of a navigation is not missed. It waits until it is cancelled. */
export function awaitSign(_params: undefined, signal: AbortSignal): Promise<Sign | undefined> {
  const send = armed;
  return waitFor(() => send?.watch?.sign(), signal);
}

export function awaitClosing(_params: undefined, signal: AbortSignal): Promise<Sign | undefined> {
  const send = armed;
  return waitFor(() => send?.watch?.closing(), signal);
}

export function disarmSend({ sent }: { sent: boolean }): void {
  armed?.watch?.stop();
  if (armed && sent) forget(armed.composer);
  armed = undefined;
}
