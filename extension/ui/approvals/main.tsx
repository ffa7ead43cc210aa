import './approvals.css';
import { Settings, ShieldCheck } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Card, OwnerView } from '../../shared/view.ts';
import { showPage } from '../common/chrome.ts';
import { Masthead, mount } from '../common/screen.tsx';
import { Notice } from '../common/text.tsx';
import { attempt } from '../common/toast.tsx';
import { counted } from '../common/words.ts';
import { CardSlotContext } from './card-frame.tsx';
import { ActionRequest, FileRequest, HandoffRequest } from './requests.tsx';
import { OrphanedSend, SendRequest, UnsettledSend } from './sends.tsx';
import { SitesRequest } from './sites.tsx';
import { useSlots } from './use-slots.ts';

function RequestCard({ card }: { card: Card }): VNode {
  switch (card.kind) {
    case 'send':
      return <SendRequest card={card} />;
    case 'unsettled':
      return <UnsettledSend card={card} />;
    case 'orphan':
      return <OrphanedSend card={card} />;
    case 'action':
      return <ActionRequest card={card} />;
    case 'file':
      return <FileRequest card={card} />;
    case 'handoff':
      return <HandoffRequest card={card} />;
    case 'sites':
      return <SitesRequest card={card} />;
  }
}

function obstacleIn({ switches, link, cards }: OwnerView): string | undefined {
  if (!switches.enabled) return 'Postern is switched off. Nothing runs until you turn it on in the popup.';
  if (!cards.some(({ kind }) => kind === 'send')) return undefined;
  if (link.state !== 'connected') return 'The bridge is away. Nothing can be sent until it is back.';
  return switches.sending && switches.pageControl ? undefined : 'Sending is switched off in the popup.';
}

function Approvals({ view }: { view: OwnerView }): VNode {
  const obstacle = obstacleIn(view);
  const { slots, release } = useSlots(view.cards, obstacle);
  const waiting = view.cards.length;
  useEffect(() => {
    document.title = `${waiting ? `(${waiting}) ` : ''}Requests · Postern`;
  }, [waiting]);

  return (
    <>
      <Masthead title="Requests" link={view.link}>
        <button type="button" class="quiet" onClick={() => attempt(showPage('options.html'))}>
          <Settings />
          Settings
        </button>
      </Masthead>
      <main class="stack">
        <p class="unseen" role="status">
          {counted(waiting, 'request')} waiting
        </p>
        {obstacle && <Notice tone="warn">{obstacle}</Notice>}
        {slots.map((slot) => {
          const { key, card } = slot;
          const tab = view.tabs.find(({ id }) => 'tab' in card && id === card.tab);
          return (
            <CardSlotContext.Provider key={key} value={{ slot, tab, release: () => release(key) }}>
              <RequestCard card={card} />
            </CardSlotContext.Provider>
          );
        })}
        {slots.length === 0 && (
          <div class="empty">
            <span class="emblem">
              <ShieldCheck />
            </span>
            <h2>Nothing is waiting for you</h2>
            <p class="muted">When an agent needs your answer, it shows up here.</p>
          </div>
        )}
      </main>
    </>
  );
}

mount(Approvals);
