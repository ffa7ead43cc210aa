import type { Card } from '../../shared/view.ts';

/** A card's place on the page. */
export interface Slot {
  key: string;
  card: Card;
  /** Goes up whenever the card may have moved or changed. Those present at load have 0. */
  revision: number;
  /** The request has ended, and its place is held so that nothing slides into it. */
  isGone: boolean;
}

function keyOf({ kind, id }: Card): string {
  return `${kind} ${id}`;
}

export function firstSlots(cards: Card[]): Slot[] {
  return cards.map((card) => ({ key: keyOf(card), card, revision: 0, isGone: false }));
}

export function disarmed(slots: Slot[]): Slot[] {
  return slots.map((slot) => ({ ...slot, revision: slot.revision + 1 }));
}

/** New cards go last, whatever their age. `holds` says whether an ended request keeps its place. */
export function arrange(slots: Slot[], cards: Card[], holds: (slot: Slot) => boolean): Slot[] {
  const unplaced = new Map(cards.map((card) => [keyOf(card), card]));
  const kept: Slot[] = [];
  let isBelowChange = false;
  for (const slot of slots) {
    const card = unplaced.get(slot.key);
    unplaced.delete(slot.key);
    if (!card && !holds(slot)) continue;
    const isChanged = card !== undefined && (slot.isGone || JSON.stringify(card) !== JSON.stringify(slot.card));
    isBelowChange ||= isChanged;
    kept.push({
      ...slot,
      card: isChanged ? card : slot.card,
      revision: slot.revision + Number(isBelowChange),
      isGone: !card,
    });
  }
  // A page that gets shorter can scroll, which moves the cards above the gap as well.
  const placed = kept.length < slots.length ? disarmed(kept) : kept;
  return [...placed, ...disarmed(firstSlots([...unplaced.values()]))];
}
