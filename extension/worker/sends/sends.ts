import { endpointOf } from '../../../actions/digest.ts';
import { PosternError } from '../../../actions/errors.ts';
import type { SubmitForm } from '../../../actions/payload.ts';
import type { Handlers } from '../../../actions/wire/method.ts';
import type { sendsToBrowser } from '../../../actions/wire/sends.ts';
import { ready } from '../ready.ts';
import { tabReleased } from '../tabs/held.ts';
import { dispatch } from './dispatch.ts';
import { changeLedger, ledger, loadLedger } from './ledger.ts';
import { update } from './report.ts';
import { abandon, answer, isUnsettled, isUntried, matchBridge, recover, settleByOwner } from './rules.ts';

export { sendCards } from './cards.ts';
export { sealHandlers } from './seal.ts';

const SWEEP_MS = 5000;

function ended(): PosternError {
  return new PosternError('invalid_request', 'This request has already ended.', { next: 'Nothing was changed.' });
}

export async function loadSends(): Promise<void> {
  await loadLedger();
  await changeLedger((draft) => recover(draft, Date.now()));
}

/** Call as the worker starts. */
export function startSends(): void {
  const sweep = (): void => void ready.then(() => update(() => {}));
  tabReleased.on(sweep);
  setInterval(sweep, SWEEP_MS);
  sweep();
}

export const sendWireHandlers: Handlers<typeof sendsToBrowser> = {
  openSends: ({ sends }) => ready.then(() => update((draft, now) => matchBridge(draft, sends, now))),
  dispatchSend: ({ id, digest }) => ready.then(() => dispatch(id, digest)),
};

/** The owner's "Approve and send" or "Deny". Nothing else in the extension makes an approval. */
export async function answerSend(order: { id: string; digest: string; approve: boolean }): Promise<void> {
  if (!(await update((draft, now) => answer(draft, order.id, order.digest, order.approve, now)))) throw ended();
}

/** The owner's "It was sent" or "It was not sent". */
export async function settleSend({ id, sent }: { id: string; sent: boolean }): Promise<void> {
  if (!(await update((draft, now) => settleByOwner(draft, id, sent, now)))) throw ended();
}

export function hasWaitingSend(tab: string): boolean {
  return [...ledger().sends.values()].some((send) => send.tab === tab && isUntried(send));
}

export function withdrawSend(tab: string): Promise<void> {
  return update((draft, now) => abandon(draft, (send) => send.tab === tab, 'withdrawn', now));
}

function unsettledFormsAt(target: string): { form: SubmitForm; isTried: boolean }[] {
  const { seals, sends } = ledger();
  return [...sends.values()].filter(isUnsettled).flatMap((send) => {
    const form = seals.get(send.snapshotId)?.payload;
    const matches = form?.type === 'SubmitForm' && endpointOf(form.target) === endpointOf(target);
    return matches ? [{ form, isTried: !isUntried(send) }] : [];
  });
}

export function hasUnsettledSubmit(target: string): boolean {
  return unsettledFormsAt(target).length > 0;
}

/** A script can submit from any button on its page, and after an attempt that button may read "Try again". */
export function hasUnsettledPress({ page, control }: { page: string; control: string }): boolean {
  return unsettledFormsAt(page).some(
    ({ form, isTried }) => form.method !== 'POST' && (isTried || form.control === control),
  );
}
