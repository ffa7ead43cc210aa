import { CircleAlert, CircleCheck, LoaderCircle } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { conjugated } from '../../shared/deed-words.ts';
import { titleOf } from '../../shared/send-words.ts';
import type { OwnerView } from '../../shared/view.ts';
import { Name } from '../common/text.tsx';
import { attempt } from '../common/toast.tsx';
import { request } from '../common/worker.ts';
import { ShowTab } from './card-frame.tsx';
import { useOnScreen } from './on-screen.ts';
import { outcomeWords } from './outcome-words.ts';
import type { OutcomeCard } from './slots.ts';

/** A page that is closed straight after the approval has not shown how it ended. */
const SEEN_AFTER_MS = 1500;

function markSeen(id: string): Promise<boolean> {
  return attempt(request('markSeen', { id }));
}

interface OutcomeProps {
  card: OutcomeCard;
  view: OwnerView;
  dismiss(): void;
}

export function Outcome({ card, view, dismiss }: OutcomeProps): VNode {
  const { id, agent, payload, result, isUnseen } = card;
  const box = useRef<HTMLDivElement>(null);
  const isOnScreen = useOnScreen(box);
  useEffect(() => {
    const timer = isUnseen && isOnScreen ? setTimeout(markSeen, SEEN_AFTER_MS, id) : undefined;
    return () => clearTimeout(timer);
  }, [id, isUnseen, isOnScreen]);

  const { label, tone = '', why, next } = outcomeWords(card);
  const isLost = result?.outcome === 'not_sent';
  const Icon = result ? (isLost ? CircleAlert : CircleCheck) : LoaderCircle;
  const deed = result?.outcome === 'sent' ? conjugated(titleOf(payload), 'past') : `asked to ${titleOf(payload)}`;
  return (
    <div ref={box} id={id} class={`outcome panel ${isLost ? 'lost' : ''}`}>
      <span class={`emblem ${tone}`}>
        <Icon class={result ? undefined : 'spin'} />
      </span>
      <div class="grow" role="status">
        <p>
          <strong>{label}.</strong> <Name text={why} />
        </p>
        <p class="muted">
          <Name text={agent} /> <Name text={deed} />
        </p>
        {next && <p>{next}</p>}
      </div>
      <div class="row">
        {isLost && <ShowTab view={view} tab={card.tab} />}
        <button type="button" class="quiet" disabled={!result} onClick={() => markSeen(id).then(dismiss)}>
          Dismiss
        </button>
      </div>
    </div>
  );
}
