import * as z from 'zod';
import { sha256Hex } from './action.ts';
import { fileSource } from './files.ts';

const addresses = z.array(z.string());

const sealedFileSchema = z.strictObject({
  name: z.string(),
  /** Bytes for a file that Postern uploaded; otherwise the size as the page shows it. */
  size: z.union([z.number(), z.string()]),
  /** Null when Postern did not upload it, so that its content is unverified. */
  sha256: sha256Hex.nullable(),
  /** Set for a file that the agent downloaded. */
  source: fileSource.optional(),
});
export type SealedFile = z.infer<typeof sealedFileSchema>;

/** A mail or a chat message, as read from the page. Mail has the address headers; chat has `channel`. */
export const sendExternalSchema = z.strictObject({
  type: z.literal('SendExternal'),
  site: z.string(),
  account: z.string(),
  /** The name that the page shows for an `account` that is an ID. */
  account_name: z.string().optional(),
  from: z.string().optional(),
  to: addresses.optional(),
  cc: addresses.optional(),
  bcc: addresses.optional(),
  reply_to: addresses.optional(),
  followup_to: addresses.optional(),
  channel: z.string().optional(),
  /** The name that the page shows for `channel`. */
  channel_name: z.string().optional(),
  thread: z.string().optional(),
  also_to_channel: z.boolean().optional(),
  subject: z.string().optional(),
  /** The whole body as plain text, signature and quote included. */
  body: z.string(),
  /** The body's HTML, where the editor has any. */
  markup: z.string().optional(),
  attachments: z.array(sealedFileSchema),
  /** The composer's other settings, such as a priority or a return receipt. */
  options: z.array(z.strictObject({ label: z.string(), value: z.string() })).optional(),
});
export type SendExternal = z.infer<typeof sendExternalSchema>;

const sealedFieldSchema = z.strictObject({
  label: z.string(),
  /** What the page calls it, where `label` is the heading of its row. */
  name: z.string().optional(),
  /** For a secret field, only "filled" or "empty". */
  value: z.string(),
  secret: z.literal(true).optional(),
  files: z.array(sealedFileSchema).optional(),
  /** An agent set it, and it is now folded away, or is no longer among the control's fields. */
  set_earlier: z.literal(true).optional(),
});

/** A form on any other site. Hidden fields are counted here and covered by the digest. */
export const submitFormSchema = z.strictObject({
  type: z.literal('SubmitForm'),
  site: z.string(),
  method: z.string(),
  target: z.string(),
  control: z.string(),
  /** The key that is pressed in `control`, in place of a click. */
  key: z.literal('Enter').optional(),
  fields: z.array(sealedFieldSchema),
  hidden_fields: z.number(),
  /** The visible text around the control, such as a total. */
  context: z.string(),
  expect: z.string().optional(),
});
export type SubmitForm = z.infer<typeof submitFormSchema>;

export const payloadSchema = z.discriminatedUnion('type', [sendExternalSchema, submitFormSchema]);
export type Payload = z.infer<typeof payloadSchema>;

/** What a body's markup holds beyond its plain text, for the owner to see before approving. */
export const markupNotesSchema = z.strictObject({
  links: z.array(z.strictObject({ text: z.string(), target: z.string() })),
  images: z.array(z.string()),
  hiddenText: z.array(z.string()),
});
export type MarkupNotes = z.infer<typeof markupNotesSchema>;
