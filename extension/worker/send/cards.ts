// The sends that wait for the owner, to approve or to settle. Each card is made from the extension's own copy of the seal.
import type { ReadonlyLedger, Send } from '../../../actions/ledger.ts';
import type { SendCard, UnsettledCard } from '../../shared/view.ts';

function warningsFor({ sentBeforeAt, audienceUnsettled }: Send): string[] {
  const warnings: string[] = [];
  if (sentBeforeAt !== undefined) {
    const when = new Date(sentBeforeAt).toLocaleString('en', { dateStyle: 'medium', timeStyle: 'short' });
    warnings.push(`The same thing was already sent on ${when}. Approving sends it again.`);
  }
  if (audienceUnsettled) warnings.push('Another send to the same recipients is not settled yet.');
  return warnings;
}

function cardOf({ seals }: ReadonlyLedger, send: Send): (SendCard | UnsettledCard)[] {
  const { id, agent, tab, digest, requestedAt: at, stage } = send;
  const seal = seals.get(send.snapshotId);
  if (!seal) return [];
  const card = { id, agent, tab, at, payload: seal.payload, notes: seal.notes };
  if (stage.name === 'waiting') {
    const warnings = [...(stage.problem ? [stage.problem] : []), ...warningsFor(send)];
    return [{ ...card, kind: 'send', digest, warnings }];
  }
  if (stage.name !== 'settled' || stage.settlement.outcome !== 'unknown') return [];
  const { reason, appeared } = stage.settlement;
  return [{ ...card, kind: 'unsettled', reason, appeared }];
}

export function sendCards(ledger: ReadonlyLedger): (SendCard | UnsettledCard)[] {
  return [...ledger.sends.values()].flatMap((send) => cardOf(ledger, send));
}
