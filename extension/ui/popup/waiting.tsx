import type { VNode } from 'preact';
import type { Card } from '../../worker/owner/view.ts';
import { showPage } from '../common/chrome.ts';
import { headlineOf } from '../common/headline.ts';
import { attempt } from '../common/toast.tsx';
import { counted } from '../common/words.ts';

const MOST_LISTED = 3;

export function Waiting({ cards }: { cards: Card[] }): VNode {
  return (
    <section class="waiting warn row" aria-labelledby="waiting">
      <div class="grow">
        <h2 id="waiting">{counted(cards.length, 'request')} waiting</h2>
        <ul>
          {cards.slice(0, MOST_LISTED).map((card) => {
            const { who, what } = headlineOf(card);
            return (
              <li key={card.id} class="clip">
                <bdi>{who}</bdi> {what}
              </li>
            );
          })}
        </ul>
      </div>
      <button type="button" onClick={() => attempt(showPage('approvals.html'))}>
        Review
      </button>
    </section>
  );
}
