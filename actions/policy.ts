import * as z from 'zod';

export const switchesSchema = z.strictObject({
  enabled: z.boolean(),
  pageControl: z.boolean(),
  sending: z.boolean(),
  /** Absent until the owner first sets it. */
  readingFiles: z.boolean().optional(),
});
export type Switches = z.infer<typeof switchesSchema>;

export const modeSchema = z.enum(['read', 'ask', 'guard', 'act']);
export type Mode = z.infer<typeof modeSchema>;

export const siteSchema = z.strictObject({
  origin: z.string(),
  mode: modeSchema,
  /** Loopback only: secret fields may be filled. */
  development: z.boolean().optional(),
  /** When "Read for 1 hour" ends. */
  until: z.number().optional(),
  /** The ID of the site profile bound to this origin. */
  profile: z.string().optional(),
  /** The profile was recognised after the owner allowed the site, so it adds the gate and no freedom. */
  gateOnly: z.boolean().optional(),
});
export type Site = z.infer<typeof siteSchema>;

/** "Allow for 1 hour", for one agent on one site. */
const hourGrantSchema = z.strictObject({
  id: z.string(),
  agent: z.string(),
  origin: z.string(),
  until: z.number(),
});
export type HourGrant = z.infer<typeof hourGrantSchema>;

/** All that the owner has allowed. It lives in the extension; the bridge holds a copy. */
export const policySchema = z.strictObject({
  switches: switchesSchema,
  sites: z.array(siteSchema),
  grants: z.array(hourGrantSchema),
});
export type Policy = z.infer<typeof policySchema>;

/** How a site profile sorts a control. */
export type ControlClass = 'browsing' | 'housekeeping' | 'sending' | 'unknown';

/** What an action does to an element. */
export type Interaction = 'click' | 'double' | 'context' | 'hover' | 'fill' | 'upload' | 'drag' | 'drop' | KeyPress;

/** A chord is a key with any modifier. */
interface KeyPress {
  key: string;
  isChord?: boolean;
}

/** All of a change to one element that a decision rests on. */
export interface Risk {
  /** Set on a site with a profile. */
  control?: ControlClass;
  /** Set when it would submit a form. */
  submits?: { method: string; target: string };
  /** Set when the page's script is likely to post in answer, as to Enter in a chat's box. */
  mayPost?: true;
  /** Set under "Guard": it commits fields that an agent filled, follows a link with an anti-forgery token, or a plain one. */
  plainly?: 'commits' | 'acts by link' | 'leads on';
}
