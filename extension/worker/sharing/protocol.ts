import type { CopilotUpdate } from '../../../actions/wire/copilot.ts';

// How the popup and the copilot panel talk to the worker about sharing. This file runs in all three.

export const PANEL_PORT = 'copilot';

export type SharingOrder = { chromeId: number } & (
  | { sharing: 'sendPage'; note: string }
  | { sharing: 'prompt'; text: string }
  | { sharing: 'answer'; position: number; option: number }
  | { sharing: 'stop' | 'refresh' | 'restart' }
);

/** `said` is a sentence for the owner. */
export type SharingReply = { said?: string } | { problem: string };

/** A panel works only between an update with `opening` and the next `away`. */
export type PanelNews = { update: CopilotUpdate } | { away: string };

export function panelPath(chromeId: number): string {
  return `copilot.html?tab=${chromeId}`;
}

export function tabOfPanel(url: string): number {
  return Number(new URL(url).searchParams.get('tab') ?? Number.NaN);
}

/** Rejects with a message that is fit to show. */
export async function orderSharing(order: SharingOrder): Promise<string | undefined> {
  const reply: SharingReply = await chrome.runtime.sendMessage(order);
  if ('problem' in reply) throw new Error(reply.problem);
  return reply.said;
}
