import type { MarkupNotes, Payload } from '../../../actions/payload.ts';

interface Card {
  id: string;
  agent: string;
  tab: string;
  at: number;
  payload: Payload;
  notes?: MarkupNotes;
}

export interface SendCard extends Card {
  kind: 'send';
  digest: string;
  /** Whole sentences, such as that the same message went out lately. */
  warnings: string[];
}

export interface UnsettledCard extends Card {
  kind: 'unsettled';
  reason: string;
  /** The text that appeared in place of an acknowledgement. */
  appeared?: string;
}
