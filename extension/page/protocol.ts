import type { Failure } from '../../actions/errors.ts';

export const PAGE_PORT = 'postern-page';

export type PageRequest =
  /** `epoch` is absent when no agent is behind the call. */
  { id: number; name: string; params: unknown; epoch?: string } | { id: number; cancel: true };

export interface PageResponse {
  id: number;
  result?: unknown;
  failure?: Failure;
}
