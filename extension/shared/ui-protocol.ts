// How the extension's own pages reach its worker. `actions/ui.ts` has the requests.
import type { Failure } from '../../actions/errors.ts';
import type { CopilotUpdate } from '../../actions/wire/copilot.ts';

export const VIEW_PORT = 'owner-view';
export const PANEL_PORT = 'copilot';

export type UiReply = { result: unknown } | { failure: Failure };

/** A panel works only between an update with `opening` and the next `away`. */
export type PanelNews = { update: CopilotUpdate } | { away: string };

export function tabOfPanel(url: string): number {
  return Number(new URL(url).searchParams.get('tab') ?? Number.NaN);
}

/** Chrome's name for the permission that a site needs. */
export function hostPattern(origin: string): string {
  return `${origin}/*`;
}

/** Where in session storage a tab's copilot panel keeps what the owner has typed and not sent. */
export function unsentKey(chromeId: number): string {
  return `unsent ${chromeId}`;
}
