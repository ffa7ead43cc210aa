import * as z from 'zod';
import type { Methods } from './method.ts';

const hookCheckSchema = z.strictObject({
  /** The hook's place in the profile, such as `composer.send`. */
  hook: z.string(),
  /** `absent` is no fault: the page has nothing of that kind just now. `broken` stops drafts or seals. */
  status: z.enum(['fits', 'absent', 'broken']),
  /** Counts and advice in Postern's own words. Never anything read from the page. */
  note: z.string(),
});
export type HookCheck = z.infer<typeof hookCheckSchema>;

export const siteReportSchema = z.strictObject({
  /** Only a built-in site is named, since any other address may be private. */
  site: z.string(),
  /** Absent when no profile is bound to the site or recognises the page. */
  profile: z.strictObject({ id: z.string(), name: z.string(), source: z.string() }).optional(),
  /** `partial` means that nothing is broken, but the page does not show enough to tell. */
  verdict: z.enum(['fits', 'partial', 'broken', 'no_profile']),
  hooks: z.array(hookCheckSchema),
  /** All of the above as plain text, safe to paste into a bug report. */
  text: z.string(),
  /** If it was asked for and there is a composer: its structure as a page, with all text, addresses and IDs replaced. */
  capture: z.string().optional(),
});
export type SiteReport = z.infer<typeof siteReportSchema>;

const siteCheck = {
  params: z.strictObject({
    /** Which site's tab to check. Without it, the tab that the owner looked at last. */
    origin: z.string().optional(),
    capture: z.literal(true).optional(),
  }),
  result: siteReportSchema,
};

export const siteCheckToBrowser = { siteCheck } satisfies Methods;

export const siteCheckFromAgent = {
  siteCheck: { ...siteCheck, params: siteCheck.params.extend({ browser: z.string().optional() }) },
} satisfies Methods;
