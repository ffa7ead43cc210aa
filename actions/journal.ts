import * as z from 'zod';
import { LIMITS } from './limits.ts';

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

/** The latest entries that match. */
export const journalQuerySchema = z.strictObject({
  limit: z.number().int().min(1).max(LIMITS.journalEntries),
  agent: z.string().optional(),
  site: z.string().optional(),
  /** Only those before this time. */
  before: z.number().optional(),
});
export type JournalQuery = z.infer<typeof journalQuerySchema>;

/** What a journal can be filtered by. `since` is the time of its oldest entry. */
export const journalScopeSchema = z.strictObject({
  agents: z.array(z.string()),
  sites: z.array(z.string()),
  since: z.number().optional(),
});
export type JournalScope = z.infer<typeof journalScopeSchema>;
