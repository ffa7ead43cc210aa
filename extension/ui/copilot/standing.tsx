import type { VNode } from 'preact';
import { isAllowable } from '../../../authz/origins.ts';
import { titleOf } from '../../shared/send-words.ts';
import type { Card, OwnerView } from '../../shared/view.ts';
import { allowSites, showPage } from '../common/chrome.ts';
import { headlineOf } from '../common/headline.ts';
import { Host, Name, Notice } from '../common/text.tsx';
import { attempt } from '../common/toast.tsx';

interface StandingProps {
  view: OwnerView;
  chromeId: number;
  origin: string;
  /** The name under which this conversation's agent acts. */
  agent?: string;
}

/** Only the approvals page can answer it. */
function OwnRequest({ card }: { card: Card }): VNode {
  const what = card.kind === 'send' ? `wants to ${titleOf(card.payload)}` : headlineOf(card).what;
  return (
    <div class="notice warn row">
      <span class="grow">
        The copilot is waiting for your answer. It <Name text={what} />
      </span>
      <button
        type="button"
        onClick={() => attempt(showPage('approvals.html', 'firstId' in card ? card.firstId : card.id))}
      >
        Review
      </button>
    </div>
  );
}

/** What, if anything, stands between the copilot and its tab. */
export function Standing({ view, chromeId, origin, agent }: StandingProps): VNode | null {
  if (!view.switches.enabled) return <Notice tone="warn">Postern is switched off. Turn it on in the popup.</Notice>;
  const own = view.cards.filter((card) =>
    card.kind === 'sites'
      ? card.sites.some(({ agents }) => agents.includes(agent ?? ''))
      : 'agent' in card && card.agent === agent,
  );
  if (own.length > 0) {
    return (
      <>
        {own.map((card) => (
          <OwnRequest key={card.id} card={card} />
        ))}
      </>
    );
  }
  if (!isAllowable(origin, view.link.url ? [view.link.url] : [])) {
    return <Notice tone="warn">The copilot can never see this page.</Notice>;
  }
  if (!view.sites.some((site) => site.origin === origin)) {
    return (
      <div class="notice warn row">
        <span class="grow">
          The copilot cannot see <Host origin={origin} /> yet.
        </span>
        <button type="button" onClick={() => attempt(allowSites([origin], { hour: false, chromeId }))}>
          Allow site
        </button>
      </div>
    );
  }
  const holder = view.tabs.find((tab) => tab.chromeId === chromeId)?.owner;
  if (!holder || holder === agent) return null;
  return (
    <Notice tone="warn">
      <Name text={holder} /> has this tab. Sending a message hands it to the copilot.
    </Notice>
  );
}
