import * as z from 'zod';
import { type Action, exactlyOne, optionalTab, pageResult, phrase, sha256Hex, shortName, waitMs } from '../action.ts';
import { placeInFile } from '../files.ts';
import { refSchema } from '../ids.ts';
import { LIMITS } from '../limits.ts';

const within = refSchema.optional();
const cursor = shortName.optional();

export const seeingActions = {
  snapshot: {
    version: 1,
    effect: 'observe',
    description:
      'See the page as a tree with refs (like e11k) to act on. `find` searches the whole page for a name or text; `within` is a ref; `cursor` continues a cut result.',
    args: z.strictObject({
      tab: optionalTab,
      within,
      find: phrase.optional(),
      cursor,
      max_bytes: z.number().int().min(256).max(LIMITS.maxSnapshotBytes).optional(),
    }),
    result: pageResult,
  },
  read: {
    version: 1,
    effect: 'observe',
    description:
      'Read the visible content as Markdown, or only what is `within` a ref. Within a field: its exact text. With `artifact` (a sha256): that file.',
    args: z
      .strictObject({ tab: optionalTab, within, cursor, artifact: sha256Hex.optional() })
      .refine(({ within, artifact }) => !within || !artifact, 'give `within` or `artifact`, not both')
      .refine(
        ({ cursor, artifact }) => !cursor || !artifact || placeInFile({ cursor })?.sha256 === artifact,
        'this `cursor` is not from that `artifact`',
      ),
    /** The further keys are for a field's text. A file has no `tab`, and gives `name`, `type`, `chars` and `note`. */
    result: pageResult.extend({
      /** Its length, over all pages. */
      chars: z.number().optional(),
      /** The field may hold more. */
      partial: z.literal(true).optional(),
      /** Its lines end in CR LF, which is given as LF. */
      crlf: z.literal(true).optional(),
      /** Characters that cannot be shown are spelled as JSON does. */
      escaped: z.literal(true).optional(),
    }),
  },
  screenshot: {
    version: 1,
    effect: 'observe',
    description: 'Take a picture of the tab, or of one element.',
    args: z.strictObject({ tab: optionalTab, ref: refSchema.optional() }),
    result: pageResult,
  },
  wait: {
    version: 1,
    effect: 'observe',
    description: 'Wait until `text` appears, text is `gone`, or `ref` is in `state`. At most 25 s.',
    args: z
      .strictObject({
        tab: optionalTab,
        text: phrase.optional(),
        gone: phrase.optional(),
        ref: refSchema.optional(),
        state: z.enum(['visible', 'hidden', 'enabled', 'disabled', 'checked', 'unchecked']).optional(),
        timeout_ms: waitMs,
      })
      .refine(({ text, gone, ref, state }) => exactlyOne(text, gone, ref) && !ref === !state, {
        message: 'give exactly one of `text`, `gone`, or `ref` with `state`',
      }),
    result: pageResult,
  },
} satisfies Record<string, Action>;
