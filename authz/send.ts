// How the ledger may change: waiting → approved → attempting → settled. Nothing here does I/O or reads a clock.
import type { Ledger, ReadonlyLedger, Seal, Send, Stage } from '../actions/ledger.ts';
import { LIMITS } from '../actions/limits.ts';
import type { NotSentReason, SendResult } from '../actions/reasons.ts';
import type { OpenSend } from '../actions/wire/sends.ts';

const LAPSED = 'You approved this, but the bridge did not answer in time, so nothing was sent.';
const BY_HAND: SendResult = { outcome: 'unknown', reason: 'by_hand' };
const INTERRUPTED: SendResult = { outcome: 'unknown', reason: 'interrupted' };

export interface Moment {
  now: number;
  isHeld(tab: string): boolean;
}

type Answer = { id: string; digest: string; approve: boolean; note?: string };

/** Whether the send is known not to have been activated, and still could be. */
export function isUntried({ stage }: Send): boolean {
  return stage.name === 'waiting' || stage.name === 'approved';
}

/** It is still under way, or ended as `unknown` and waits for the owner's word. */
export function isUnsettled({ stage }: Send): boolean {
  return stage.name !== 'settled' || stage.settlement.outcome === 'unknown';
}

/** The ID that a request keeps through the owner's edits. */
export function firstOf({ id, edits }: OpenSend): string {
  return edits ?? id;
}

/** Its watch still runs, and may yet see an acknowledgement. */
function isAwaitingAnswer({ stage }: Send): boolean {
  return (
    stage.name === 'settled' && stage.settlement.outcome === 'unknown' && stage.settlement.reason === 'request_open'
  );
}

function move(ledger: Ledger, send: Send, stage: Stage): void {
  ledger.sends.set(send.id, { ...send, stage });
}

function settle(ledger: Ledger, send: Send, settlement: SendResult, now: number): void {
  // A copy, since a report knows its settlement by identity.
  move(ledger, send, { name: 'settled', at: now, settlement: { ...settlement }, reported: false });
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
    const { worked, visited, unwatched } = ledger.seals.get(send.snapshotId) ?? {};
    // A tab that the owner had before them, and that went while nothing watched it, leaves no proof.
    if (isUntried(send) && (worked || (visited && unwatched && reason === 'tab_closed')))
      settle(ledger, send, BY_HAND, now);
    else if (reason) settle(ledger, send, { outcome: 'not_sent', reason }, now);
    else if (isOld && stage.name === 'approved') move(ledger, send, { name: 'waiting', problem: LAPSED });
    else if (isOld && stage.name === 'settled' && stage.reported && !isUnsettled(send)) ledger.sends.delete(send.id);
  }
  forgetSeals(ledger, moment);
}

/** The bridge can add a request, renew its warnings or give it up. It cannot change what a request is about. */
export function matchBridge(ledger: Ledger, open: OpenSend[], now: number): void {
  for (const offered of open) {
    const { id, snapshotId, sentBeforeAt, doubtedAt, audienceUnsettled } = offered;
    const warnings = { sentBeforeAt, doubtedAt, audienceUnsettled };
    const known = ledger.sends.get(id);
    const tab = ledger.seals.get(snapshotId)?.tab ?? offered.tab;
    if (!known) ledger.sends.set(id, { ...offered, tab, stage: { name: 'waiting' } });
    else if (Object.entries(warnings).some(([key, value]) => known[key as keyof Send] !== value)) {
      ledger.sends.set(id, { ...known, ...warnings });
    }
  }
  const isDropped = (send: Send): boolean => isUntried(send) && !open.some(({ id }) => id === send.id);
  for (const send of [...ledger.sends.values()].filter(isDropped)) {
    if (!open.some(({ edits }) => edits === firstOf(send))) continue;
    ledger.sends.delete(send.id);
    ledger.seals.delete(send.snapshotId);
  }
  abandon(ledger, isDropped, 'interrupted', now);
}

/** Records the owner's answer, unless the request has ended or is not the one that they saw. */
export function answerSend(ledger: Ledger, { id, digest, approve, note }: Answer, now: number): boolean {
  const send = ledger.sends.get(id);
  if (send?.stage.name !== 'waiting' || send.digest !== digest) return false;
  if (approve) move(ledger, send, { name: 'approved', at: now });
  else settle(ledger, send, { outcome: 'not_sent', reason: 'denied', byOwner: true, note }, now);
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

/** A send that has no marker can only end as `not_sent`, and one that has ended stays as it is, once its watch is over. */
export function endAttempt(ledger: Ledger, id: string, settlement: SendResult, now: number): void {
  const send = ledger.sends.get(id);
  if (!send) return;
  const mayEnd =
    send.stage.name === 'attempting' ||
    isAwaitingAnswer(send) ||
    (isUntried(send) && settlement.outcome === 'not_sent');
  if (mayEnd) settle(ledger, send, settlement, now);
}

/** A dispatch with no approval behind it. If an earlier one set the marker and its end was not stored, that is in doubt. */
export function refuseDispatch(ledger: Ledger, id: string, now: number): void {
  const send = ledger.sends.get(id);
  if (send?.stage.name === 'attempting') settle(ledger, send, INTERRUPTED, now);
  else abandon(ledger, (each) => each === send, 'not_approved', now);
}

/** Sets a flag on each matching seal that is still untried. */
export function flagSeals(
  ledger: Ledger,
  matches: (seal: Seal) => boolean,
  flag: 'visited' | 'unwatched' | 'worked' | 'edited',
): void {
  for (const seal of ledger.seals.values()) {
    if (!seal.attempted && !seal[flag] && matches(seal)) ledger.seals.set(seal.snapshotId, { ...seal, [flag]: true });
  }
}

/** The page has shown that a flag no longer holds. */
export function unflagSeal(ledger: Ledger, snapshotId: string, flag: 'unwatched' | 'edited'): void {
  const seal = ledger.seals.get(snapshotId);
  if (seal?.[flag]) ledger.seals.set(snapshotId, { ...seal, [flag]: undefined });
}

/** A marker found at the worker's start belongs to an attempt whose end nobody saw. */
export function recover(ledger: Ledger, { now }: Moment): void {
  for (const send of ledger.sends.values()) endAttempt(ledger, send.id, { ...seenOf(send), ...INTERRUPTED }, now);
  flagSeals(ledger, () => true, 'unwatched');
}

function seenOf({ stage }: Send): Pick<SendResult, 'request'> {
  return stage.name === 'settled' ? { request: stage.settlement.request } : {};
}

export function ownersVerdict(sent: boolean): SendResult {
  return sent
    ? { outcome: 'sent', evidence: 'owner', byOwner: true }
    : { outcome: 'not_sent', reason: 'owner_checked', byOwner: true };
}

export function settleByOwner(ledger: Ledger, id: string, sent: boolean, now: number): boolean {
  const send = ledger.sends.get(id);
  if (send?.stage.name !== 'settled' || !isUnsettled(send)) return false;
  settle(ledger, send, { ...seenOf(send), ...ownersVerdict(sent) }, now);
  return true;
}

/** The bridge has stored this settlement. A later one is still to be reported. */
export function markReported(ledger: Ledger, id: string, settlement: SendResult): void {
  const send = ledger.sends.get(id);
  if (send?.stage.name === 'settled' && send.stage.settlement === settlement && !send.stage.reported) {
    move(ledger, send, { ...send.stage, reported: true });
  }
}
