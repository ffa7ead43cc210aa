import * as z from 'zod';
import { sha256Hex, shortName } from './action.ts';
import { fileFacts } from './files.ts';
import { tabIdSchema } from './ids.ts';
import { journalEntrySchema } from './journal.ts';
import { LIMITS } from './limits.ts';
import { modeSchema, switchesSchema } from './policy.ts';
import type { Method, Methods } from './wire/method.ts';

function order<Shape extends z.ZodRawShape>(
  shape: Shape,
): Method & { params: z.ZodObject<Shape, z.core.$strict>; result: z.ZodVoid } {
  return { params: z.strictObject(shape), result: z.void() };
}

const id = z.string();
const origin = z.string();
const chromeId = z.number().int();

/** What the extension's own pages ask of its worker. None of this is on the channel. */
export const OWNER_ORDERS = {
  pair: order({ url: z.string(), code: z.string() }),
  unpair: order({}),
  rename: order({ name: shortName }),
  setSwitch: order({ name: switchesSchema.keyof(), on: z.boolean() }),
  /**
   * Send this first, then call `permissions.request` for `ORIGIN/*` in the same gesture. Chrome's prompt can close the
   * page, so the worker finishes once the permission is there. `chromeId` is the tab in which to recognise a profile.
   */
  allowSites: order({ origins: z.array(origin), hour: z.boolean(), chromeId: chromeId.optional() }),
  declineSites: order({ origins: z.array(origin) }),
  removeSite: order({ origin }),
  setMode: order({ origin, mode: modeSchema }),
  setDevelopment: order({ origin, on: z.boolean() }),
  /** Lets a profile that was recognised late free browsing and drafting too. */
  confirmProfile: order({ origin }),
  removeGrant: order({ id }),
  shareTab: order({ chromeId }),
  takeBackTab: order({ tab: tabIdSchema }),
  handTab: order({ tab: tabIdSchema, agent: shortName }),
  revealTab: order({ tab: tabIdSchema }),
  /** `once` is also a handoff's "Done". */
  answer: order({ id, answer: z.enum(['once', 'hour', 'deny']) }),
  answerFile: order({
    id,
    files: z
      .array(z.strictObject({ name: fileFacts.shape.name, base64: z.string() }))
      .min(1)
      .max(LIMITS.files),
  }),
  answerSend: order({ id, digest: sha256Hex, approve: z.boolean() }),
  settleSend: order({ id, sent: z.boolean() }),
  activity: { params: z.strictObject({}), result: z.array(journalEntrySchema) },
} satisfies Methods;
