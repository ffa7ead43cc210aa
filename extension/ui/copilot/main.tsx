import { tabOfPanel } from '../../shared/ui-protocol.ts';
import { request } from '../common/worker.ts';
import './copilot.css';
import { LoaderCircle, SquarePen } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { copilotName } from '../../../actions/wire/copilot.ts';
import { originOf } from '../../../authz/origins.ts';
import type { OwnerView } from '../../shared/view.ts';
import { mount } from '../common/screen.tsx';
import { Store, useStore } from '../common/store.ts';
import { Name, Notice, Sentence } from '../common/text.tsx';
import { attempt } from '../common/toast.tsx';
import { hostOf } from '../common/words.ts';
import { Composer } from './composer.tsx';
import { type Conversation, watchConversation } from './conversation.ts';
import { EntryView } from './entries.tsx';
import { Standing } from './standing.tsx';

const NEAR_END_PX = 48;

const chromeId = tabOfPanel(location.href);
const conversations = new Store<Conversation>();
const tabs = new Store<chrome.tabs.Tab>();

function NoAgent(): VNode {
  return (
    <div class="intro stack">
      <h2>Choose an agent first</h2>
      <p class="muted">
        Postern holds no model key. It runs an agent of yours that speaks the Agent Client Protocol. For example:
      </p>
      <pre>
        <span>postern copilot use --</span> <span>gemini --acp --skip-trust</span>
      </pre>
      <button type="button" onClick={() => attempt(request('copilotRefresh', { chromeId }))}>
        Check again
      </button>
    </div>
  );
}

function Welcome({ program }: { program: string }): VNode {
  return (
    <div class="intro stack">
      <h2>What shall we do here?</h2>
      <p class="muted">
        Your message goes to <Name text={program} />, with this tab and no other. The site's mode applies, and a send
        waits for your approval.
      </p>
    </div>
  );
}

function Transcript({ conversation }: { conversation: Conversation }): VNode {
  const { entries, running, program, away, revision } = conversation;
  const scroller = useRef<HTMLDivElement>(null);
  const before = scroller.current;
  const follows = !before || before.scrollHeight - before.scrollTop - before.clientHeight < NEAR_END_PX;
  useLayoutEffect(() => {
    if (follows || entries.at(-1)?.entry.kind === 'owner') scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  });

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
    <div ref={scroller} class="transcript" role="log" aria-label="Conversation" aria-busy={running} tabIndex={0}>
      {entries.map(({ position, entry }) => (
        <EntryView
          key={position}
          entry={entry}
          revision={revision}
          onAnswer={(option) => attempt(request('copilotAnswer', { chromeId, position, option }))}
        />
      ))}
      {running && (
        <p class="row hint">
          <LoaderCircle class="spin" />
          Working…
        </p>
      )}
      {away === undefined && program === undefined && <NoAgent />}
      {away === undefined && program !== undefined && entries.length === 0 && <Welcome program={program} />}
    </div>
  );
}

function Panel({ view }: { view: OwnerView }): VNode | null {
  const conversation = useStore(conversations);
  const tab = useStore(tabs);
  if (!conversation || !tab) return null;
  const { id, away, program, running, entries } = conversation;
  const origin = originOf(tab.url ?? '');
  return (
    <>
      <header class="row">
        <div class="grow">
          <h1 class="clip">
            <Name text={tab.title || 'This tab'} />
          </h1>
          <p class="hint host">{hostOf(origin)}</p>
        </div>
        <button
          type="button"
          class="icon"
          aria-label="New conversation"
          title="New conversation"
          disabled={entries.length === 0 && away === undefined}
          onClick={() => attempt(request('copilotRestart', { chromeId }))}
        >
          <SquarePen />
        </button>
      </header>
      <main>
        <Transcript conversation={conversation} />
        <div class="foot stack">
          {away === undefined ? (
            <Standing view={view} chromeId={chromeId} origin={origin} agent={id && copilotName(id)} />
          ) : (
            <Notice tone="warn">
              <Sentence text={away} />
            </Notice>
          )}
          <Composer chromeId={chromeId} isUsable={away === undefined && program !== undefined} isRunning={running} />
        </div>
      </main>
    </>
  );
}

watchConversation((conversation) => conversations.set(conversation));
chrome.tabs.onUpdated.addListener((id, _change, tab) => id === chromeId && tabs.set(tab));
attempt(chrome.tabs.get(chromeId).then((tab) => tabs.set(tab)));
mount(Panel);
