import type { Args } from '../../../actions/catalog.ts';
import type { MarkupNotes, Payload } from '../../../actions/payload.ts';
import type { TabContext } from '../context.ts';

/** Which composer or form a seal is about. Plain data, so that it outlives the worker and the connection. */
export interface SealTarget {
  kind: 'message' | 'form';
  frameId: number;
  documentId: string;
  /** Names the node inside that document. */
  handle: string;
  expect?: string;
}

export interface Reading {
  payload: Payload;
  notes?: MarkupNotes;
  /** What the digest must cover and the agent may not see: hidden and secret values, attachment rows. */
  concealed: string[];
}

/** `blocked` is proof that the control was not activated. */
export type Attempt =
  | { result: 'acknowledged' }
  | { result: 'blocked'; reason: string }
  /** `appeared` is the new text that the page showed instead. */
  | { result: 'unconfirmed'; reason: string; appeared?: string };

/** All that the send coordinator needs from a kind of page. Each method throws a `PosternError` when it cannot. */
export interface Sealer {
  find(context: TabContext, args: Args<'seal'>): Promise<SealTarget>;
  read(context: TabContext, target: SealTarget): Promise<Reading>;
  /**
   * Notes every acknowledgement already in the page and aims at the control, with no input. The function it gives
   * activates once, unless the page differs from `reading` as the event arrives, then watches for the acknowledgement.
   */
  arm(context: TabContext, target: SealTarget, reading: Reading): Promise<() => Promise<Attempt>>;
}
