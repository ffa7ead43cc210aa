import * as z from 'zod';
import { type ErrorCode, NEXT_STEPS } from './errors.ts';

const errorCodeSchema = z.enum(Object.keys(NEXT_STEPS) as ErrorCode[]);

export const failureSchema = z.strictObject({
  error: errorCodeSchema,
  message: z.string(),
  next: z.string(),
  /** More keys for the error's JSON line, such as which fields landed. */
  details: z.record(z.string(), z.unknown()).optional(),
  /** Page content, shown inside the untrusted boundary. */
  page: z.string().optional(),
});
export type Failure = z.infer<typeof failureSchema>;
