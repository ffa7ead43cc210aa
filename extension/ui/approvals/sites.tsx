import { Globe } from 'lucide-preact';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { SitesCard } from '../../shared/view.ts';
import { allowSites } from '../common/chrome.ts';
import { Host, Name } from '../common/text.tsx';
import { request } from '../common/worker.ts';
import { type AnswerButton, CardFrame } from './card-frame.tsx';

export function SitesRequest({ card: { sites } }: { card: SitesCard }): VNode {
  const list = useRef<HTMLUListElement>(null);
  const ticks = useRef(new Map<string, boolean>()).current;
  const [, redraw] = useState({});
  // A site that joins while the owner is at this card must not ride along with those that they have read.
  const isAttended = list.current?.closest('article')?.matches(':hover, :focus-within') ?? false;
  for (const { origin } of sites) if (!ticks.has(origin)) ticks.set(origin, !isAttended);

  const origins = sites.map(({ origin }) => origin).filter((origin) => ticks.get(origin));
  const isUnavailable = origins.length === 0;
  const allow = (hour: boolean) => (): Promise<void> => allowSites(origins, { hour });
  const decline = (): Promise<void> => request('declineSites', { origins: sites.map(({ origin }) => origin) });
  const answers: AnswerButton[] = [
    { label: 'Decline all', give: decline, told: 'Declined.' },
    { label: 'Read for 1 hour', isUnavailable, give: allow(true), told: 'Agents can read there for an hour.' },
    { label: 'Allow selected', isPrimary: true, isUnavailable, give: allow(false), told: 'Allowed, in Ask mode.' },
  ];

  function tick(origin: string, isOn: boolean): void {
    ticks.set(origin, isOn);
    redraw({});
  }

  return (
    <CardFrame icon={Globe} where="as whoever is signed in on each" answers={answers}>
      <ul ref={list} class="choices">
        {sites.map(({ origin, agents }) => (
          <li key={origin} class="row">
            <label class="row grow">
              <input
                type="checkbox"
                checked={ticks.get(origin)}
                onChange={(event) => tick(origin, event.currentTarget.checked)}
              />
              <Host origin={origin} />
            </label>
            {origin.includes('xn--') && <span class="tag warn">unusual letters</span>}
            <span class="hint clip">
              <Name text={agents.join(', ')} />
            </span>
          </li>
        ))}
      </ul>
      <p class="hint">Every agent can read an allowed site. Changes there wait for your answer.</p>
    </CardFrame>
  );
}
