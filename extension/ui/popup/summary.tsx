import type { VNode } from 'preact';
import type { OwnerView } from '../../shared/view.ts';
import { showPage } from '../common/chrome.ts';
import { headlineOf } from '../common/headline.ts';
import { Sentence } from '../common/text.tsx';
import { attempt } from '../common/toast.tsx';
import { counted } from '../common/words.ts';

function standingOf({ link, switches, agents, tabs }: OwnerView): [title: string, detail: string] {
  if (link.state !== 'connected') return ['The bridge is away', 'It starts with your assistant, or `postern serve`.'];
  if (!switches.enabled) return ['Postern is off', 'Your sites and tabs are kept.'];
  const detail = `${counted(agents.length, 'agent')}, ${counted(tabs.length, 'tab')}`;
  return ['Nothing is waiting for you', agents.length > 0 ? detail : 'No assistant is running.'];
}

/** Always there and always the same height, so that a new request moves no switch under the pointer. */
export function Summary({ view }: { view: OwnerView }): VNode {
  const [oldest] = view.cards;
  const unsent = view.outcomes.filter(({ isUnseen }) => isUnseen);
  if (!oldest && unsent.length === 0) {
    const [title, detail] = standingOf(view);
    return (
      <section class="summary calm row" aria-labelledby="summary">
        <div class="grow">
          <h2 id="summary">{title}</h2>
          <p class="hint clip">
            <Sentence text={detail} />
          </p>
        </div>
      </section>
    );
  }
  const { who, what } = oldest ? headlineOf(oldest) : { who: '', what: 'See why, and what to do.' };
  const title = oldest
    ? `${counted(view.cards.length, 'request')} waiting`
    : `${counted(unsent.length, 'send')} did not go`;
  return (
    <section class="summary warn row" aria-labelledby="summary">
      <div class="grow">
        <h2 id="summary">{title}</h2>
        <p class="clip">
          <bdi>{who}</bdi> {what}
        </p>
      </div>
      <button type="button" onClick={() => attempt(showPage('approvals.html'))}>
        Review
      </button>
    </section>
  );
}
