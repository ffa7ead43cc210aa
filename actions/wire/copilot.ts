import * as z from 'zod';
import { tabIdSchema } from '../ids.ts';
import { LIMITS } from '../limits.ts';
import type { Methods } from './method.ts';

const text = z.string().max(LIMITS.copilotEntryChars);
const position = z.number().int().min(0);
const conversation = z.uuid();

export const promptSchema = z.string().min(1).max(LIMITS.copilotPromptChars);

export const entrySchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.enum(['owner', 'reply', 'thought', 'notice', 'error']), text }),
  z.strictObject({
    kind: z.literal('tool'),
    title: text,
    input: text.optional(),
    status: z.enum(['running', 'done', 'failed', 'stopped']),
  }),
  z.strictObject({
    kind: z.literal('permission'),
    title: text,
    input: text.optional(),
    /** `effect` is the protocol's word for an option, which the agent's `name` cannot disguise. */
    options: z.array(
      z.strictObject({ name: text, effect: z.enum(['allow_once', 'allow_always', 'reject_once', 'reject_always']) }),
    ),
    /** The index of the owner's choice. Null if the run ended first. */
    chosen: position.nullable().optional(),
  }),
]);
export type Entry = z.infer<typeof entrySchema>;

const placedSchema = z.strictObject({ position, entry: entrySchema });
export type Placed = z.infer<typeof placedSchema>;

const updateSchema = z.strictObject({
  conversation,
  running: z.boolean(),
  /** New and changed entries. With `opening`, all of them. */
  entries: z.array(placedSchema),
  /** `program` names the configured agent, if there is one. */
  opening: z.strictObject({ program: z.string().optional() }).optional(),
});
export type CopilotUpdate = z.infer<typeof updateSchema>;

const summarySchema = z.strictObject({
  id: conversation,
  started_at: z.string(),
  archived: z.boolean(),
  first_message: z.string(),
});
export type ConversationSummary = z.infer<typeof summarySchema>;

/** The name under which a conversation's agent holds its tab and shows in the journal. */
export function copilotName(conversationId: string): string {
  return `copilot-${conversationId.slice(0, 8)}`;
}

const about = z.strictObject({ conversation });

export const copilotToBrowser = {
  copilotUpdate: { params: updateSchema, result: z.void() },
} satisfies Methods;

export const copilotFromBrowser = {
  /** Comes first on each connection, with the conversations that still have a tab. The rest are archived. */
  copilotResume: { params: z.strictObject({ conversations: z.array(conversation) }), result: z.void() },
  /** Asks for a `copilotUpdate` with the whole transcript. */
  copilotOpen: { params: about, result: z.void() },
  /** Answered as the run starts. `tab` is the only one that the run can reach. */
  copilotPrompt: { params: about.extend({ tab: tabIdSchema, text: promptSchema }), result: z.void() },
  copilotAnswer: { params: about.extend({ position, option: position }), result: z.void() },
  copilotStop: { params: about, result: z.void() },
  /** Aborts the run and archives the conversation. */
  copilotClose: { params: about, result: z.void() },
} satisfies Methods;

export const copilotFromAgent = {
  /** Newest first, for `postern copilot history`. */
  conversations: { params: z.strictObject({}), result: z.array(summarySchema) },
  transcript: { params: about, result: z.array(entrySchema) },
} satisfies Methods;
