import * as z from 'zod';
import { sha256Hex, shortName } from '../action.ts';
import { tabIdSchema } from '../ids.ts';
import { LIMITS } from '../limits.ts';
import { payloadSchema } from '../payload.ts';
import { receiptSchema } from '../tools/sending.ts';
import type { Methods } from './method.ts';

const id = shortName;

/** What the bridge keeps of a seal. The payload stays in the extension. */
const sealFactsSchema = z.strictObject({
  snapshotId: shortName,
  digest: sha256Hex,
  intent: sha256Hex,
  audience: sha256Hex,
  agent: shortName,
  tab: tabIdSchema,
  site: z.string(),
  summary: z.string(),
});
export type SealFacts = z.infer<typeof sealFactsSchema>;

const openSendSchema = z.strictObject({
  id,
  snapshotId: shortName,
  digest: sha256Hex,
  agent: shortName,
  tab: tabIdSchema,
  requestedAt: z.number(),
  /** When the same intent last went out, if that was lately. */
  sentBeforeAt: z.number().optional(),
  /** When the owner last said of the same thing that it was not sent, if that was lately. */
  doubtedAt: z.number().optional(),
  /** Whether another send to the same recipients is unsettled. */
  audienceUnsettled: z.boolean(),
  /** The first send, where this is the owner's edit of it. It replaces that one, and any earlier edit. */
  edits: id.optional(),
});
export type OpenSend = z.infer<typeof openSendSchema>;

const settlementSchema = z.strictObject({
  outcome: receiptSchema.shape.outcome.exclude(['pending']),
  /** One of `actions/reasons.ts`. It is not checked here, since the other end may be of another release. */
  reason: shortName.optional(),
  evidence: receiptSchema.shape.evidence,
  request: receiptSchema.shape.request,
  /** The page's own words. The bridge passes them on, and does not store them. */
  appeared: z.string().max(LIMITS.phraseChars).optional(),
  byOwner: z.literal(true).optional(),
  note: receiptSchema.shape.note,
});
export type Settlement = z.infer<typeof settlementSchema>;

/** An `unknown` send of a browser that is not connected. */
const orphanSchema = z.strictObject({
  id,
  agent: shortName,
  site: z.string(),
  summary: z.string(),
  requestedAt: z.number(),
});
export type Orphan = z.infer<typeof orphanSchema>;

export const sendsToBrowser = {
  /** All of them, whenever that may have changed. The owner can settle each from here. */
  orphanedSends: { params: z.strictObject({ sends: z.array(orphanSchema) }), result: z.void() },
  /**
   * All of this browser's sends that are pending or dispatched, on connecting and whenever one is added or given up.
   * The extension shows a card for each new one, voids its approval of any other, and repeats its unanswered reports.
   */
  openSends: { params: z.strictObject({ sends: z.array(openSendSchema) }), result: z.void() },
  /** `dispatched` is stored. Answered after `sendSettled`. It activates only what the extension saw approved. */
  dispatchSend: { params: z.strictObject({ id, digest: sha256Hex }), result: z.void() },
  /** What went in place of a send that the owner edited, for as long as the Outbox has it. */
  editedPayload: {
    params: z.strictObject({ id, requestedAt: z.number() }),
    result: z.strictObject({ payload: payloadSchema.optional() }),
  },
} satisfies Methods;

export const sendsFromBrowser = {
  /** Comes before the reply to `seal`. */
  sealed: { params: sealFactsSchema, result: z.void() },
  /** The owner pressed "Use my changes". The pending send gives way to one of this seal, which needs its own approval. */
  sendEdited: { params: z.strictObject({ id, seal: sealFactsSchema }), result: z.void() },
  /** The owner pressed "Approve and send". */
  sendApproved: { params: z.strictObject({ id, digest: sha256Hex }), result: z.void() },
  /** The extension's record of a send, repeated on each connection until it is final and answered. */
  sendSettled: { params: z.strictObject({ id, settlement: settlementSchema }), result: z.void() },
} satisfies Methods;

export const sendsFromAgent = {
  /** Every agent's receipts, newest first, for `postern receipts`. */
  receipts: {
    params: z.strictObject({ limit: z.number().int().min(1), agent: z.string().optional() }),
    result: z.array(receiptSchema),
  },
} satisfies Methods;
