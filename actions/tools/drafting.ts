import * as z from 'zod';
import { type Action, optionalTab, pageResult } from '../action.ts';
import { fileArguments } from '../files.ts';
import { refSchema } from '../ids.ts';
import { LIMITS } from '../limits.ts';

const line = z.string().max(LIMITS.phraseChars);
const recipients = z.array(line).max(LIMITS.recipients).optional();

export const draftingActions = {
  draft: {
    version: 1,
    effect: 'prepare',
    description:
      'Prepare a message in Gmail, Slack, Roundcube or another site with a profile. Never sends. Opens a composer, or takes the one that `ref` is in; a second call changes only the fields given. Then `seal`.',
    args: z.strictObject({
      tab: optionalTab,
      ref: refSchema.optional(),
      as: z.enum(['new', 'reply', 'reply_all', 'forward']).optional(),
      to: recipients,
      cc: recipients,
      bcc: recipients,
      subject: line.optional(),
      body: z.string().max(LIMITS.valueChars).optional(),
      attachments: fileArguments.optional(),
    }),
    result: pageResult,
  },
} satisfies Record<string, Action>;
