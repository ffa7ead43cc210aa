import * as z from 'zod';

/** A decision or an outcome. It has no place for a URL's path, a secret or a typed value. */
export const journalEntrySchema = z.strictObject({
  at: z.number(),
  browser: z.string().optional(),
  /** Absent when the owner acted on their own. */
  agent: z.string().optional(),
  site: z.string().optional(),
  /** A tool's name, or what the owner did, such as `allow_site`. */
  action: z.string(),
  grant: z.string().optional(),
  /** `allow`, `ask` or `deny`, or the owner's answer, with its ground: `allow: mode act`. */
  decision: z.string().optional(),
  /** `ok`, an error code, or a send's outcome. */
  outcome: z.string().optional(),
});
export type JournalEntry = z.infer<typeof journalEntrySchema>;
