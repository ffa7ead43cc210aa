// How the ledger may change: waiting → approved → attempting → settled. Nothing here does I/O or reads a clock.
import { endpointOf } from '../actions/digest.ts';
import type { Ledger, ReadonlyLedger, Seal, Send, Stage } from '../actions/ledger.ts';
import { LIMITS } from '../actions/limits.ts';
import type { Risk } from '../actions/policy.ts';
import type { NotSentReason, SendResult } from '../actions/reasons.ts';
import type { OpenSend } from '../actions/wire/sends.ts';

const LAPSED = 'You approved this, but the bridge did not answer in time, so nothing was sent.';
const INTERRUPTED: SendResult = { outcome: 'unknown', reason: 'interrupted' };

interface Moment {
  now: number;
  isHeld(tab: string): boolean;
}

/** Whether the send is known not to have been activated, and still could be. */
function isUntried({ stage }: Send): boolean {
  return stage.name === 'waiting' || stage.name === 'approved';
}

function isUnsettled({ stage }: Send): boolean {
  return stage.name !== 'settled' || stage.settlement.outcome === 'unknown';
}

function move(ledger: Ledger, send: Send, stage: Stage): void {
  ledger.sends.set(send.id, { ...send, stage });
}

function settle(ledger: Ledger, send: Send, settlement: SendResult, now: number): void {
  move(ledger, send, { name: 'settled', at: now, settlement, reported: false });
}

/** Ends as `not_sent` each matching send that has not been tried. */
export function abandon(ledger: Ledger, matches: (send: Send) => boolean, reason: NotSentReason, now: number): void {
  for (const send of ledger.sends.values()) {
    if (isUntried(send) && matches(send)) settle(ledger, send, { outcome: 'not_sent', reason }, now);
  }
}

function obstacleTo(ledger: Ledger, send: Send, { now, isHeld }: Moment): NotSentReason | undefined {
  const seal = ledger.seals.get(send.snapshotId);
  if (!isHeld(seal?.tab ?? send.tab)) return 'tab_closed';
  if (now >= send.requestedAt + LIMITS.approvalMs) return 'expired';
  if (!seal || seal.attempted) return 'seal_expired';
  return seal.digest === send.digest ? undefined : 'digest_mismatch';
}

function forgetSeals(ledger: Ledger, { now, isHeld }: Moment): void {
  const needed = new Set([...ledger.sends.values()].filter(isUnsettled).map((send) => send.snapshotId));
  const newer = new Map<string, number>();
  for (const seal of [...ledger.seals.values()].reverse().sort((a, b) => b.at - a.at)) {
    if (needed.has(seal.snapshotId)) continue;
    const rank = newer.get(seal.tab) ?? 0;
    const isUsable = !seal.attempted && isHeld(seal.tab) && now < seal.at + LIMITS.approvalMs;
    if (isUsable && rank < LIMITS.sealsPerTab) newer.set(seal.tab, rank + 1);
    else ledger.seals.delete(seal.snapshotId);
  }
}

/** Applies what time and closed tabs have done, and forgets what nothing needs any more. */
export function sweep(ledger: Ledger, moment: Moment): void {
  const { now } = moment;
  for (const send of ledger.sends.values()) {
    const { stage } = send;
    const reason = isUntried(send) && obstacleTo(ledger, send, moment);
    const isOld = 'at' in stage && now >= stage.at + LIMITS.commandMs;
    if (reason) settle(ledger, send, { outcome: 'not_sent', reason }, now);
    else if (isOld && stage.name === 'approved') move(ledger, send, { name: 'waiting', problem: LAPSED });
    else if (isOld && stage.name === 'settled' && stage.reported && !isUnsettled(send)) ledger.sends.delete(send.id);
  }
  forgetSeals(ledger, moment);
}

