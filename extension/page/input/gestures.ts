// Finds the action point for a gesture or a key on a ref.
import { PosternError } from '../../../actions/errors.ts';
import type { ActionPoint } from '../../../actions/page-answers.ts';
import type { Interaction } from '../../../actions/policy.ts';
import type { AllowedAction } from '../../shared/page-calls/input.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { opensNewTab, submissionOf } from '../dom/submission.ts';
import { nextFrame } from '../dom/timing.ts';
import { activeElement, closest } from '../dom/tree.ts';
import { noteFocusByClick } from '../elements/drawn-editors.ts';
import { isDisabled } from '../elements/field-state.ts';
import { unreachableCause } from '../elements/hit-test.ts';
import { sentenceAbout } from '../elements/names.ts';
import { resolveRef } from '../refs/refs.ts';
import { recheck, validityOf } from './action-facts.ts';
import { registerTarget, stablePoint, waitForActionable } from './actionability.ts';
import { startMonitor } from './activity-monitor.ts';
import { installInterceptor } from './hit-target-interceptor.ts';
import { noteClicked } from './read-back.ts';
import { scrollIntoReach, unreachable } from './scroll-into-view.ts';
import { focus, hasFocus } from './text-editing.ts';

const CLICK_MS = 5000;

function isDropDown(element: Element): boolean {
  return element instanceof HTMLSelectElement && !element.multiple && element.size <= 1;
}

/** Chrome draws these pickers in a window of their own, over whatever the owner is doing. */
function refusePicker(element: Element, opensDatePicker: boolean): void {
  const isDate = element.matches('[type=date], [type=time], [type=month], [type=week], [type=datetime-local]');
  if (!closest(element, isDropDown) && !element.matches('input[type=color]') && !(isDate && opensDatePicker)) return;
  throw new PosternError('invalid_request', sentenceAbout(element, "opens a picker of Chrome's own"), {
    next: 'Set it with `fill`: a select by the label of its option.',
  });
}

/** An editor that shows no sign of being one gives itself away when a click on it focuses a hidden field. */
function watchForHiddenField(element: Element): void {
  const before = activeElement();
  const note = async (): Promise<void> => {
    await nextFrame();
    const focused = activeElement();
    if (focused && focused !== before) noteFocusByClick(element, focused);
  };
  addEventListener('click', note, { capture: true, once: true, signal: AbortSignal.timeout(CLICK_MS) });
}

/** Throws what a gesture or a key would, short of being out of reach. */
export function refuseInert(element: Element, interaction: Interaction): void {
  if (interaction !== 'hover' && isDisabled(element)) throw unreachable(element, 'it is disabled');
  const how = typeof interaction === 'object' ? interaction.key : interaction;
  if (['click', 'double', 'Enter', 'Space'].includes(how)) refusePicker(element, how === 'Space');
}

export async function prepareGesture(allowed: AllowedAction): Promise<ActionPoint> {
  const { ref, interaction } = allowed;
  const element = resolveRef(ref);
  const stillValid = validityOf(allowed, element);
  if (interaction === 'hover') return registerTarget({ element, stillValid }, await stablePoint(element));
  refuseInert(element, interaction);
  const actionPoint = await waitForActionable(element, { stillValid }).catch((thrown: unknown) => {
    resolveRef(ref); // A removal or a change says more than its being out of reach.
    throw thrown;
  });
  recheck(allowed, element);
  noteClicked(element);
  if (interaction === 'click') watchForHiddenField(element);
  const submission = interaction === 'click' ? submissionOf(element, 'click') : undefined;
  return { ...actionPoint, withNewTabKey: submission && opensNewTab(submission.window) };
}

/** Also installs the interceptor, in the same trip. For a document with none around it. */
export async function prepareAndIntercept(
  { allowed, inputId, gesture }: ParamsOf<'prepareAndIntercept'>,
  signal: AbortSignal,
): Promise<ActionPoint> {
  const actionPoint = await prepareGesture(allowed);
  signal.throwIfAborted();
  await installInterceptor({ inputId, gesture, actionPoint: actionPoint.id });
  return { ...actionPoint, inputId };
}

/** Gives the element the focus. One that cannot take it gets the key only if the focus is already inside it. */
export async function prepareKey(allowed: ParamsOf<'prepareKey'>, signal: AbortSignal): Promise<ActionPoint> {
  const element = resolveRef(allowed.ref);
  refuseInert(element, allowed.interaction);
  // A field's own suggestions or a tooltip may lie over it, and keys reach it all the same.
  const isFocused = activeElement() === element && !unreachableCause(element);
  const [point] = await Promise.all([isFocused ? { x: 0, y: 0 } : scrollIntoReach(element), startMonitor()]);
  signal.throwIfAborted();
  recheck(allowed, element);
  if (!hasFocus(element)) focus(element);
  if (!hasFocus(element)) {
    throw new PosternError('not_reachable', sentenceAbout(element, 'cannot take the focus, so no key reaches it'), {
      next: 'Press the key on a field or button inside it, or use `activate`.',
    });
  }
  return registerTarget({ element, stillValid: validityOf(allowed, element) }, point);
}
