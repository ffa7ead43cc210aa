import * as z from 'zod';
import { receiptSchema } from '../tools/sending.ts';
import type { Methods } from './method.ts';

export const sendsToBrowser = {} satisfies Methods;

export const sendsFromBrowser = {} satisfies Methods;

export const sendsFromAgent = {
  /** Every agent's receipts, newest first, for `postern receipts`. */
  receipts: {
    params: z.strictObject({ limit: z.number().int().min(1), agent: z.string().optional() }),
    result: z.array(receiptSchema),
  },
} satisfies Methods;
