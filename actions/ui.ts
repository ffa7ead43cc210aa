// The RPC from the extension's own pages to its worker. None of it is on the channel.
import * as z from 'zod';
import { sha256Hex, shortName } from './action.ts';
import { tabIdSchema } from './ids.ts';
import { journalEntrySchema, journalQuerySchema, journalScopeSchema } from './journal.ts';
import { LIMITS } from './limits.ts';
import type { OutboxEntry } from './outbox.ts';
import { modeSchema, siteSchema, switchesSchema } from './policy.ts';
import { importVerdict, profileSummarySchema } from './profile-summary.ts';
import { promptSchema } from './wire/copilot.ts';
import { siteReportSchema } from './wire/site-check.ts';

export type UiPage = 'popup' | 'approvals' | 'options' | 'copilot';

function from<Shape extends z.ZodRawShape>(
  pages: UiPage[],
  shape: Shape,
): { pages: UiPage[]; params: z.ZodObject<Shape, z.core.$strict>; result: z.ZodVoid } {
  return { pages, params: z.strictObject(shape), result: z.void() };
}

const id = z.string();
const origin = z.string();
const origins = z.array(origin);
const chromeId = z.number().int();
const index = z.number().int().min(0);
/** For the agent, with a denial. */
const note = z.string().trim().min(1).max(LIMITS.phraseChars).optional();
const pageNode = z.object({ frameId: index, documentId: id, handle: id });
const pickedFiles = z
  .array(z.strictObject({ name: shortName, data: z.string() }))
  .min(1)
  .max(LIMITS.files);

/** Each request names the pages that may make it. */
export const UI_REQUESTS = {
  answerSend: from(['approvals'], { id, digest: sha256Hex, approve: z.boolean(), note }),
  /** Returns false if the draft reads as it did before. */
  takeEdit: { ...from(['approvals'], { id }), result: z.boolean() },
  settleSend: from(['approvals'], { id, sent: z.boolean() }),
  /** `once` is also a handoff's "Done". */
  answer: from(['approvals'], { id, answer: z.enum(['once', 'hour', 'deny']), note }),
  /** Each file's `data` is base64. */
  answerFile: from(['approvals'], { id, files: pickedFiles }),
  outbox: {
    ...from(['approvals'], { search: z.string(), limit: index }),
    result: z.object({ entries: z.array(z.custom<OutboxEntry>()), total: z.number() }),
  },
  dismiss: from(['approvals'], { id }),
  shareAgain: from(['approvals'], {}),
  markSeen: from(['approvals'], { id }),
  clearOutbox: from(['approvals'], {}),
  declineSites: from(['approvals'], { origins }),

  /**
   * Send this first, then call `permissions.request` for `ORIGIN/*` in the same gesture. Chrome's prompt can close the
   * page, so the worker finishes once the permission is there. `chromeId` is the tab in which to recognise a profile.
   */
  allowSites: from(['popup', 'approvals', 'options', 'copilot'], {
    origins,
    hour: z.boolean(),
    chromeId: chromeId.optional(),
  }),
  setMode: from(['popup', 'options', 'approvals'], { origin, mode: modeSchema }),
  revealTab: from(['popup', 'approvals'], { tab: tabIdSchema, control: pageNode.optional() }),

  pair: from(['popup'], { url: z.string(), code: z.string() }),
  setSwitch: from(['popup', 'approvals'], { name: switchesSchema.keyof(), on: z.boolean() }),
  setDevelopment: from(['popup'], { origin, on: z.boolean() }),
  /** Lets a profile that was recognised late free browsing and drafting too. */
  confirmProfile: from(['popup'], { origin }),
  shareTab: from(['popup'], { chromeId }),
  takeBackTab: from(['popup'], { tab: tabIdSchema }),
  handTab: from(['popup'], { tab: tabIdSchema, agent: shortName }),
  checkSite: { ...from(['popup'], { chromeId }), result: siteReportSchema },
  /** Returns a sentence for the owner. */
  sendPage: { ...from(['popup'], { chromeId, note: z.string().max(LIMITS.phraseChars) }), result: z.string() },

  unpair: from(['options'], {}),
  rename: from(['options'], { name: shortName }),
  removeSite: from(['options'], { origin }),
  /** Undoes a removal, as `allowSites` would allow. `site` is as the page last had it. */
  restoreSite: from(['options'], { site: siteSchema }),
  removeGrant: from(['options', 'popup'], { id }),
  activity: {
    ...from(['options'], journalQuerySchema.shape),
    result: journalScopeSchema.extend({ entries: z.array(journalEntrySchema.extend({ deed: z.string().optional() })) }),
  },
  listProfiles: { ...from(['options'], {}), result: z.array(profileSummarySchema) },
  /** Says what a file would allow. Stores nothing. */
  previewProfile: { ...from(['options'], { text: z.string() }), result: importVerdict },
  /** Stores it, in place of any profile with the same ID. */
  importProfile: { ...from(['options'], { text: z.string() }), result: importVerdict },
  exportProfile: { ...from(['options'], { id }), result: z.strictObject({ fileName: z.string(), text: z.string() }) },
  removeProfile: from(['options'], { id }),

  teachSite: from(['popup'], { chromeId }),
  /** What the last teaching would allow, until the owner has answered it. */
  taughtProfile: { ...from(['options'], {}), result: z.strictObject({ id, verdict: importVerdict }).nullable() },
  answerTaught: from(['options'], { id, accept: z.boolean() }),
  /** Remembers the control of a waiting request. */
  alwaysAllow: from(['approvals'], { id }),
  listControls: { ...from(['options'], {}), result: z.array(z.strictObject({ id, origin, label: z.string() })) },
  forgetControl: from(['options'], { id }),
  /** Lets a kind of request, or a channel, that "Guard" has shown pass from now on. */
  markLookUp: from(['approvals', 'popup'], { id }),
  forgetLookUp: from(['options'], { id }),

  copilotPrompt: from(['copilot'], { chromeId, text: promptSchema }),
  /** Answers a question of the copilot's own agent, never one of Postern's. */
  copilotAnswer: from(['copilot'], { chromeId, position: index, option: index }),
  copilotStop: from(['copilot'], { chromeId }),
  copilotRefresh: from(['copilot'], { chromeId }),
  copilotRestart: from(['copilot'], { chromeId }),
};

export type UiRequests = typeof UI_REQUESTS;
