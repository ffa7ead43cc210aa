// The extension's own record of seals, approvals and attempts, as it is stored. `authz/send.ts` has its rules.
import type { MarkupNotes, Payload } from './payload.ts';
import type { SendResult } from './reasons.ts';
import type { OpenSend } from './wire/sends.ts';

/** Which composer or form a seal is about. Plain data, so that it outlives the worker and the connection. */
export interface SealTarget {
  kind: 'message' | 'form';
  frameId: number;
  documentId: string;
  /** Names the node inside that document. */
  handle: string;
  expect?: string;
  key?: 'Enter';
}

export interface Seal {
  snapshotId: string;
  digest: string;
  agent: string;
  tab: string;
  site: string;
  at: number;
  target: SealTarget;
  payload: Payload;
  notes?: MarkupNotes;
  /** The attempt marker. It is stored before the activation, and never cleared. */
  attempted?: true;
  /** Its tab has been in front of the owner since. */
  visited?: true;
  /** The site's own control has been worked since, or may have been. */
  worked?: true;
  /** No running worker listens for that yet. */
  unwatched?: true;
  /** An agent has changed something on the site, in another tab, since the form was loaded. */
  changedElsewhere?: true;
  /** The owner has changed the draft since, with their own input. */
  edited?: true;
  /** What the agent had sealed, where this is the owner's version of it. */
  original?: Payload;
}

export type Stage =
  /** `problem` says why an earlier approval came to nothing. */
  | { name: 'waiting'; problem?: string }
  | { name: 'approved'; at: number }
  | { name: 'attempting' }
  | { name: 'settled'; at: number; settlement: SendResult; reported: boolean };

export interface Send extends OpenSend {
  stage: Stage;
}

/** Entries are replaced, never altered in place. */
export interface Ledger {
  seals: Map<string, Seal>;
  sends: Map<string, Send>;
}

export interface ReadonlyLedger {
  seals: ReadonlyMap<string, Seal>;
  sends: ReadonlyMap<string, Send>;
}
