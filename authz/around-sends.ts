// What other actions may do while a send is open, and what they do to it.
import { endpointOf } from '../actions/digest.ts';
import type { Ledger, ReadonlyLedger, Seal } from '../actions/ledger.ts';
import type { Risk } from '../actions/policy.ts';
import { isUnsettled, isUntried, takeBackApproval } from './send.ts';

const CHANGED_ELSEWHERE = 'You approved this just as the site was changed in another tab, so nothing was sent yet.';

export function hasWaitingSend({ sends }: ReadonlyLedger, tab: string): boolean {
  return [...sends.values()].some((send) => send.tab === tab && isUntried(send));
}

/** The seal of a waiting send whose draft the owner has edited. No other change lets a send be sealed again. */
export function editedSeal({ seals, sends }: ReadonlyLedger, id: string): Seal | undefined {
  const send = sends.get(id);
  const seal = send?.stage.name === 'waiting' ? seals.get(send.snapshotId) : undefined;
  return seal?.edited ? seal : undefined;
}

/** Whether an unsealed submit, or a button or Enter that a script may turn into one, could repeat an unsettled send. */
export function mayRepeatSend(
  { seals, sends }: ReadonlyLedger,
  { submits, presses }: Risk & { presses?: { page: string; control: string } },
): boolean {
  return [...sends.values()].filter(isUnsettled).some((send) => {
    const form = seals.get(send.snapshotId)?.payload;
    if (form?.type !== 'SubmitForm') return false;
    const isAt = (address: string): boolean => endpointOf(form.target) === endpointOf(address);
    if (submits && isAt(submits.target)) return true;
    // After an attempt, the same button may read "Try again".
    const isSameButton = !isUntried(send) || form.control === presses?.control;
    return presses !== undefined && form.method !== 'POST' && isAt(presses.page) && isSameButton;
  });
}

/** Whether a change that this tab makes on this site could alter, unseen, what a form's seal would send. */
export function isExposedTo(seal: Seal, { tab, origin }: { tab: string; origin: string }): boolean {
  return seal.target.kind === 'form' && !seal.attempted && seal.site === origin && seal.tab !== tab;
}

/** The card warns from now on. An approval that was given without that warning is taken back. */
export function noteChangeElsewhere(
  ledger: Ledger,
  change: { tab: string; origin: string },
  isApproved: boolean,
): void {
  for (const seal of ledger.seals.values()) {
    if (seal.changedElsewhere || !isExposedTo(seal, change)) continue;
    ledger.seals.set(seal.snapshotId, { ...seal, changedElsewhere: true });
    for (const { id, snapshotId } of ledger.sends.values()) {
      if (snapshotId === seal.snapshotId && !isApproved) takeBackApproval(ledger, id, CHANGED_ELSEWHERE);
    }
  }
}

/** Why a tab may not work on a draft that another tab has worked on, if it may not. */
export function obstacleToDraft(
  { sends }: ReadonlyLedger,
  other: { tab: string; at: number },
  loadedAt: number,
): 'waiting' | 'stale' | undefined {
  if ([...sends.values()].some(({ tab, stage }) => tab === other.tab && stage.name !== 'settled')) return 'waiting';
  return other.at >= loadedAt ? 'stale' : undefined;
}

/** Another tab has taken its draft over, so what this tab sealed is no longer all that would leave. */
export function dropSealsOf({ seals, sends }: Ledger, tab: string): void {
  const needed = new Set([...sends.values()].filter(isUnsettled).map(({ snapshotId }) => snapshotId));
  for (const seal of seals.values())
    if (seal.tab === tab && !needed.has(seal.snapshotId)) seals.delete(seal.snapshotId);
}

/** Clearing the Outbox leaves no copy of an ended send's text in a seal. */
export function forgetEnded({ seals, sends }: Ledger, snapshotIds: string[]): void {
  const needed = new Set([...sends.values()].filter(isUnsettled).map(({ snapshotId }) => snapshotId));
  for (const snapshotId of snapshotIds) if (!needed.has(snapshotId)) seals.delete(snapshotId);
}
