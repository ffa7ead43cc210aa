import type { RequestPermissionOutcome, RequestPermissionRequest } from '@agentclientprotocol/sdk';
import { LIMITS } from '../../actions/limits.ts';
import { bounded, type Transcript } from './transcript.ts';

const MOST_OPTIONS = 8;
const CANCELLED = { outcome: 'cancelled' } as const;

/** The agent's own permission requests, which only the owner answers. */
export class Permissions {
  readonly #waiting = new Map<number, (option: number) => void>();

  constructor(private readonly transcript: Transcript) {}

  async ask({ toolCall, options }: RequestPermissionRequest, signal: AbortSignal): Promise<RequestPermissionOutcome> {
    if (signal.aborted || this.#waiting.size >= LIMITS.requests) return CANCELLED;
    const offered = options.slice(0, MOST_OPTIONS);
    const entry = {
      kind: 'permission' as const,
      ...this.transcript.describe(toolCall),
      options: offered.map(({ name, kind }) => ({ name: bounded(name, LIMITS.nameChars), effect: kind })),
    };
    const position = this.transcript.add(entry);
    const chosen = await new Promise<number | null>((resolve) => {
      this.#waiting.set(position, resolve);
      signal.addEventListener('abort', () => resolve(null), { once: true });
    });
    this.#waiting.delete(position);
    const option = chosen === null ? undefined : offered[chosen];
    this.transcript.replace(position, { ...entry, chosen: option ? chosen : null });
    return option ? { outcome: 'selected', optionId: option.optionId } : CANCELLED;
  }

  answer(position: number, option: number): void {
    this.#waiting.get(position)?.(option);
  }
}
