import * as z from 'zod';
import { bytes } from './action.ts';
import type { ActionName, Result } from './catalog.ts';

export const replySchema = z.strictObject({
  /** The result's first line. */
  head: z.record(z.string(), z.unknown()),
  /** Page content, shown inside the untrusted boundary. */
  page: z.string().optional(),
  image: z.strictObject({ mimeType: z.enum(['image/png', 'image/jpeg']), bytes }).optional(),
});
export type Reply = z.infer<typeof replySchema>;

export type ReplyTo<Name extends ActionName> = Omit<Reply, 'head'> & { head: Result<Name> };
