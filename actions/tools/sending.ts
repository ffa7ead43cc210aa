import * as z from 'zod';
import { type Action, optionalTab, pageResult, phrase, sha256Hex, shortName, waitMs } from '../action.ts';
import { refSchema } from '../ids.ts';
import { payloadSchema } from '../payload.ts';

export const receiptSchema = z.object({
  outcome: z.enum(['pending', 'sent', 'not_sent', 'unknown']),
  reason: z.string().optional(),
  /** What kind of thing confirmed it. */
  evidence: shortName.optional(),
  /** The request that the activation caused. */
  request: z.object({ method: shortName, path: shortName, status: z.number().int().optional() }).optional(),
  /** The owner changed the draft, and the outcome is that of their version. */
  edited: z.literal(true).optional(),
  /** What the owner said with "Deny". */
  note: phrase.optional(),
  idempotency_key: shortName,
  snapshot_id: shortName,
  digest: sha256Hex,
  agent: z.string(),
  site: z.string(),
  /** Whom it was for, in a few words. */
  summary: z.string(),
  requested_at: z.string(),
  settled_at: z.string().optional(),
});
export type Receipt = z.infer<typeof receiptSchema>;

export const sealResult = z.object({
  snapshot_id: shortName,
  digest: sha256Hex,
  payload: payloadSchema,
  /** Parts of this `payload` are left out, each with a mark. The digest covers all, and the owner sees all. */
  abridged: z.literal(true).optional(),
});

export const sendingActions = {
  seal: {
    version: 1,
    effect: 'prepare',
    description:
      'Read back exactly what the draft would send. For any other form, give its submit control as `ref` (or its field, with `key`) and any confirmation text you `expect`. Gives `snapshot_id` and `digest` for `send`. `abridge` shortens long text that you did not write.',
    args: z.strictObject({
      tab: optionalTab,
      ref: refSchema.optional(),
      expect: phrase.optional(),
      key: z.enum(['Enter']).optional(),
      abridge: z.boolean().optional(),
    }),
    result: pageResult.extend(sealResult.shape),
  },
  send: {
    version: 1,
    effect: 'send',
    description:
      'Ask the owner to approve a seal, then send it at most once. Outcome: sent, not_sent, unknown (never resend) or pending (repeat the same call; that is always safe).',
    args: z.strictObject({ idempotency_key: shortName, snapshot_id: shortName, digest: sha256Hex, wait_ms: waitMs }),
    result: receiptSchema.extend({ payload: payloadSchema.optional(), next: z.string().optional() }),
  },
  receipts: {
    version: 1,
    effect: 'none',
    description:
      'List your latest sends and their outcomes, or the one with this key. `wait_ms` waits until none is pending.',
    args: z.strictObject({ idempotency_key: shortName.optional(), wait_ms: waitMs }),
    result: z.object({ receipts: z.array(receiptSchema), next: z.string().optional() }),
  },
} satisfies Record<string, Action>;
