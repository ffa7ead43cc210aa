import * as z from 'zod';
import type { Methods } from './wire/method.ts';
import { siteReportSchema } from './wire/site-check.ts';

export const profileSummarySchema = z.strictObject({
  id: z.string(),
  name: z.string(),
  /** A `replacement` is an imported profile with a built-in's ID. Removing it brings the built-in back. */
  source: z.enum(['built-in', 'imported', 'replacement']),
  /** The origins that it names, and those that it is bound to. */
  origins: z.array(z.string()),
  /** What it would allow, in whole sentences, each with the selectors behind it. */
  allows: z.array(z.strictObject({ text: z.string(), selectors: z.array(z.string()) })),
  /** Whole sentences to read before importing, such as what it replaces. */
  warnings: z.array(z.string()),
});
export type ProfileSummary = z.infer<typeof profileSummarySchema>;

/** Each problem is one line with place and cause: `Line 4, column 13 (composer.send): …`. */
const verdict = z.union([
  z.strictObject({ profile: profileSummarySchema }),
  z.strictObject({ problems: z.array(z.string()).min(1) }),
]);
export type ImportVerdict = z.infer<typeof verdict>;

/** The file's own bytes, so that the worker decides its encoding. */
const file = z.strictObject({ base64: z.string() });
const byId = z.strictObject({ id: z.string() });

/** What the options page and the popup ask about site profiles. None of this is on the channel. */
export const PROFILE_ORDERS = {
  listProfiles: { params: z.strictObject({}), result: z.array(profileSummarySchema) },
  /** Says what a file would allow. Stores nothing. */
  previewProfile: { params: file, result: verdict },
  /** Stores it, in place of any profile with the same ID. */
  importProfile: { params: file, result: verdict },
  exportProfile: { params: byId, result: z.strictObject({ fileName: z.string(), text: z.string() }) },
  removeProfile: { params: byId, result: z.void() },
  checkSite: { params: z.strictObject({ chromeId: z.number().int() }), result: siteReportSchema },
} satisfies Methods;
