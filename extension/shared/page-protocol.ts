// The RPC from the worker to the script in a page's isolated world. Each call takes one JSON value.
import type { Failure } from '../../actions/errors.ts';
import type { ActingCalls, PreparingCalls } from './page-calls/input.ts';
import type { DraftingCalls, SealCalls, SiteCalls } from './page-calls/sites.ts';
import type { SnapshotCalls } from './page-calls/snapshot.ts';
import type { TeachingCalls } from './page-calls/teaching.ts';

export const PAGE_PORT = 'postern-page';

/** These only read, or get ready. */
export type ReadCalls = SnapshotCalls & PreparingCalls & SiteCalls & SealCalls & TeachingCalls;
/** These give the page input by script, so the worker makes them only through `Input`. */
export type InputCalls = ActingCalls & DraftingCalls;
export type PageCalls = ReadCalls & InputCalls;
export type ParamsOf<Name extends keyof PageCalls> = Parameters<PageCalls[Name]>[0];
export type ResultOf<Name extends keyof PageCalls> = ReturnType<PageCalls[Name]>;

export type PageRequest =
  /** `epoch` is absent when no agent is behind the call. */
  { id: number; name: keyof PageCalls; params?: unknown; epoch?: string } | { id: number; cancel: true };

/** Unasked, the page tells of each secret value that it meets, so that the worker can mask what bypasses the page. */
export type PageMessage = PageResponse | { secret: string };

export interface PageResponse {
  id: number;
  result?: unknown;
  failure?: Failure;
}

/** How the page's world offers its `confirm` to Postern's, which says yes only within its own click on a switch of editors. */
export const CONFIRM_EVENT = 'postern-confirm';

/** How the page's world offers its `window.close` to Postern's, which puts it off while a send is being confirmed. */
export const WINDOW_CLOSE_EVENT = 'postern-window-close';

/** How the page's world offers a `window.open` to Postern's. Its detail is the features, a line break, then the address. */
export const WINDOW_OPEN_EVENT = 'postern-window-open';

export const ASK_LISTENERS_EVENT = 'postern-ask-listeners';
/** How the page's world answers that, on each element that has listeners. Its detail is their `ListenerKind`s, with spaces between. */
export const LISTENERS_EVENT = 'postern-listeners';
export type ListenerKind = 'press' | 'hover' | 'drop' | 'wheel';
export const ASK_TIMERS_EVENT = 'postern-ask-timers';
/** How the page's world answers that. Its detail is a `TimerReport`. */
export const TIMERS_EVENT = 'postern-timers';
export interface TimerReport {
  /** How many it has seen being set. */
  seen: number;
  /** Those that are due soon. `root` is the ID of the first in a line of timers that set one another, and `turn` counts along it. */
  pending: { root: number; turn: number; dueAt: number }[];
}
/** How the page's world offers a `print()` to Postern's, which takes it only during an action. */
export const PRINT_EVENT = 'postern-print';
/** The name of a performance mark, which all worlds share. Its detail is one of `PROMPTS`. */
export const PROMPT_MARK = 'postern-prompt';
