import type { MarkupNotes, Payload } from '../../../actions/payload.ts';
import { ledger, type Send } from './ledger.ts';

interface Card {
  id: string;
  agent: string;
  tab: string;
  at: number;
  payload: Payload;
  notes?: MarkupNotes;
}

export interface SendCard extends Card {
  kind: 'send';
  digest: string;
  /** Whole sentences, such as that the same message went out lately. */
  warnings: string[];
}

export interface UnsettledCard extends Card {
  kind: 'unsettled';
  reason: string;
  /** The text that appeared in place of an acknowledgement. */
  appeared?: string;
}

function warningsFor({ sentBeforeAt, audienceUnsettled }: Send): string[] {
  const warnings: string[] = [];
  if (sentBeforeAt !== undefined) {
    const when = new Date(sentBeforeAt).toLocaleString('en', { dateStyle: 'medium', timeStyle: 'short' });
    warnings.push(`The same thing was already sent on ${when}. Approving sends it again.`);
  }
  if (audienceUnsettled) warnings.push('Another send to the same recipients is not settled yet.');
  return warnings;
}

function cardOf(send: Send): (SendCard | UnsettledCard)[] {
  const { id, agent, tab, digest, requestedAt: at, stage } = send;
  const seal = ledger().seals.get(send.snapshotId);
  if (!seal) return [];
  const card = { id, agent, tab, at, payload: seal.payload, notes: seal.notes };
  if (stage.name === 'waiting') {
    const warnings = [...(stage.problem ? [stage.problem] : []), ...warningsFor(send)];
    return [{ ...card, kind: 'send', digest, warnings }];
  }
  if (stage.name !== 'settled' || stage.settlement.outcome !== 'unknown') return [];
  const { reason = 'interrupted', appeared } = stage.settlement;
  return [{ ...card, kind: 'unsettled', reason, appeared }];
}

/** The sends that wait for the owner, to approve or to settle. */
export function sendCards(): (SendCard | UnsettledCard)[] {
  return [...ledger().sends.values()].flatMap(cardOf);
}
