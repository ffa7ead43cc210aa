import * as z from 'zod';
import { type Action, browserName, optionalTab, pageResult, url } from '../action.ts';
import { fileArguments } from '../files.ts';
import { refSchema } from '../ids.ts';
import { LIMITS } from '../limits.ts';
import { sendExternalSchema } from '../payload.ts';
import { sealResult } from './sending.ts';

const line = z.string().max(LIMITS.phraseChars);
const recipients = z.array(line).max(LIMITS.recipients).optional();

const draftKindSchema = z.enum(['new', 'reply', 'reply_all', 'forward']);
export type DraftKind = z.infer<typeof draftKindSchema>;

const finishSchema = z.enum(['save', 'discard']);
export type Finish = z.infer<typeof finishSchema>;

const draftResult = pageResult.extend({
  /** Where the message would go, and its subject and files, as the page now has them. */
  draft: sendExternalSchema.omit({ type: true, site: true, body: true, markup: true }).optional(),
  /** After `finish`: whether the site showed that it had done so. */
  saved: z.boolean().optional(),
  discarded: z.boolean().optional(),
  notes: z.array(z.string()).optional(),
  ...sealResult.partial().shape,
});

export const draftingActions = {
  draft: {
    version: 1,
    effect: 'prepare',
    description:
      'Prepare a message in Gmail, Slack, Roundcube or another site with a profile. Never sends. Opens a composer, or takes the one that `ref` is in (to answer a message, give a `ref` in it and `as`); a second call changes only the fields given. A recipient may be a contact name. `replace` rewrites text that is already there, as in a saved draft. `url` opens the site in a new tab, which closes once the message is sent. `seal: true` also does `seal`; `finish` leaves it unsent.',
    args: z
      .strictObject({
        tab: optionalTab,
        url: url.optional(),
        browser: browserName,
        ref: refSchema.optional(),
        as: draftKindSchema.optional(),
        from: line.min(1).optional(),
        to: recipients,
        cc: recipients,
        bcc: recipients,
        subject: line.optional(),
        body: z.string().max(LIMITS.valueChars).optional(),
        format: z.enum(['text', 'markdown']).optional(),
        replace: z.boolean().optional(),
        attachments: fileArguments.optional(),
        finish: finishSchema.optional(),
        seal: z.boolean().optional(),
        abridge: z.boolean().optional(),
      })
      .refine(({ url, tab, ref }) => !url || !(tab || ref), '`url` opens a new tab, so leave out `tab` and `ref`')
      .refine(({ seal, finish }) => !seal || !finish, 'give `seal` or `finish`, not both'),
    result: draftResult,
  },
} satisfies Record<string, Action>;
