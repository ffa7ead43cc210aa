// Gives each field of a `fill` its value, in order.
import { type Failure, failureOf, PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { Value } from '../../page/acting/fields.ts';
import type { Remainder } from '../../page/acting/fill.ts';
import type { Allowed, Description } from '../../page/acting/intent.ts';
import type { ReadBack } from '../../page/acting/read-back.ts';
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

/** `watch` is given when an earlier field has been set, whose answer this one may have to wait for. */
async function setField(context: TabContext, field: Located, allowed: Allowed, watch?: TabWatch): Promise<void> {
  const { frame, ref, value } = field;
  const begin = (mayWait: boolean): Promise<Remainder> => {
    // A dialog that this field raises is its answer, but one that is already open keeps the value out.
    const dialog = openDialog(context.tab.chromeId);
    if (dialog) throw dialogOpenError(dialog);
    context.beforeInput();
    const order = { allowed, value, deadline: context.deadline, follows: watch !== undefined, mayWait };
    return frame.call('fillField', order).catch((thrown: unknown) => {
      if (isDialogError(thrown)) return { needs: 'nothing' };
      throw thrown;
    });
  };
  await requireInReach(frame, ref);
  let rest = await begin(watch !== undefined);
  if (rest.needs === 'time' && watch) {
    await frame.call('settle');
    await awaitFetches(watch, timeLeft(context, LIMITS.settleMs), () => frame.call('settle'));
    rest = await begin(false);
  }
  if (rest.needs === 'click' && rest.isMixed) {
    acceptFiring(await fire(context, frame, rest.aim));
    rest = await begin(false);
  }
  if (rest.needs === 'click') acceptFiring(await fire(context, frame, rest.aim));
  else if (rest.needs === 'typing' || rest.needs === 'insertion') {
    const { aim, text } = rest;
    const batches =
      rest.needs === 'typing' ? [...text].map(characterSteps) : [[['Input.insertText', { text }] as Step]];
    acceptFiring(await underGuard(context, frame, aim, 'text', batches));
  }
  field.isSet = true;
}

export async function setFields(context: TabContext, watch: TabWatch, fields: Located[]): Promise<void> {
  for (const field of fields) {
    if (!field.allowed) continue;
    try {
      await setField(context, field, field.allowed, fields.some(({ isSet }) => isSet) ? watch : undefined);
    } catch (thrown) {
      field.failure = failureOf(thrown, 'outcome_unknown');
      if (!isOwnFault(thrown)) return;
    }
  }
}