/** The bridge can add a request, renew its warnings or give it up. It cannot change what a request is about. */
export function matchBridge(ledger: Ledger, open: OpenSend[], now: number): void {
  for (const offered of open) {
    const { id, snapshotId, sentBeforeAt, audienceUnsettled } = offered;
    const known = ledger.sends.get(id);
    const tab = ledger.seals.get(snapshotId)?.tab ?? offered.tab;
    if (!known) ledger.sends.set(id, { ...offered, tab, stage: { name: 'waiting' } });
    else if (known.sentBeforeAt !== sentBeforeAt || known.audienceUnsettled !== audienceUnsettled) {
      ledger.sends.set(id, { ...known, sentBeforeAt, audienceUnsettled });
    }
  }
  abandon(ledger, (send) => !open.some(({ id }) => id === send.id), 'interrupted', now);
}

/** Records the owner's answer, unless the request has ended or is not the one that they saw. */
export function answerSend(ledger: Ledger, id: string, digest: string, approve: boolean, now: number): boolean {
  const send = ledger.sends.get(id);
  if (send?.stage.name !== 'waiting' || send.digest !== digest) return false;
  if (approve) move(ledger, send, { name: 'approved', at: now });
  else settle(ledger, send, { outcome: 'not_sent', reason: 'denied', byOwner: true }, now);
  return true;
}

export function takeBackApproval(ledger: Ledger, id: string, problem: string): void {
  const send = ledger.sends.get(id);
  if (send?.stage.name === 'approved') move(ledger, send, { name: 'waiting', problem });
}

/** The seal that the owner has approved as this send, if it is still untried. */
export function approvedSeal({ seals, sends }: ReadonlyLedger, id: string, digest: string): Seal | undefined {
  const send = sends.get(id);
  const seal = send?.stage.name === 'approved' && send.digest === digest ? seals.get(send.snapshotId) : undefined;
  return seal?.digest === digest && !seal.attempted ? seal : undefined;
}

/** Uses up the approval and sets the marker. Only a `true`, once it is on disk, permits an activation. */
export function markAttempt(ledger: Ledger, id: string, digest: string): boolean {
  const send = ledger.sends.get(id);
  const seal = approvedSeal(ledger, id, digest);
  if (!send || !seal) return false;
  move(ledger, send, { name: 'attempting' });
  ledger.seals.set(seal.snapshotId, { ...seal, attempted: true });
  return true;
}

/** A send that has no marker can only end as `not_sent`, and one that has ended stays as it is. */
export function endAttempt(ledger: Ledger, id: string, settlement: SendResult, now: number): void {
  const send = ledger.sends.get(id);
  if (!send) return;
  const mayEnd = send.stage.name === 'attempting' || (isUntried(send) && settlement.outcome === 'not_sent');
  if (mayEnd) settle(ledger, send, settlement, now);
}

/** A dispatch with no approval behind it. If an earlier one set the marker and its end was not stored, that is in doubt. */
export function refuseDispatch(ledger: Ledger, id: string, now: number): void {
  const isMarked = ledger.sends.get(id)?.stage.name === 'attempting';
  endAttempt(ledger, id, isMarked ? INTERRUPTED : { outcome: 'not_sent', reason: 'not_approved' }, now);
}

/** A marker found at the worker's start belongs to an attempt whose end nobody saw. */
export function recover(ledger: Ledger, now: number): void {
  for (const { id } of ledger.sends.values()) endAttempt(ledger, id, INTERRUPTED, now);
}

export function settleByOwner(ledger: Ledger, id: string, sent: boolean, now: number): boolean {
  const send = ledger.sends.get(id);
  if (send?.stage.name !== 'settled' || !isUnsettled(send)) return false;
  const verdict = sent ? ({ outcome: 'sent' } as const) : ({ outcome: 'not_sent', reason: 'owner_checked' } as const);
  settle(ledger, send, { ...verdict, byOwner: true }, now);
  return true;
}

/** The bridge has stored this settlement. A later one is still to be reported. */
export function markReported(ledger: Ledger, id: string, settlement: SendResult): void {
  const send = ledger.sends.get(id);
  if (send?.stage.name === 'settled' && send.stage.settlement === settlement) {
    move(ledger, send, { ...send.stage, reported: true });
  }
}

export function hasWaitingSend({ sends }: ReadonlyLedger, tab: string): boolean {
  return [...sends.values()].some((send) => send.tab === tab && isUntried(send));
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
