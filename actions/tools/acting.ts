import * as z from 'zod';
import { type Action, optionalTab, pageResult } from '../action.ts';
import { fileArguments, fileFacts } from '../files.ts';
import { refSchema, tabIdSchema } from '../ids.ts';
import { LIMITS } from '../limits.ts';

export const KEYS = [
  'Enter',
  'Space',
  'Tab',
  'Escape',
  'Backspace',
  'Delete',
  'ArrowUp',
  'ArrowDown',
  'ArrowLeft',
  'ArrowRight',
  'Home',
  'End',
  'PageUp',
  'PageDown',
] as const;

const KEY_ERROR = `expected one of ${KEYS.join(', ')}, or a letter or digit; Control and the like go in \`modifiers\``;
const VALUE_ERROR = 'expected a text ("" clears the field), true or false, a number, or a list of labels';
const FRACTIONS = "give fractions of the element's box, from 0 to 1, and not pixels";
const MODIFIERS = ['Shift', 'Control', 'Alt', 'Meta'] as const;
export type Modifier = (typeof MODIFIERS)[number];

const modifiers = z.array(z.enum(MODIFIERS)).optional();
/** Across and down, as fractions of an element's box. */
const point = z.array(z.number().min(0, FRACTIONS).max(1, FRACTIONS)).length(2).optional();
const text = z.string().max(LIMITS.valueChars);
const fillEntry = z
  .strictObject({
    ref: refSchema,
    value: z.union([text, z.boolean(), z.number(), z.array(text)], VALUE_ERROR),
    replace: text.min(1, 'give the passage to replace; to add text, use `at`').optional(),
    at: z.enum(['start', 'end']).optional(),
    format: z.enum(['text', 'markdown']).optional(),
  })
  .refine(({ replace, at }) => replace === undefined || at === undefined, 'give `replace` or `at`, not both')
  .refine(({ format, value }) => format !== 'markdown' || typeof value === 'string', 'Markdown must be a string');
const inputResult = pageResult.extend({
  navigated: z.literal(true).optional(),
  opened: z.array(tabIdSchema).optional(),
  /** Chrome began to download a file. This is its name. */
  download: z.string().optional(),
});

export const actingActions = {
  scroll: {
    version: 1,
    effect: 'move',
    description: 'Scroll the page, or the container `ref`, in a `direction`. With `ref` alone, scroll to that element.',
    args: z.strictObject({
      tab: optionalTab,
      ref: refSchema.optional(),
      direction: z.enum(['up', 'down', 'left', 'right', 'top', 'bottom']).optional(),
    }),
    result: pageResult.extend({ moved: z.boolean().optional(), percent: z.number().optional() }),
  },
  fill: {
    version: 1,
    effect: 'change',
    description:
      'Set fields and check what landed: text and editors, selects by label, checkboxes and radios by boolean, dates as ISO. `value` replaces all, or only the one passage `replace`, or is added `at` an end. Then, if all landed, it clicks `activate` or presses `key` in the last field.',
    args: z
      .strictObject({
        fields: z.array(fillEntry).min(1).max(LIMITS.fields),
        activate: refSchema.optional(),
        key: z.enum(KEYS).optional(),
      })
      .refine(({ activate, key }) => !activate || !key, 'give `activate` or `key`, not both'),
    /** `unread` fields were set, but a dialog or a navigation came before they could be read back. `replaced` counts the characters that each whole value took the place of. */
    result: inputResult.extend({
      filled: z.number(),
      replaced: z.record(z.string(), z.number()).optional(),
      unread: z.array(refSchema).optional(),
    }),
  },
  upload: {
    version: 1,
    effect: 'change',
    description:
      'Give files to a file input, chooser button or drop zone. A file is the `sha256` of an artifact, or inline as `name` and `base64`.',
    args: z.strictObject({ ref: refSchema, files: fileArguments.min(1) }),
    result: inputResult.extend({ files: z.array(fileFacts) }),
  },
  activate: {
    version: 1,
    effect: 'change',
    description:
      'Click an element, once, or the point `at` [x, y] as fractions of its box. `select` selects that passage of its text instead. Gives what changed, so no new snapshot is needed.',
    args: z
      .strictObject({
        ref: refSchema,
        gesture: z.enum(['click', 'double', 'context', 'hover']).optional(),
        at: point,
        modifiers,
        select: text.min(1).optional(),
      })
      .refine(
        ({ select, gesture, at, modifiers }) => !select || !(gesture || at || modifiers?.length),
        '`select` gives no click, so leave out `gesture`, `at` and `modifiers`',
      ),
    result: inputResult,
  },
  download: {
    version: 1,
    effect: 'change',
    description:
      'Take the file that a link, button or embed gives (without `ref`, the one that the tab shows) as an artifact, to `read` or attach.',
    args: z.strictObject({ tab: optionalTab, ref: refSchema.optional() }),
    /** It has no file if the click raised a dialog. */
    result: inputResult.extend({ ...fileFacts.omit({ source: true }).partial().shape, type: z.string().optional() }),
  },
  press: {
    version: 1,
    effect: 'change',
    description: 'Press a key on an element. With Control, Alt or Meta, `key` may be a letter or digit.',
    args: z
      .strictObject({
        ref: refSchema,
        key: z.union([z.enum(KEYS), z.string().regex(/^[a-zA-Z0-9]$/, KEY_ERROR)], KEY_ERROR),
        modifiers,
      })
      .refine(({ key, modifiers = [] }) => key.length > 1 || modifiers.some((each) => each !== 'Shift'), {
        path: ['key'],
        error: 'a letter or digit needs Control, Alt or Meta; to type text, use `fill`',
      }),
    result: inputResult,
  },
  drag: {
    version: 1,
    effect: 'change',
    description:
      'Drag the element `ref` onto `to`, or within itself. `at` and `to_at` are points in them, as for `activate`.',
    args: z.strictObject({ ref: refSchema, to: refSchema, at: point, to_at: point }),
    result: inputResult,
  },
  dialog: {
    version: 1,
    effect: 'change',
    description: 'Answer an alert, confirm, prompt or leave-page dialog.',
    args: z.strictObject({ tab: optionalTab, accept: z.boolean(), text: text.optional() }),
    result: inputResult,
  },
} satisfies Record<string, Action>;
