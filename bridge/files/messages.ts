// What the bridge and the parser's process say to each other. The file's bytes go on its standard input.
import * as z from 'zod';
import { pictureType } from '../../actions/reply.ts';

export interface ParseRequest {
  name: string;
  charset?: string;
}

const contentSchema = z.strictObject({
  type: z.string().max(200),
  text: z.string().optional(),
  image: z.strictObject({ mimeType: pictureType, base64: z.string() }).optional(),
  pages: z.number().optional(),
  sheets: z.number().optional(),
  /** What the text lacks. */
  note: z.string().max(1000).optional(),
});
export type Content = z.infer<typeof contentSchema>;

export const parseAnswerSchema = z.union([
  z.strictObject({ content: contentSchema }),
  z.strictObject({ error: z.enum(['invalid_request', 'too_large']), message: z.string().max(1000) }),
]);
