import * as z from 'zod';
import { sha256Hex, shortName } from '../action.ts';
import { failureSchema } from '../failure.ts';
import { fileFacts, loadedFile } from '../files.ts';
import { journalEntrySchema } from '../journal.ts';
import { switchesSchema } from '../policy.ts';
import { replySchema } from '../reply.ts';
import { debuggerTrialSchema } from './browser.ts';
import type { Methods } from './method.ts';

const nothing = z.strictObject({});
const versions = { version: z.string(), actions: z.record(z.string(), z.number()) };

/** The outcome of an earlier call whose reply outlived its caller. */
const lateResultSchema = z.object({ action: z.string(), tab: z.string().optional(), outcome: z.string() });
export type LateResult = z.infer<typeof lateResultSchema>;

const answerSchema = z.intersection(
  z.union([z.object({ reply: replySchema }), z.object({ failure: failureSchema })]),
  z.object({ late: z.array(lateResultSchema).optional() }),
);
export type Answer = z.infer<typeof answerSchema>;

const statusSchema = z.object({
  pid: z.number(),
  port: z.number(),
  version: z.string(),
  agents: z.array(z.string()),
  browsers: z.array(
    z.object({
      name: z.string(),
      connected: z.boolean(),
      version: z.string().optional(),
      switches: switchesSchema.optional(),
    }),
  ),
});
export type Status = z.infer<typeof statusSchema>;

export const coreFromAgent = {
  /** The first message. `agent` is absent for a command that calls no tool; `binding` ties a copilot to its tab. */
  hello: {
    params: z.object({ ...versions, agent: shortName.optional(), binding: z.string().optional() }),
    result: z.object(versions),
  },
  /** `files` carries what the client read from its `--artifacts` folder, to be matched by hash. */
  call: {
    params: z.strictObject({
      action: z.string(),
      version: z.number(),
      args: z.unknown(),
      files: z.array(loadedFile).optional(),
    }),
    result: answerSchema,
  },
  status: { params: nothing, result: statusSchema },
  tryDebugger: { params: z.strictObject({ browser: z.string() }), result: debuggerTrialSchema },
  /** `port` is the browser's end of an SSH forward, where that differs from the bridge's own port. */
  proof: {
    params: z.strictObject({ port: z.number().int().min(1).max(65_535).optional() }),
    result: z.object({ proof: z.string(), page: z.string(), expires_at: z.string() }),
  },
  journal: {
    params: z.strictObject({ limit: z.number().int().min(1), agent: z.string().optional() }),
    result: z.array(journalEntrySchema),
  },
  addArtifact: { params: loadedFile.pick({ name: true, bytes: true }), result: fileFacts },
  /** `agent` is the one that a file was given to. A file without it is common. */
  listArtifacts: { params: nothing, result: z.array(fileFacts.extend({ agent: z.string().optional() })) },
  removeArtifact: { params: z.strictObject({ sha256: sha256Hex }), result: z.boolean() },
  /** Returns the names of the browsers paused. One that is away is paused when it returns. */
  pause: { params: nothing, result: z.array(z.string()) },
  /** Ends one browser's pairing, or all. Returns their names. */
  unpair: { params: z.strictObject({ browser: z.string().optional() }), result: z.array(z.string()) },
  /** Replaces the bridge's and the agents' keys, which ends every pairing. */
  rotate: { params: nothing, result: z.array(z.string()) },
  /** Lets dispatched sends finish, then exits. */
  stop: { params: nothing, result: z.void() },
} satisfies Methods;
