import { ExternalLink, type LucideIcon } from 'lucide-preact';
import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useContext, useId, useState } from 'preact/hooks';
import type { TabView } from '../../shared/view.ts';
import { useArmed } from '../common/armed.ts';
import { headlineOf } from '../common/headline.ts';
import { oneLine } from '../common/reveal.ts';
import { attempt } from '../common/toast.tsx';
import { clockTime } from '../common/words.ts';
import { request } from '../common/worker.ts';
import type { Slot } from './slots.ts';

export interface CardSlot {
  slot: Slot;
  tab?: TabView;
  release(): void;
}

export const CardSlotContext = createContext<CardSlot | undefined>(undefined);

export interface AnswerButton {
  label: string;
  isPrimary?: boolean;
  isUnavailable?: boolean;
  give(): Promise<void>;
  /** What to tell the owner afterwards. */
  told: string;
}

function Answers({ answers, cardSlot: { slot, release } }: { answers: AnswerButton[]; cardSlot: CardSlot }): VNode {
  const isArmed = useArmed(slot.revision);
  const [isBusy, setBusy] = useState(false);

  async function choose({ give, told }: AnswerButton): Promise<void> {
    setBusy(true);
    release();
    // Focus must not pass to another card's button, where a repeated key would answer it.
    document.querySelector('h1')?.focus({ preventScroll: true });
    await attempt(give(), told);
    setBusy(false);
  }

  return (
    <>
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
    </>
  );
}

interface CardFrameProps {
  icon: LucideIcon;
  where?: ComponentChildren;
  answers: AnswerButton[];
  children: ComponentChildren;
}

/** What every request has: who wants what and where, then its details, then the answers. */
export function CardFrame({ icon: Icon, where, answers, children }: CardFrameProps): VNode | null {
  const id = useId();
  const cardSlot = useContext(CardSlotContext);
  if (!cardSlot) return null;
  const { slot, tab, release } = cardSlot;
  const { who, what } = headlineOf(slot.card);
  return (
    <article class={`card panel ${slot.card.kind} ${slot.isGone ? 'gone' : ''}`} aria-labelledby={id}>
      <div class="request">
        <div class="heading">
          <span class="emblem">
            <Icon />
          </span>
          <div class="grow">
            <h2 id={id}>
              <bdi class="who">{who}</bdi> {what}
            </h2>
            <p class="where muted">{where}</p>
          </div>
          <time class="hint">{clockTime(slot.card.at)}</time>
        </div>
        <div class="details stack">{children}</div>
        <div class="answers row">
          <div class="grow">
            {tab && (
              <button
                type="button"
                class="quiet"
                title={oneLine(tab.title)}
                onClick={() => attempt(request('revealTab', { tab: tab.id }))}
              >
                <ExternalLink />
                Show tab
              </button>
            )}
          </div>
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
