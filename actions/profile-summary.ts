// What the owner is told of a site profile, before and after importing it.
import * as z from 'zod';

export const profileSummarySchema = z.strictObject({
  id: z.string(),
  name: z.string(),
  /**
   * A `replacement` is an imported profile with a built-in's ID. Removing it brings the built-in back.
   * An `overlay` is what the owner taught a built-in on one site.
   */
  source: z.enum(['built-in', 'imported', 'replacement', 'overlay']),
  /** The origins that it names, and those that it is bound to. */
  origins: z.array(z.string()),
  /** What it would allow, in whole sentences, each with the selectors behind it. */
  allows: z.array(z.strictObject({ text: z.string(), selectors: z.array(z.string()) })),
  /** Whole sentences to read before importing, such as what it replaces. */
  warnings: z.array(z.string()),
});

export type ProfileSummary = z.infer<typeof profileSummarySchema>;

/** Each problem is one line with place and cause: `Line 4, column 13 (composer.send): …`. */
export const importVerdict = z.union([
  z.strictObject({ profile: profileSummarySchema }),
  z.strictObject({ problems: z.array(z.string()).min(1) }),
]);
export type ImportVerdict = z.infer<typeof importVerdict>;
