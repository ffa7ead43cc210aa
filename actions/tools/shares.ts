import * as z from 'zod';
import { type Action, shortName, waitMs } from '../action.ts';

export const shareKindSchema = z.enum(['page', 'selection']);

/** All of a share that stands outside the untrusted boundary. Its title, full address and text stand inside. */
export const shareListingSchema = z.object({
  id: z.string(),
  kind: shareKindSchema,
  origin: z.string(),
  /** The owner's own words. */
  note: z.string().optional(),
  at: z.string(),
  chars: z.number(),
  /** This agent has not read it yet. */
  unread: z.literal(true).optional(),
});
export type ShareListing = z.infer<typeof shareListingSchema>;

export const shareActions = {
  shares: {
    version: 1,
    effect: 'none',
    description:
      'List the pages and selections that the owner sent, and read the next unread one (or `id`). `note` is from the owner. `wait_ms` waits for a new one.',
    args: z.strictObject({ wait_ms: waitMs, id: shortName.optional(), cursor: shortName.optional() }),
    result: z.object({
      shares: z.array(shareListingSchema),
      /** The share whose text follows. */
      id: z.string().optional(),
      cursor: z.string().optional(),
    }),
  },
} satisfies Record<string, Action>;
