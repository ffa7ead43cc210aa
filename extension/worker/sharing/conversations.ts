import * as z from 'zod';
import { untilBrowserCloses } from '../storage.ts';

// Chrome reuses its tab IDs after a restart, so a conversation must not outlive the browser.
const stored = untilBrowserCloses('conversations', z.array(z.tuple([z.number(), z.string()])));
const byTab = new Map<number, string>();

export async function loadConversations(): Promise<void> {
  for (const [chromeId, conversation] of (await stored.load()) ?? []) byTab.set(chromeId, conversation);
}

export function allConversations(): string[] {
  return [...byTab.values()];
}

export function conversationIn(chromeId: number): string | undefined {
  return byTab.get(chromeId);
}

/** The tab's conversation, begun if it has none. */
export function conversationFor(chromeId: number): string {
  const conversation = byTab.get(chromeId) ?? crypto.randomUUID();
  if (!byTab.has(chromeId)) keepConversation(chromeId, conversation);
  return conversation;
}

export function keepConversation(chromeId: number, conversation: string): void {
  byTab.set(chromeId, conversation);
  void stored.save([...byTab]);
}

/** Gives the conversation that the tab had. */
export function forgetConversation(chromeId: number): string | undefined {
  const conversation = byTab.get(chromeId);
  if (byTab.delete(chromeId)) void stored.save([...byTab]);
  return conversation;
}
