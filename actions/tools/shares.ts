import * as z from 'zod';
import { type Action, waitMs } from '../action.ts';

export const shareActions = {
  shares: {
    version: 1,
    effect: 'none',
    description: 'Get the pages and selections that the owner sent you. `wait_ms` waits for one.',
    args: z.strictObject({ wait_ms: waitMs }),
    result: z.object({ shares: z.array(z.object({ id: z.string() })) }),
  },
} satisfies Record<string, Action>;
