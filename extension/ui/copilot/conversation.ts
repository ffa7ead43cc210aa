import { LIMITS } from '../../../actions/limits.ts';
import type { Placed } from '../../../actions/wire/copilot.ts';
import { PANEL_PORT, type PanelNews } from '../../shared/ui-protocol.ts';

const RECONNECT_MS = 100;

export interface Conversation {
  id?: string;
  entries: Placed[];
  running: boolean;
  /** The configured agent. */
  program?: string;
  /** Why the panel does not work just now. */
  away?: string;
  /** Goes up with each change. */
  revision: number;
}

function withNews(before: Conversation, news: PanelNews): Conversation {
  const revision = before.revision + 1;
  if ('away' in news) return { ...before, away: news.away, running: false, revision };
  const { conversation: id, entries, running, opening } = news.update;
  if (opening) return { id, entries, running, program: opening.program, revision };
  if (before.away !== undefined || before.id !== id) return before;
  const merged = new Map([...before.entries, ...entries].map((placed) => [placed.position, placed]));
  return { ...before, running, revision, entries: [...merged.values()].slice(-LIMITS.copilotEntries) };
}

/** Gives this tab's conversation after each change, across restarts of the worker. */
export function watchConversation(show: (conversation: Conversation) => void): void {
  let conversation: Conversation = { entries: [], running: false, revision: 0 };
  function take(news: PanelNews): void {
    conversation = withNews(conversation, news);
    show(conversation);
  }
  function connect(): void {
    const port = chrome.runtime.connect({ name: PANEL_PORT });
    port.onMessage.addListener(take);
    port.onDisconnect.addListener(() => {
      take({ away: 'Reconnecting…' });
      setTimeout(connect, RECONNECT_MS);
    });
  }
  connect();
}
