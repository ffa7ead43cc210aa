import * as z from 'zod';
import { tabIdSchema } from './ids.ts';
import { LIMITS } from './limits.ts';

/**
 * What an action does to a page, which is all that `authz/` needs to know of it:
 * `none` touches no page; `observe` only looks; `move` opens, navigates or scrolls; `change` gives the page input;
 * `prepare` drafts or seals; `send` makes something leave.
 */
export type Effect = 'none' | 'observe' | 'move' | 'change' | 'prepare' | 'send';

export interface Action {
  /** Both ends must speak the same version. An optional argument or a new result key keeps it. */
  version: number;
  effect: Effect;
  description: string;
  args: z.ZodType;
  /** The result's first line. */
  result: z.ZodType;
}

export const optionalTab = tabIdSchema.optional();
export const phrase = z.string().min(1).max(LIMITS.phraseChars);
export const shortName = z.string().min(1).max(LIMITS.nameChars);
export const url = z.string().min(1).max(LIMITS.urlChars);
export const browserName = shortName.optional();
export const waitMs = z.number().int().min(0).optional();
export const sha256Hex = z
  .string()
  .regex(/^[0-9a-fA-F]{64}$/, 'expected 64 hex digits')
  .toLowerCase();
export const bytes = z.custom<Uint8Array>((value) => value instanceof Uint8Array, 'expected bytes');

export const dialogSchema = z.object({
  type: z.enum(['alert', 'confirm', 'prompt', 'beforeunload']),
  message: z.string(),
});

/** What a result says of its tab. A tab on a site that is not allowed reports `origin` and nothing else. */
export const pageResult = z.object({
  tab: tabIdSchema,
  url: z.string().optional(),
  title: z.string().optional(),
  origin: z.string().optional(),
  revision: z.number().optional(),
  cursor: z.string().optional(),
  dialog: dialogSchema.optional(),
  /** The page was still loading or fetching when it was read. */
  loading: z.literal(true).optional(),
  /** Postern's own word on what happened, with the next step. */
  note: z.string().optional(),
});

export function exactlyOne(...values: unknown[]): boolean {
  return values.filter((value) => value !== undefined).length === 1;
}
