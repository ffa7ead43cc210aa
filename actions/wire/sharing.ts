import * as z from 'zod';
import { shortName } from '../action.ts';
import { LIMITS } from '../limits.ts';
import { replySchema } from '../reply.ts';
import { shareKindSchema, shareListingSchema } from '../tools/shares.ts';
import { copilotFromAgent, copilotFromBrowser, copilotToBrowser } from './copilot.ts';
import type { Methods } from './method.ts';

const nothing = z.strictObject({});

const sharedPageSchema = z.strictObject({
  kind: shareKindSchema,
  url: z.url().max(LIMITS.urlChars),
  title: z.string().max(LIMITS.phraseChars),
  text: z.string().max(LIMITS.shareChars),
  note: z.string().max(LIMITS.phraseChars).optional(),
});
export type SharedPage = z.infer<typeof sharedPageSchema>;

export const sharingToBrowser = { ...copilotToBrowser } satisfies Methods;

export const sharingFromBrowser = {
  ...copilotFromBrowser,
  /** Answered once it is stored. */
  share: { params: sharedPageSchema, result: z.void() },
} satisfies Methods;

export const sharingToAgent = {
  sharesChanged: { params: nothing, result: z.void() },
} satisfies Methods;

export const sharingFromAgent = {
  ...copilotFromAgent,
  /** Newest first. */
  listShares: { params: nothing, result: z.array(shareListingSchema) },
  /** One share, whole. Without `id`, the newest. */
  readShare: { params: z.strictObject({ id: shortName.optional() }), result: replySchema },
} satisfies Methods;
