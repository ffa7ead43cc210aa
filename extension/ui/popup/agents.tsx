import { AppWindow, ArrowRightLeft, Bot, Check, CircleAlert, LoaderCircle, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { OwnerView, TabView } from '../../shared/view.ts';
import { oneLine } from '../common/reveal.ts';
import { Name } from '../common/text.tsx';
import { attempt } from '../common/toast.tsx';
import { counted, hostOf } from '../common/words.ts';
import { request } from '../common/worker.ts';

const ACTIVITY_ICONS = { running: LoaderCircle, done: Check, failed: CircleAlert, idle: AppWindow };

function TabRow({ tab, agents }: { tab: TabView; agents: string[] }): VNode {
  const [isHanding, setHanding] = useState(false);
  const { activity = 'idle' } = tab;
  const Icon = ACTIVITY_ICONS[activity];
  const title = oneLine(tab.title || hostOf(tab.origin));
  const others = tab.shared ? agents.filter((agent) => agent !== tab.owner) : [];
  return (
    <li>
      <div class="row tab">
        <button type="button" class="reveal" onClick={() => attempt(request('revealTab', { tab: tab.id }))}>
          <Icon class={activity === 'running' ? 'spin' : activity} />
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

export function Agents({ view: { agents, tabs } }: { view: OwnerView }): VNode {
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
