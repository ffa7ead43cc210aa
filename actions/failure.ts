import * as z from 'zod';
import { type ErrorCode, type Failure, NEXT_STEPS } from './errors.ts';

export const failureSchema: z.ZodType<Failure, Failure> = z.strictObject({
  error: z.enum(Object.keys(NEXT_STEPS) as ErrorCode[]),
  message: z.string(),
  next: z.string(),
  details: z.record(z.string(), z.unknown()).optional(),
  page: z.string().optional(),
});
