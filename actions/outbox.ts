// The owner's record of a send, as the extension stores it. Only the extension has its subject and text.
import type { MarkupNotes, Payload } from './payload.ts';
import type { SendResult } from './reasons.ts';

export interface OutboxEntry {
  /** Of the agent's request. An owner's edit takes over the entry. */
  id: string;
  requestedAt: number;
  snapshotId: string;
  agent: string;
  tab: string;
  payload: Payload;
  notes?: MarkupNotes;
  isEdited?: boolean;
  wasApproved?: boolean;
  /** Both are absent until it has ended. */
  result?: SendResult;
  endedAt?: number;
  /** It did not go, and the owner must still learn of that. */
  isUnseen?: boolean;
}
