// Several sends with one decision. Each still gets its own approval, for the digest and the warnings that were ticked.
import { createContext, type VNode } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { summaryOf } from '../../../actions/digest.ts';
import type { OwnerView, SendCard } from '../../shared/view.ts';
import { useArmed } from '../common/armed.ts';
import { oneLine } from '../common/reveal.ts';
import { attempt } from '../common/toast.tsx';
import { counted } from '../common/words.ts';
import { request } from '../common/worker.ts';
import type { Likeness } from './likeness.ts';
import { obstacleTo } from './obstacles.tsx';
import { useOnScreen } from './on-screen.ts';
import type { Slot } from './slots.ts';

export interface Batch extends Likeness {
  /** Those that can be approved now. */
  cards: SendCard[];
  isTicked(card: SendCard): boolean;
  tick(cards: SendCard[], isOn: boolean): void;
  /** Both ends of the card have been on screen, and so has the text that it shares with another. */
  wasShown(card: SendCard): boolean;
  noteShown(card: SendCard, end: 'top' | 'bottom'): void;
}

export const BatchContext = createContext<Batch | undefined>(undefined);

/** A card that changes is another to tick. */
function versionOf({ id, digest, warnings }: SendCard): string {
  return JSON.stringify([id, digest, warnings]);
}

export function useBatch(view: OwnerView, likeness: Likeness): Batch {
  const [notes, setNotes] = useState<ReadonlySet<string>>(new Set());
  const has = (note: string, card: SendCard): boolean => notes.has(`${note} ${versionOf(card)}`);
  function set(note: string, cards: SendCard[], isOn: boolean): void {
    const given = new Set(cards.map((card) => `${note} ${versionOf(card)}`));
    setNotes((old) => (isOn ? old.union(given) : old.difference(given)));
  }
  const isWhollySeen = (card: SendCard): boolean => has('top', card) && has('bottom', card);
  return {
    ...likeness,
    cards: view.cards
      .filter((card) => card.kind === 'send')
      .filter((card) => !card.isEdited && !obstacleTo(view, card)),
    isTicked: (card) => has('tick', card),
    tick: (cards, isOn) => set('tick', cards, isOn),
    wasShown: (card) => isWhollySeen(card) && isWhollySeen(likeness.models.get(card.id) ?? card),
    noteShown: (card, end) => has(end, card) || set(end, [card], true),
  };
}

/** Marks one end of a card. */
export function CardEnd({ card, end }: { card: SendCard; end: 'top' | 'bottom' }): VNode {
  const mark = useRef<HTMLSpanElement>(null);
  const batch = useContext(BatchContext);
  const isOnScreen = useOnScreen(mark);
  useEffect(() => {
    if (isOnScreen) batch?.noteShown(card, end);
  });
  return <span ref={mark} class="unseen" />;
}

export function Tick({ card, revision }: { card: SendCard; revision: number }): VNode | null {
  const batch = useContext(BatchContext);
  const isArmed = useArmed(revision);
  if (!batch || batch.cards.length < 2 || !batch.cards.some(({ id }) => id === card.id)) return null;
  return (
    <input
      type="checkbox"
      aria-label={`Select the send to ${oneLine(summaryOf(card.payload))}`}
      disabled={!isArmed}
      checked={batch.isTicked(card)}
      onChange={(event) => batch.tick([card], event.currentTarget.checked)}
    />
  );
}

export function BatchBar({ batch, slots }: { batch: Batch; slots: Slot[] }): VNode {
  const { cards } = batch;
  const layout = slots.map(({ key, revision }) => `${key} ${revision}`).join();
  const moves = useRef({ layout, count: slots.some(({ revision }) => revision > 0) ? 1 : 0 }).current;
  if (moves.layout !== layout) Object.assign(moves, { layout, count: moves.count + 1 });
  const isArmed = useArmed(moves.count);
  const ticked = cards.filter(batch.isTicked);
  const unshown = cards.filter((card) => !batch.isTicked(card) && !batch.wasShown(card));

  function approve(): void {
    batch.tick(ticked, false);
    document.querySelector('h1')?.focus({ preventScroll: true });
    attempt(Promise.all(ticked.map(({ id, digest }) => request('answerSend', { id, digest, approve: true }))));
  }

  return (
    <div class="batch panel row">
      <p class="grow" role="status">
        {ticked.length} of {counted(cards.length, 'send')} ticked.{' '}
        {unshown.length > 0 && <span class="muted">Scroll past the {unshown.length} that you have not seen.</span>}
      </p>
      <button type="button" disabled={!isArmed} onClick={() => batch.tick(cards.filter(batch.wasShown), true)}>
        Select all seen
      </button>
      <button type="button" class="primary" disabled={!isArmed || ticked.length === 0} onClick={approve}>
        Approve selected
      </button>
    </div>
  );
}
