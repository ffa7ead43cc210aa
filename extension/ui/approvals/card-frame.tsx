import { ExternalLink, type LucideIcon } from 'lucide-preact';
import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useContext, useId, useState } from 'preact/hooks';
import { LIMITS } from '../../../actions/limits.ts';
import type { Card, OwnerView, PageNode } from '../../shared/view.ts';
import { useArmed } from '../common/armed.ts';
import { headlineOf } from '../common/headline.ts';
import { oneLine } from '../common/reveal.ts';
import { attempt } from '../common/toast.tsx';
import { clockTime } from '../common/words.ts';
import { request } from '../common/worker.ts';
import type { Slot } from './slots.ts';

export interface CardSlot {
  slot: Omit<Slot, 'card'> & { card: Card & { likeId?: string } };
  view: OwnerView;
  release(): void;
}

export const CardSlotContext = createContext<CardSlot | undefined>(undefined);

export interface AnswerButton {
  label: string;
  isPrimary?: boolean;
  isUnavailable?: boolean;
  /** The card then offers a field for a note, which this answer gets. */
  takesNote?: boolean;
  give(note?: string): Promise<unknown>;
  /** What to tell the owner afterwards, where the card does not. */
  told?: string;
}

function Answers({ answers, cardSlot: { slot, release } }: { answers: AnswerButton[]; cardSlot: CardSlot }): VNode {
  const isArmed = useArmed(slot.revision);
  const [isBusy, setBusy] = useState(false);
  const [note, setNote] = useState('');

  async function choose({ give, told, takesNote }: AnswerButton): Promise<void> {
    setBusy(true);
    release();
    // Focus must not pass to another card's button, where a repeated key would answer it.
    document.querySelector('h1')?.focus({ preventScroll: true });
    await attempt(give((takesNote && note.trim()) || undefined), told);
    setBusy(false);
  }

  return (
    <div class="choice row">
      {answers.some(({ takesNote }) => takesNote) && (
        <input
          type="text"
          aria-label="Note to the assistant"
          placeholder="Note, if you deny"
          maxLength={LIMITS.phraseChars}
          value={note}
          onInput={(event) => setNote(event.currentTarget.value)}
        />
      )}
      {answers.map((answer) => (
        <button
          key={answer.label}
          type="button"
          class={answer.isPrimary ? 'primary' : undefined}
          disabled={!isArmed || isBusy || answer.isUnavailable}
          onClick={() => choose(answer)}
        >
          {answer.label}
        </button>
      ))}
    </div>
  );
}

/** It keeps its place once the tab has gone, so that the card keeps its size. */
export function ShowTab({
  view,
  tab: id,
  control,
}: {
  view: OwnerView;
  tab?: string;
  control?: PageNode;
}): VNode | null {
  const tab = view.tabs.find((each) => each.id === id);
  if (id === undefined) return null;
  const reveal = (): Promise<boolean> => attempt(request('revealTab', { tab: id, control }));
  return (
    <button type="button" class="quiet" title={tab && oneLine(tab.title)} disabled={!tab} onClick={reveal}>
      <ExternalLink />
      Show tab
    </button>
  );
}

interface CardFrameProps {
  icon: LucideIcon;
  where?: ComponentChildren;
  answers: AnswerButton[];
  /** Goes first in the row of answers. */
  tick?: ComponentChildren;
  children: ComponentChildren;
}

/** What every request has: who wants what and where, then its details, then the answers. */
export function CardFrame({ icon: Icon, where, answers, tick, children }: CardFrameProps): VNode | null {
  const id = useId();
  const cardSlot = useContext(CardSlotContext);
  if (!cardSlot) return null;
  const { slot, view, release } = cardSlot;
  const { card } = slot;
  const { who, what } = headlineOf(card);
  const looks = [card.kind, slot.isGone && 'gone', card.likeId && 'like'].filter(Boolean).join(' ');
  return (
    <article id={slot.key} class={`card panel ${looks}`} tabIndex={-1} aria-labelledby={id}>
      <div class="request">
        <div class={card.likeId ? 'unseen' : 'heading'}>
          <span class="emblem">
            <Icon />
          </span>
          <div class="grow">
            <h2 id={id}>
              <bdi class="who">{who}</bdi> {what}
            </h2>
            <p class="where muted">{where}</p>
          </div>
          <time class="hint">{clockTime(card.at)}</time>
        </div>
        <div class="details stack">{children}</div>
        <div class="answers row">
          {tick}
          <ShowTab
            view={view}
            tab={'tab' in card ? card.tab : undefined}
            control={'control' in card ? card.control : undefined}
          />
          <Answers answers={answers} cardSlot={cardSlot} />
        </div>
      </div>
      {slot.isGone && (
        <div class="ended muted">
          <p>This request is no longer waiting.</p>
          <button type="button" onClick={release}>
            Dismiss
          </button>
        </div>
      )}
    </article>
  );
}
