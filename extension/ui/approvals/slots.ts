import type { OutboxEntry } from '../../../actions/outbox.ts';
import type { Card } from '../../shared/view.ts';

/** A send that is on its way, or has ended. It takes the place of its request. */
export interface OutcomeCard extends OutboxEntry {
  kind: 'outcome';
}

/** `likeId` names the card that has the text which this one shares. */
export type Shown = (Card & { likeId?: string }) | OutcomeCard;

/** A card's place on the page. */
export interface Slot {
  key: string;
  card: Shown;
  /** Goes up whenever the card may have moved or changed. Those present at load have 0. */
  revision: number;
  /** The request has ended, and its place is held so that nothing slides into it. */
  isGone: boolean;
}

/** A send keeps its key from its request, through any edit, to its outcome. */
export function keyOf(card: Shown): string {
  return 'firstId' in card ? card.firstId : card.id;
}

/** Equal while the card takes the same room. "Sending" turns into "Sent" in place. */
function shapeOf(card: Shown): string {
  return card.kind === 'outcome' ? `${card.result?.outcome === 'not_sent'}` : JSON.stringify(card);
}

export function firstSlots(cards: Shown[]): Slot[] {
  return cards.map((card) => ({ key: keyOf(card), card, revision: 0, isGone: false }));
}

export function disarmed(slots: Slot[]): Slot[] {
  return slots.map((slot) => ({ ...slot, revision: slot.revision + 1 }));
}

/** Where the outcomes that follow the last request begin. */
export function endOfRequests(slots: Slot[]): number {
  return slots.findLastIndex(({ card }) => card.kind !== 'outcome') + 1;
}

/** New requests go after the others, whatever their age. `holds` says whether an ended one keeps its place. */
export function arrange(slots: Slot[], cards: Shown[], holds: (slot: Slot) => boolean): Slot[] {
  const unplaced = new Map(cards.map((card) => [keyOf(card), card]));
  const kept: Slot[] = [];
  let isBelowChange = false;
  for (const slot of slots) {
    const card = unplaced.get(slot.key);
    unplaced.delete(slot.key);
    if (!card && !holds(slot)) continue;
    const isChanged = card !== undefined && (slot.isGone || shapeOf(card) !== shapeOf(slot.card));
    isBelowChange ||= isChanged;
    kept.push({
      ...slot,
      card: card && (isChanged || card.kind === 'outcome') ? card : slot.card,
      revision: slot.revision + Number(isBelowChange),
      isGone: !card,
    });
  }
  // A page that gets shorter can scroll, which moves the cards above the gap as well.
  const placed = kept.length < slots.length ? disarmed(kept) : kept;
  return placed.toSpliced(endOfRequests(placed), 0, ...disarmed(firstSlots([...unplaced.values()])));
}
