import './approvals.css';
import { Settings, ShieldCheck } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { OwnerView, SendCard } from '../../shared/view.ts';
import { showPage } from '../common/chrome.ts';
import { Masthead, mount } from '../common/screen.tsx';
import { Notice } from '../common/text.tsx';
import { attempt } from '../common/toast.tsx';
import { counted } from '../common/words.ts';
import { BatchBar, BatchContext, useBatch } from './batch.tsx';
import { type CardSlot, CardSlotContext } from './card-frame.tsx';
import { type Likeness, likenessOf } from './likeness.ts';
import { BannerNotice, CopilotNotice } from './notices.tsx';
import { obstacleTo } from './obstacles.tsx';
import { Outbox } from './outbox.tsx';
import { Outcome } from './outcomes.tsx';
import { ActionRequest, FileRequest, HandoffRequest } from './requests.tsx';
import { OrphanedSend, SendRequest, UnsettledSend } from './sends.tsx';
import { SitesRequest } from './sites.tsx';
import { endOfRequests, type Slot } from './slots.ts';
import { useOutcomes } from './use-outcomes.ts';
import { useSlots } from './use-slots.ts';

function RequestCard({ cardSlot }: { cardSlot: CardSlot }): VNode {
  const { card } = cardSlot.slot;
  switch (card.kind) {
    case 'send':
      return <SendRequest card={card} slot={cardSlot} />;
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
    case 'banner':
      return <BannerNotice card={card} />;
    case 'copilot':
      return <CopilotNotice card={card} />;
  }
}

function obstacleIn({ switches, link, cards }: OwnerView): string | undefined {
  if (!switches.enabled) return 'Postern is switched off. Nothing runs until you turn it on in the popup.';
  const isAway = link.state !== 'connected' && cards.some(({ kind }) => kind === 'send');
  return isAway ? 'The bridge is away. Nothing can be sent until it is back.' : undefined;
}

/** The copilot's panel links to its own cards. */
function showLinkedCard(): void {
  document.getElementById(location.hash.slice(1))?.focus();
}

/** The view comes anew with each change, and texts are compared only when the sends have changed. */
function useLikeness(sends: SendCard[]): Likeness {
  const key = JSON.stringify(sends.map(({ id, isEdited, warnings }) => [id, isEdited, warnings]));
  const last = useRef<{ key: string; likeness: Likeness }>(undefined);
  if (last.current?.key !== key) last.current = { key, likeness: likenessOf(sends) };
  return last.current.likeness;
}

function Approvals({ view }: { view: OwnerView }): VNode {
  const obstacle = obstacleIn(view);
  const sends = view.cards.filter((card) => card.kind === 'send');
  const likeness = useLikeness(sends);
  const batch = useBatch(view, likeness);
  const { outcomes, dismiss } = useOutcomes(view);
  const cards = view.cards.map((card) => ({ ...card, likeId: likeness.models.get(card.id)?.id }));
  const blocked = sends.flatMap((card) => obstacleTo(view, card)?.cause ?? []);
  const { slots, release } = useSlots([...cards, ...outcomes], [obstacle, ...blocked].join());
  const requests = slots.slice(0, endOfRequests(slots));
  const waiting = view.cards.length;
  useEffect(() => {
    document.title = `${waiting ? `(${waiting}) ` : ''}Requests · Postern`;
  }, [waiting]);
  useEffect(() => {
    showLinkedCard();
    addEventListener('hashchange', showLinkedCard);
  }, []);

  function draw({ card, ...slot }: Slot): VNode {
    const { key } = slot;
    if (card.kind === 'outcome') return <Outcome key={key} card={card} view={view} dismiss={() => dismiss(key)} />;
    const cardSlot = { slot: { ...slot, card }, view, release: () => release(key) };
    return (
      <CardSlotContext.Provider key={key} value={cardSlot}>
        <RequestCard cardSlot={cardSlot} />
      </CardSlotContext.Provider>
    );
  }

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
        <BatchContext.Provider value={batch}>{requests.map(draw)}</BatchContext.Provider>
        {batch.cards.length > 1 && <BatchBar batch={batch} slots={requests} />}
        {slots.slice(requests.length).map(draw)}
        {slots.length === 0 && (
          <div class="empty">
            <span class="emblem">
              <ShieldCheck />
            </span>
            <h2>Nothing is waiting for you</h2>
            <p class="muted">When an agent needs your answer, it shows up here.</p>
          </div>
        )}
        <Outbox revision={view.outboxRevision} />
      </main>
    </>
  );
}

mount(Approvals);
