import * as z from 'zod';
import { shortName } from '../action.ts';
import { fileFacts, loadedFile } from '../files.ts';
import { tabIdSchema } from '../ids.ts';
import { journalEntrySchema, journalQuerySchema, journalScopeSchema } from '../journal.ts';
import { LIMITS } from '../limits.ts';
import { policySchema } from '../policy.ts';
import { replySchema } from '../reply.ts';
import type { Methods } from './method.ts';

/** The extension sends this whole, after each change and before any reply that depends on it. */
const browserStateSchema = z.strictObject({
  name: shortName,
  policy: policySchema,
  /** A shared tab that no agent has used yet has no owner. */
  tabs: z.array(z.strictObject({ tab: tabIdSchema, owner: z.string().nullable(), origin: z.string() })),
});
export type BrowserState = z.infer<typeof browserStateSchema>;

const commandSchema = z.strictObject({
  /** The bridge's one-use grant for this operation, as its journal names it. */
  grant: z.string(),
  agent: shortName,
  action: z.string(),
  version: z.number(),
  /** As the agent gave them, less any `base64`. */
  args: z.unknown(),
  /** Absent for `tabs`, `open` and `artifacts`. */
  tab: tabIdSchema.optional(),
  /** The content of `files` or `attachments`, in order. */
  files: z.array(loadedFile).max(LIMITS.files).optional(),
  /** What is left of the call's 25 seconds. */
  withinMs: z.number(),
});
export type Command = z.infer<typeof commandSchema>;

/** `refusal` is absent if the browser lets the debugger attach. */
export const debuggerTrialSchema = z.strictObject({ refusal: z.string().optional() });
export type DebuggerTrial = z.infer<typeof debuggerTrialSchema>;

const versions = { version: z.string(), actions: z.record(z.string(), z.number()) };

export const coreToBrowser = {
  run: { params: commandSchema, result: replySchema },
  /** The bridge refused a site: leave the owner a request to allow it. */
  requestSite: { params: z.strictObject({ agent: shortName, origin: z.string() }), result: z.void() },
  /** Turn "Enabled" off. Nothing on the channel turns it on. */
  pause: { params: z.strictObject({}), result: z.void() },
  /** Attaches to a blank tab for a moment, for `postern doctor`. */
  tryDebugger: { params: z.strictObject({}), result: debuggerTrialSchema },
  /** The agents that are connected now, to whom the owner can hand a tab. */
  agents: { params: z.strictObject({ agents: z.array(shortName) }), result: z.void() },
} satisfies Methods;

export const coreFromBrowser = {
  /** The first message. The bridge sends no command before the first `state` that follows it. */
  hello: {
    /** `url` is where this browser reaches the bridge. Behind a forward, that is not the bridge's own port. */
    params: z.object({ ...versions, url: z.string().max(LIMITS.urlChars).optional() }),
    result: z.object({ ...versions, browser: z.number().int(), pause: z.boolean() }),
  },
  state: { params: browserStateSchema, result: z.void() },
  keepAlive: { params: z.strictObject({}), result: z.void() },
  /** A decision made in the extension, for the journal. */
  record: { params: journalEntrySchema.omit({ at: true, browser: true }), result: z.void() },
  /** This browser's latest journal entries, newest first. */
  activity: { params: journalQuerySchema, result: z.array(journalEntrySchema) },
  activityScope: { params: z.strictObject({}), result: journalScopeSchema },
  /** A file that the owner picked for an agent. An older extension does not say which. */
  stage: {
    params: loadedFile.pick({ name: true, bytes: true }).extend({ agent: shortName.optional() }),
    result: fileFacts,
  },
  unpair: { params: z.strictObject({}), result: z.void() },
} satisfies Methods;
