// What a page's script answers on the path of a send. It shares a process with the site, so the worker parses these.
import * as z from 'zod';
import { UNREACHABLE_REASONS, type UnreachableReason } from './errors.ts';
import { markupNotesSchema, sendExternalSchema, submitFormSchema } from './payload.ts';
import { type Confirmation, EVIDENCE, type Evidence, UNKNOWN_REASONS, type UnknownReason } from './reasons.ts';

const point = z.object({ x: z.number(), y: z.number() });
const actionPoint = point.extend({
  id: z.number(),
  /** Holding the new-tab key is the only way to keep what this opens in the background. */
  withNewTabKey: z.boolean().optional(),
  /** Set when the interceptor is already installed, under this ID. */
  inputId: z.string().optional(),
});
const inputFault = z.object({
  code: z.enum(['element_changed', 'not_reachable']),
  cause: z.string(),
  reason: z.enum(Object.keys(UNREACHABLE_REASONS) as UnreachableReason[]).optional(),
});
/** How much of a gesture the element got, and why the rest was blocked. */
const verdict = z.object({ got: z.enum(['nothing', 'part', 'all']), fault: inputFault.optional() });

/** What a digest must cover and an agent may not see: hidden and secret values, attachment rows. */
const concealed = z.array(z.string());
const messageReading = z.object({ payload: sendExternalSchema, notes: markupNotesSchema.optional(), concealed });
const formReading = submitFormSchema.omit({ type: true, site: true, expect: true }).extend({ concealed });
/** Each is the page's own words. */
const textScan = z.object({
  lines: z.array(z.string()),
  /** What says `expect`. */
  found: z.string().optional(),
  /** The sealed words, where they stand as new content. */
  echo: z.object({ words: z.string(), isFormEmptied: z.boolean() }).optional(),
  /** Lines that are marked as errors, and lines that only sound like a refusal. */
  errors: z.array(z.string()),
  doubts: z.array(z.string()),
});
/** What tells the sealed words coming back from words that were there anyway. */
const echoQuery = z.object({
  /** The lines that an agent typed, and those of them that the page did not hold. */
  typed: z.array(z.string()),
  phrases: z.array(z.string()),
  /** Each field's longest. A form that is kept has these, where a saved page may repeat a heading in a link. */
  longest: z.array(z.string()),
  /** Those that were worked into a longer text, which is no list of older items. */
  edits: z.array(z.string()),
  /** The names of the form's text fields. */
  fieldNames: z.array(z.string()),
  address: z.string(),
});
const armedForm = z.object({ actionPoint, reading: formReading, before: textScan, echo: echoQuery });
/** `loadedAt` is on the `Date.now()` clock. */
const documentFacts = z.object({ loadedAt: z.number(), protocol: z.string(), draftId: z.string().optional() });
const unknownReason = z.enum(Object.keys(UNKNOWN_REASONS) as UnknownReason[]);
const evidence = z.enum(Object.keys(EVIDENCE) as Evidence[]).exclude(['owner']);
const appeared = z.string().optional();
const confirmation: z.ZodType<Confirmation> = z.discriminatedUnion('outcome', [
  z.object({ outcome: z.literal('sent'), evidence, appeared }),
  z.object({ outcome: z.literal('unknown'), reason: unknownReason, appeared }),
]);

/** Where to send trusted input, in the viewport of the element's frame. */
export type ActionPoint = z.infer<typeof actionPoint>;
export type InputFault = z.infer<typeof inputFault>;
export type Verdict = z.infer<typeof verdict>;
export type MessageReading = z.infer<typeof messageReading>;
export type FormReading = z.infer<typeof formReading>;
export type TextScan = z.infer<typeof textScan>;
export type EchoQuery = z.infer<typeof echoQuery>;
export type DocumentFacts = z.infer<typeof documentFacts>;
export type ArmedForm = z.infer<typeof armedForm>;

/** By the name of the call. */
export const PAGE_ANSWERS = {
  ownOrigin: z.string(),
  pointThroughFrame: point,
  awaitVerdict: verdict,
  removeInterceptor: verdict,
  recogniseSite: z.string().optional(),
  readAccount: z.string(),
  composerToSeal: z.string().optional(),
  readSealed: messageReading,
  armSend: actionPoint,
  awaitConfirmation: confirmation.optional(),
  awaitClosing: confirmation.optional(),
  findFormControl: z.string(),
  readForm: formReading,
  armForm: armedForm,
  scanText: textScan,
  watchText: textScan,
  documentFacts,
  wasWorked: z.boolean(),
};
