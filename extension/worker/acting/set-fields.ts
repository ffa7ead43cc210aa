// Gives each field of a `fill` its value, in order.
import { type Failure, failureOf, PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { QueuedRemainder } from '../../page/acting/field-queue.ts';
import type { Value } from '../../page/acting/fields.ts';
import type { Remainder } from '../../page/acting/fill.ts';
import type { Allowed, Description } from '../../page/acting/intent.ts';
import type { ReadBack } from '../../page/acting/read-back.ts';
import { policyChanged } from '../consent/policy.ts';
import type { TabContext } from '../context.ts';
import { dialogOpenError, isDialogError, openDialog } from '../debugger/dialogs.ts';
import type { Frame } from '../frames/frames.ts';
import { awaitFetches, timeLeft } from '../loading/arrival.ts';
import type { TabWatch } from '../loading/tab-watch.ts';
import { acceptFiring } from './aftermath.ts';
import { fire, requireInReach, underGuard } from './fire.ts';
import { characterSteps, type Step } from './input.ts';

export interface Field {
  ref: string;
  value: Value;
  frame?: Frame;
  description?: Description;
  allowed?: Allowed;
  /** The page has been given the value. */
  isSet?: boolean;
  readBack?: ReadBack;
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

type Orderable = Located & { allowed: Allowed };

/** Checks the owner's consent, and orders fields of one document. Gives the answer to each. */
function order(
  context: TabContext,
  fields: Orderable[],
  follows: boolean,
  mayWait: boolean,
): Promise<QueuedRemainder>[] {
  // A dialog that a field raises is its answer, but one that is already open keeps the value out.
  const dialog = openDialog(context.tab.chromeId);
  if (dialog) throw dialogOpenError(dialog);
  context.beforeInput();
  const { deadline } = context;
  const inBatch = { follows: true, mayWait: true, lapses: Date.now() + BATCH_MS };
  return fields.map(({ frame, allowed, value }, index) => {
    const turn = { follows, mayWait, hasNext: index < fields.length - 1, ...(index > 0 && inBatch) };
    const answer = frame.call('queueField', { allowed, value, deadline, ...turn });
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
  field: Orderable,
  first: Remainder,
  follows: boolean,
): Promise<void> {
  const { frame } = field;
  const orderAgain = (): Promise<Remainder> => order(context, [field], follows, false)[0] as Promise<Remainder>;
  let rest = first;
  if (rest.needs === 'time') {
    await frame.call('settle');
    await awaitFetches(watch, timeLeft(context, LIMITS.settleMs), () => frame.call('settle'));
    rest = await orderAgain();
  }
  if (rest.needs === 'click' && rest.isMixed) {
    acceptFiring(await fire(context, frame, rest.aim));
    rest = await orderAgain();
  }
  if (rest.needs === 'click') acceptFiring(await fire(context, frame, rest.aim));
  else if (rest.needs === 'typing' || rest.needs === 'insertion') {
    const { aim, text } = rest;
    const batches =
      rest.needs === 'typing' ? [...text].map(characterSteps) : [[['Input.insertText', { text }] as Step]];
    acceptFiring(await underGuard(context, frame, aim, 'text', batches));
  }
}

/** The fields at the head of the line that can be ordered together. One in a frame must first be brought into view. */
function batchOf(waiting: Orderable[]): Orderable[] {
  const end = waiting.findIndex(({ frame }) => frame.parent);
  return waiting.slice(0, end < 0 ? BATCH_FIELDS : Math.min(end || 1, BATCH_FIELDS));
}

/** Takes fields off the line for as long as the page goes on by itself. After a throw, the head is the field at fault. */
async function setBatch(context: TabContext, watch: TabWatch, waiting: Orderable[], follows: boolean): Promise<void> {
  const batch = batchOf(waiting);
  const [{ frame, ref }] = batch as [Orderable];
  await requireInReach(frame, ref);
  const answers = order(context, batch, follows, follows);
  const stopListening = policyChanged.on(() => void frame.call('recallFields').catch(() => undefined));
  try {
    for (const [index, field] of batch.entries()) {
      const rest = await (answers[index] as Promise<QueuedRemainder>);
      if (rest.needs === 'reorder') return;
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
  const waiting = fields.filter((field): field is Orderable => field.allowed !== undefined);
  while (waiting.length > 0) {
    const follows = fields.some(({ isSet }) => isSet);
    try {
      await setBatch(context, watch, waiting, follows);
    } catch (thrown) {
      (waiting.shift() as Orderable).failure = failureOf(thrown, 'outcome_unknown');
      if (!isOwnFault(thrown)) return;
    }
  }
}
