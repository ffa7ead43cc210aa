import * as z from 'zod';
import { type Action, browserName, exactlyOne, optionalTab, pageResult, phrase, url } from '../action.ts';
import { fileFacts } from '../files.ts';
import { tabIdSchema } from '../ids.ts';

const tabListing = pageResult.pick({ tab: true, url: true, title: true, origin: true }).extend({
  browser: z.string(),
  shared: z.literal(true).optional(),
});

export const tabActions = {
  tabs: {
    version: 1,
    effect: 'none',
    description: 'List your tabs (those you opened and those the owner shared) and the connected browsers.',
    args: z.strictObject({}),
    result: z.object({ tabs: z.array(tabListing), browsers: z.array(z.string()) }),
  },
  open: {
    version: 1,
    effect: 'move',
    description:
      'Open a URL in a new background tab and get its snapshot, or only what `find` matches. Calls without `tab` go to your last tab.',
    args: z.strictObject({
      url,
      find: phrase.optional(),
      browser: browserName.describe('Needed only if several are connected'),
    }),
    result: pageResult,
  },
  navigate: {
    version: 1,
    effect: 'move',
    description:
      'Load `url`, or `go` back, forward or reload, in place. Gives a snapshot, or what `find` matches; old refs go stale.',
    args: z
      .strictObject({
        tab: optionalTab,
        url: url.optional(),
        go: z.enum(['back', 'forward', 'reload']).optional(),
        find: phrase.optional(),
      })
      .refine(({ url, go }) => exactlyOne(url, go), { message: 'give exactly one of `url` and `go`' }),
    result: pageResult,
  },
  close: {
    version: 1,
    effect: 'none',
    description: 'Close a tab that you opened, or give back a shared one.',
    args: z.strictObject({ tab: optionalTab }),
    result: z.object({ tab: tabIdSchema, closed: z.boolean() }),
  },
  handoff: {
    version: 1,
    effect: 'none',
    description: 'Ask the owner to step in (sign in, solve a CAPTCHA). Returns when they are done.',
    args: z.strictObject({ tab: optionalTab, reason: phrase }),
    result: pageResult,
  },
  artifacts: {
    version: 1,
    effect: 'none',
    description: 'List the files that the owner staged or you downloaded. `request` asks the owner to pick one.',
    args: z.strictObject({ request: z.union([phrase, z.boolean()]).optional().describe('Which file you need') }),
    result: z.object({ artifacts: z.array(fileFacts), picked: z.array(fileFacts).optional() }),
  },
} satisfies Record<string, Action>;
