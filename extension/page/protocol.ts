import type { Failure } from '../../actions/errors.ts';

export const PAGE_PORT = 'postern-page';

export type PageRequest =
  /** `epoch` is absent when no agent is behind the call. */
  { id: number; name: string; params: unknown; epoch?: string } | { id: number; cancel: true };

/** Unasked, the page tells of each secret value that it meets, so that the worker can mask what bypasses the page. */
export type PageMessage = PageResponse | { secret: string };

export interface PageResponse {
  id: number;
  result?: unknown;
  failure?: Failure;
}
