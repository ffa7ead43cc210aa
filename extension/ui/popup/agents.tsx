import {
  AppWindow,
  ArrowRightLeft,
  Bot,
  Check,
  CircleAlert,
  CircleQuestionMark,
  Clock,
  LoaderCircle,
  X,
} from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { capitalised } from '../../shared/control-phrase.ts';
import { conjugated } from '../../shared/deed-words.ts';
import type { OwnerView, TabView } from '../../shared/view.ts';
import { headlineOf } from '../common/headline.ts';
import { oneLine } from '../common/reveal.ts';
import { Name } from '../common/text.tsx';
import { attempt } from '../common/toast.tsx';
import { counted, hostOf } from '../common/words.ts';
import { request } from '../common/worker.ts';

const LOOKS = {
  running: [LoaderCircle, 'spin'],
  waiting: [Clock, 'waiting'],
  unconfirmed: [CircleQuestionMark, 'waiting'],
  'not sent': [CircleAlert, 'failed'],
  failed: [CircleAlert, 'failed'],
  done: [Check, undefined],
  idle: [AppWindow, 'idle'],
} as const;

/** What an agent is doing now, or else how its latest work ended. */
function doingOf({ cards }: OwnerView, agent: string, held: TabView[]): string {
  const running = held.find(({ activity }) => activity === 'running');
  if (running) return capitalised(conjugated(running.doing ?? 'send what you approved', 'progressive'));
  const card = cards.find((each) => 'agent' in each && each.agent === agent);
  if (card) return `Waiting for you: ${headlineOf(card).what}`;
  return held.some(({ activity }) => activity === 'not sent') ? 'Idle. Its last send did not go' : 'Idle';
}

function TabRow({ tab, agents }: { tab: TabView; agents: string[] }): VNode {
  const [isHanding, setHanding] = useState(false);
  const { activity = 'idle' } = tab;
  const [Icon, look] = LOOKS[activity];
  const title = oneLine(tab.title || hostOf(tab.origin));
  const others = tab.shared ? agents.filter((agent) => agent !== tab.owner) : [];
  return (
    <li>
      <div class="row tab">
        <button type="button" class="reveal" onClick={() => attempt(request('revealTab', { tab: tab.id }))}>
          <Icon class={look} />
          <span class="grow">
            <bdi class="clip">{title}</bdi>
            <span class="hint">
              {[hostOf(tab.origin), tab.shared && 'shared', tab.activity].filter(Boolean).join(' · ')}
            </span>
          </span>
        </button>
        {others.length > 0 && (
          <button
            type="button"
            class="icon"
            title="Hand to another agent"
            aria-label={`Hand over ${title}`}
            aria-expanded={isHanding}
            onClick={() => setHanding(!isHanding)}
          >
            <ArrowRightLeft />
          </button>
        )}
        <button
          type="button"
          class="icon"
          title="Take back"
          aria-label={`Take back ${title}`}
          onClick={() => attempt(request('takeBackTab', { tab: tab.id }))}
        >
          <X />
        </button>
      </div>
      {isHanding && (
        <div class="handing">
          {others.map((agent) => (
            <button key={agent} type="button" onClick={() => attempt(request('handTab', { tab: tab.id, agent }))}>
              <span class="clip">
                Hand to <Name text={agent} />
              </span>
            </button>
          ))}
        </div>
      )}
    </li>
  );
}

export function Agents({ view }: { view: OwnerView }): VNode {
  const { agents, tabs } = view;
  const owners = tabs.some((tab) => tab.owner === null) ? [null, ...agents] : agents;
  return (
    <section class="panel stack" aria-label="Agents">
      {owners.map((owner) => {
        const held = tabs.filter((tab) => tab.owner === owner);
        return (
          <div key={owner}>
            <div class="row">
              <Bot class="muted" />
              <h2 class="grow clip">{owner === null ? 'For the first agent to use it' : <Name text={owner} />}</h2>
              <span class="hint">{held.length > 0 ? counted(held.length, 'tab') : 'No tabs'}</span>
            </div>
            {owner !== null && (
              <p class="doing hint clip">
                <Name text={doingOf(view, owner, held)} />
              </p>
            )}
            <ul>
              {held.map((tab) => (
                <TabRow key={tab.id} tab={tab} agents={agents} />
              ))}
            </ul>
          </div>
        );
      })}
    </section>
  );
}
