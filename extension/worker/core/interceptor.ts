// The worker's half of the hit-target interceptor, which lets trusted input reach only the element that it is meant for.
import { messageOf, PosternError } from '../../../actions/errors.ts';
import type { ActionPoint, Verdict } from '../../../actions/page-answers.ts';
import type { Gesture } from '../../shared/page-calls/input.ts';
import { isDialogError, unlessBlocked } from './dialogs.ts';
import { ensurePainting } from './first-paint.ts';
import { Frame, parseAnswer } from './frame.ts';

export type InputResult =
  | { got: 'all' }
  /** `nothing` is proof that the element got nothing. */
  | { got: 'nothing' | 'unknown'; error: PosternError };

const GRACE_MS = 300;

function resultOf({ got, fault }: Verdict): InputResult {
  if (got === 'all') return { got };
  if (!fault) {
    const message = `The input was sent, but ${got === 'part' ? 'only its start' : 'nothing'} was seen to reach the element.`;
    return { got: 'unknown', error: new PosternError('outcome_unknown', message) };
  }
  if (got === 'nothing') {
    const message = `As the input arrived, ${fault.cause}. It was held back, and the element got nothing.`;
    return { got, error: new PosternError(fault.code, message, { reason: fault.reason }) };
  }
  const message = `The element got the start of the input, and then ${fault.cause}. The rest was held back.`;
  const code = fault.code === 'element_changed' ? fault.code : 'outcome_unknown';
  return { got: 'unknown', error: new PosternError(code, message) };
}

/** The news that a click has closed its tab can overtake the page's word that the click arrived. */
function verdictOn(frame: Frame, inputId: string): Promise<Verdict> {
  const { signal } = frame.access;
  const late = new AbortController();
  signal.addEventListener('abort', () => setTimeout(() => late.abort(signal.reason), GRACE_MS), { once: true });
  return new Frame({ ...frame.access, signal: late.signal }, frame).call('awaitVerdict', inputId);
}

/** Goes ahead when the action has ended or a dialog is open, since one left installed would block the owner's input. */
export async function removeInterceptor({ access, documentId }: Frame, inputId: string): Promise<Verdict> {
  const { chromeTab } = access;
  try {
    if (!chromeTab.isConnected(documentId)) return { got: 'nothing' };
    const port = await chromeTab.port(documentId);
    return parseAnswer('removeInterceptor', await port.ask({ name: 'removeInterceptor', params: inputId }));
  } catch {
    return { got: 'nothing' };
  }
}

/**
 * Calls `send` once, with an interceptor in the element's document and in each one around it. Throws only before
 * that call has returned.
 */
export async function intercepted(
  frame: Frame,
  target: ActionPoint,
  gesture: Gesture,
  send: () => Promise<unknown>,
): Promise<InputResult> {
  const { access, ancestors } = frame;
  await ensurePainting(frame.top);
  const inputId = target.inputId ?? crypto.randomUUID();
  const remove = (): Promise<Verdict[]> =>
    Promise.all([frame, ...ancestors].map((each) => removeInterceptor(each, inputId)));
  const installed = [
    target.inputId ?? frame.call('installInterceptor', { inputId, gesture, actionPoint: target.id }),
    ...ancestors.map((each) => each.call('installInterceptor', { inputId, gesture })),
  ];
  const verdict = verdictOn(frame, inputId);
  verdict.catch(() => undefined);
  let sent: Promise<unknown>;
  try {
    await Promise.all(installed);
    sent = send();
  } catch (thrown) {
    void remove();
    throw thrown;
  }

  // They stay until Chrome has delivered everything, however long a dialog or a busy page makes that take.
  const removed = sent.then(remove, remove);
  try {
    const seen = await verdict;
    if (seen.got === 'all') {
      // Only a key's verdict can still change, so for the rest it is enough that the removal has been asked for.
      const [final] = await unlessBlocked(access, gesture === 'key' ? removed : sent.then(() => [])).catch(() => []);
      return resultOf(final?.fault ? final : seen);
    }
    const caught = (await unlessBlocked(access, removed)).find(({ fault }) => fault)?.fault;
    return resultOf({ got: seen.got, fault: seen.fault ?? caught });
  } catch (thrown) {
    const message = `The input was sent, but not seen to arrive whole. ${messageOf(thrown)}`;
    return { got: 'unknown', error: isDialogError(thrown) ? thrown : new PosternError('outcome_unknown', message) };
  }
}
