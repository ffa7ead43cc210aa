// What a send needs from a kind of page. A sealer reads and watches, and is given no `Input`.
import { bytesToHex } from '@noble/hashes/utils.js';
import type { Args } from '../../../actions/catalog.ts';
import { encodeForDigest, sealDigest } from '../../../actions/digest.ts';
import type { SealTarget } from '../../../actions/ledger.ts';
import type { ActionPoint, MessageReading } from '../../../actions/page-answers.ts';
import type { Payload } from '../../../actions/payload.ts';
import type { Confirmation } from '../../../actions/reasons.ts';
import type { Commit } from './commit.ts';
import type { TabAccess } from './context.ts';
import type { Frame } from './frame.ts';

export interface Reading extends Omit<MessageReading, 'payload'> {
  payload: Payload;
}

/** A watch on a send, from just before its click. */
export interface Watching {
  /** The send's frame, for as long as the watch runs. */
  readonly frame: Frame;
  readonly signal: AbortSignal;
  readonly commit: Commit;
  readonly isClicked: boolean;
  /** Starts the wait for an acknowledgement anew. */
  extend(): void;
}

export interface ArmedSend {
  frame: Frame;
  /** The page blocks input here unless it still reads as it did. */
  actionPoint: ActionPoint;
  /** Set where repeats of the commit are stopped. Requests to `continueAt`, an origin, may expect a 100. */
  repeats?: { continueAt?: string };
  /** Watches for the acknowledgement until the signal aborts. Never rejects. */
  confirm(watching: Watching): Promise<Confirmation>;
  /** Whether the page has taken back an acknowledgement that it gave ahead of the server's answer. Never rejects. */
  retraction?(): Promise<Confirmation | undefined>;
  onSent?(): void;
}

/** Each method throws a `PosternError` when it cannot. */
export interface Sealer {
  /** `typed` is what agents have filled in on this tab, on earlier pages too. */
  find(access: TabAccess, args: Args<'seal'>, typed: string[]): Promise<SealTarget>;
  read(access: TabAccess, target: SealTarget): Promise<Reading>;
  /** Notes every acknowledgement that is already in the page, and finds where to click. */
  arm(access: TabAccess, target: SealTarget, reading: Reading): Promise<ArmedSend>;
}

export type Sealers = Record<SealTarget['kind'], Sealer>;

/** Covers what the owner approves, the values that an agent may not see, and the very node that they were read from. */
export async function digestOf(key: CryptoKey, tab: string, target: SealTarget, reading: Reading): Promise<string> {
  const mac = await crypto.subtle.sign('HMAC', key, encodeForDigest('concealed', reading.concealed));
  const { frameId, documentId, handle } = target;
  return sealDigest(reading.payload, { tab, frameId, documentId, handle, concealed: bytesToHex(new Uint8Array(mac)) });
}
