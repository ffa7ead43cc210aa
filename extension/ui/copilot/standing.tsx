import type { VNode } from 'preact';
import { isAllowable } from '../../../authz/origins.ts';
import type { OwnerView } from '../../shared/view.ts';
import { allowSites, showPage } from '../common/chrome.ts';
import { Host, Name, Notice } from '../common/text.tsx';
import { attempt } from '../common/toast.tsx';

interface StandingProps {
  view: OwnerView;
  chromeId: number;
  origin: string;
  /** The name under which this conversation's agent acts. */
  agent?: string;
}

/** The one thing, if any, that stands between the copilot and its tab. */
export function Standing({ view, chromeId, origin, agent }: StandingProps): VNode | null {
  if (!view.switches.enabled) return <Notice tone="warn">Postern is switched off. Turn it on in the popup.</Notice>;
  if (view.cards.some((card) => 'agent' in card && card.agent === agent)) {
    return (
      <div class="notice warn row">
        <span class="grow">The copilot is waiting for your answer.</span>
        <button type="button" onClick={() => attempt(showPage('approvals.html'))}>
          Review
        </button>
      </div>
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
