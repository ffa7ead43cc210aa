import * as z from 'zod';
import { bytes } from './action.ts';
import type { ActionName, Result } from './catalog.ts';
import { takenFile } from './files.ts';

export const pictureType = z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']);

export const replySchema = z.strictObject({
  /** The result's first line. */
  head: z.record(z.string(), z.unknown()),
  /** Page content, shown inside the untrusted boundary. */
  page: z.string().optional(),
  image: z.strictObject({ mimeType: pictureType, bytes }).optional(),
  /** From the extension only. The bridge keeps it, and gives the agent its hash. */
  file: takenFile.optional(),
});
export type Reply = z.infer<typeof replySchema>;

export type ReplyTo<Name extends ActionName> = Omit<Reply, 'head'> & { head: Result<Name> };
