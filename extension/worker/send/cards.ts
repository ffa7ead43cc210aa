// The sends that wait for the owner, to approve or to settle. Each card is made from the extension's own copy of the seal.
import type { ReadonlyLedger, Seal, Send } from '../../../actions/ledger.ts';
import type { Orphan } from '../../../actions/wire/sends.ts';
import { firstOf } from '../../../authz/send.ts';
import type { Card, SendCard, UnsettledCard } from '../../shared/view.ts';

function timeOf(at: number): string {
  return new Date(at).toLocaleString('en', { dateStyle: 'medium', timeStyle: 'short' });
}

function warningsFor({ sentBeforeAt, doubtedAt, audienceUnsettled }: Send, { changedElsewhere }: Seal): string[] {
  const warnings = [
    sentBeforeAt !== undefined &&
      `The same thing was already sent on ${timeOf(sentBeforeAt)}. Approving sends it again.`,
    doubtedAt !== undefined &&
      `On ${timeOf(doubtedAt)} you said of an earlier try that it was not sent. That one may have arrived all the same, and approving would then send it twice.`,
    audienceUnsettled && 'Another send to the same recipients is not settled yet.',
    changedElsewhere &&
      'An agent has changed something on this site in another tab since this page loaded. The site may act on more than is shown here, such as a basket that has grown.',
  ];
  return warnings.filter((warning) => typeof warning === 'string');
}

function cardOf({ seals }: ReadonlyLedger, send: Send): (SendCard | UnsettledCard)[] {
  const { id, agent, tab, digest, requestedAt: at, stage } = send;
  const seal = seals.get(send.snapshotId);
  if (!seal) return [];
  const card = {
    id,
    firstId: firstOf(send),
    agent,
    tab,
    at,
    payload: seal.payload,
    notes: seal.notes,
    control: seal.target,
  };
  if (stage.name === 'waiting') {
    const warnings = [...(stage.problem ? [stage.problem] : []), ...warningsFor(send, seal)];
    return [{ ...card, kind: 'send', digest, warnings, isEdited: Boolean(seal.edited), original: seal.original }];
  }
  if (stage.name !== 'settled' || stage.settlement.outcome !== 'unknown') return [];
  const { reason, appeared, request } = stage.settlement;
  return [{ ...card, kind: 'unsettled', reason, appeared, request }];
}

export function sendCards(ledger: ReadonlyLedger, orphans: Orphan[]): Card[] {
  // A browser that was paired anew still has its own record, and makes the fuller card from that.
  const others = orphans.filter(({ id }) => !ledger.sends.has(id));
  return [
    ...[...ledger.sends.values()].flatMap((send) => cardOf(ledger, send)),
    ...others.map(({ requestedAt: at, ...orphan }) => ({ ...orphan, at, kind: 'orphan' as const })),
  ];
}
