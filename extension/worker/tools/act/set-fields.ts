// Gives each field of a `fill` its value, in order.
import { type Failure, failureOf, PosternError } from '../../../../actions/errors.ts';
import { LIMITS } from '../../../../actions/limits.ts';
import type {
  ActionFacts,
  AllowedAction,
  FieldEntry,
  QueuedRemainder,
  ReadBack,
  Remainder,
} from '../../../shared/page-calls/input.ts';
import type { TabContext } from '../../core/context.ts';
import { isDialogError, throwIfDialogOpen } from '../../core/dialogs.ts';
import type { Frame } from '../../core/frame.ts';
import { requireInReach } from '../../core/frame-geometry.ts';
import { DocumentGone } from '../../platform/page-port.ts';
import type { TabWatch } from '../navigate/tab-watch.ts';
import { awaitFetches, timeLeft } from '../navigate/wait-for-navigation.ts';
import { acceptInput } from './action-result.ts';

export interface Field {
  ref: string;
  entry: FieldEntry;
  frame?: Frame;
  description?: ActionFacts;
  allowed?: AllowedAction;
  /** The page has been given the value. */
  isSet?: boolean;
  readBack?: ReadBack;
  /** Whether a field that changed, but not as it should, has its earlier text again. */
  isRestored?: boolean;
  failure?: Failure;
}
export type Located = Field & { frame: Frame };

const BATCH_FIELDS = 16;
/** How long a check of the owner's consent is good for. Any change of theirs recalls the batch at once. */
const BATCH_MS = 100;
/** The field has its value, and those behind it in the batch do not. */
const RAISED_DIALOG: Remainder = { needs: 'nothing' };

/** Refusals that concern one field. After any other, the rest are not tried. */
const OWN_FAULTS = new Set([
  'stale_ref',
  'element_changed',
  'not_reachable',
  'not_editable',
  'fill_rejected',
  'secret_field',
]);

export function isOwnFault(thrown: unknown): thrown is PosternError {
  return thrown instanceof PosternError && OWN_FAULTS.has(thrown.code);
}

type AllowedField = Located & { allowed: AllowedAction };

/** Sends fields of one document to the page together. Returns the answer to each. */
function requestFields(
  context: TabContext,
  fields: AllowedField[],
  follows: boolean,
  mayWait: boolean,
): Promise<QueuedRemainder>[] {
  // A dialog that a field raises is its answer, but one that is already open keeps the value out.
  throwIfDialogOpen(context);
  // A page's monotonic clock has another origin.
  const deadline = Date.now() + context.deadline - performance.now();
  const inBatch = { follows: true, mayWait: true, lapses: Date.now() + BATCH_MS };
  return fields.map(({ frame, allowed, entry }, index) => {
    const turn = { follows, mayWait, hasNext: index < fields.length - 1, ...(index > 0 && inBatch) };
    const answer = context.input.call(frame, 'queueField', { allowed, entry, deadline, ...turn });
    const taken = answer.catch((thrown: unknown): QueuedRemainder => {
      if (isDialogError(thrown)) return RAISED_DIALOG;
      throw thrown;
    });
    taken.catch(() => undefined);
    return taken;
  });
}

/** Does what the page could not do by itself. */
async function complete(
  context: TabContext,
  watch: TabWatch,
  field: AllowedField,
  first: Remainder,
  follows: boolean,
): Promise<void> {
  const { frame } = field;
  const requestAgain = (): Promise<Remainder> =>
    requestFields(context, [field], follows, false)[0] as Promise<Remainder>;
  let rest = first;
  if (rest.needs === 'time') {
    await frame.call('waitForDomIdle');
    await awaitFetches(watch, timeLeft(context, LIMITS.settleMs), () => frame.call('waitForDomIdle'));
    rest = await requestAgain();
  }
  if (rest.needs === 'click' && rest.isMixed) {
    acceptInput(await context.input.gesture(frame, rest.actionPoint));
    rest = await requestAgain();
  }
  if (rest.needs === 'click') acceptInput(await context.input.gesture(frame, rest.actionPoint));
  if (rest.needs === 'typing') acceptInput(await context.input.type(frame, rest.actionPoint, rest.text));
  if (rest.needs === 'insertion') acceptInput(await context.input.insertText(frame, rest.actionPoint, rest.text));
  if (rest.needs === 'insertion' || rest.needs === 'check') {
    await context.input.call(frame, 'checkEdit', field.ref).catch((thrown: unknown) => {
      if (!isDialogError(thrown) && !(thrown instanceof DocumentGone)) throw thrown;
    });
  }
}

/** The fields at the head of the line that can be sent together. One in a frame must first be brought into view. */
function batchOf(waiting: AllowedField[]): AllowedField[] {
  const end = waiting.findIndex(({ frame }) => frame.parent);
  return waiting.slice(0, end < 0 ? BATCH_FIELDS : Math.min(end || 1, BATCH_FIELDS));
}

/** Takes fields off the line for as long as the page goes on by itself. After a throw, the head is the field at fault. */
async function setBatch(
  context: TabContext,
  watch: TabWatch,
  waiting: AllowedField[],
  follows: boolean,
): Promise<void> {
  const batch = batchOf(waiting);
  const [{ frame, ref }] = batch as [AllowedField];
  await requireInReach(frame, ref);
  const answers = requestFields(context, batch, follows, follows);
  const stopListening = context.onPolicyChange(() => void frame.call('recallFields').catch(() => undefined));
  try {
    for (const [index, field] of batch.entries()) {
      const rest = await (answers[index] as Promise<QueuedRemainder>);
      if (rest.needs === 'recheck') return;
      await complete(context, watch, field, rest, follows || index > 0);
      field.isSet = true;
      waiting.shift();
      if (rest.needs !== 'nothing' || rest === RAISED_DIALOG) return;
    }
  } finally {
    stopListening();
  }
}

export async function setFields(context: TabContext, watch: TabWatch, fields: Located[]): Promise<void> {
  const waiting = fields.filter((field): field is AllowedField => field.allowed !== undefined);
  while (waiting.length > 0) {
    const follows = fields.some(({ isSet }) => isSet);
    try {
      await setBatch(context, watch, waiting, follows);
    } catch (thrown) {
      (waiting.shift() as AllowedField).failure = failureOf(thrown, 'outcome_unknown');
      if (!isOwnFault(thrown)) return;
    }
  }
}
