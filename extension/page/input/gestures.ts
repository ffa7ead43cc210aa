// Finds the action point for a gesture or a key on a ref.
import { PosternError } from '../../../actions/errors.ts';
import type { ActionPoint } from '../../../actions/page-answers.ts';
import type { Interaction } from '../../../actions/policy.ts';
import type { Point } from '../../shared/geometry.ts';
import type { AllowedAction } from '../../shared/page-calls/input.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { opensNewTab, submissionOf } from '../dom/submission.ts';
import { nextFrame } from '../dom/timing.ts';
import { activeElement, closest, elementAt } from '../dom/tree.ts';
import { reportLook, reportPlace } from '../elements/afterword.ts';
import { noteFocusByClick } from '../elements/drawn-editors.ts';
import { isDisabled } from '../elements/field-state.ts';
import { unreachableCause } from '../elements/hit-test.ts';
import { hoverTargetOf } from '../elements/hover-rules.ts';
import { sentenceAbout } from '../elements/names.ts';
import { expectTooltip, resolveRef } from '../refs/refs.ts';
import { recheck, validityOf } from './action-facts.ts';
import { type ActionTarget, registerTarget, stablePoint } from './actionability.ts';
import { startMonitor } from './activity-monitor.ts';
import { expectMenu } from './dom-idle.ts';
import { installInterceptor } from './hit-target-interceptor.ts';
import { FRAME, reachPoint } from './points.ts';
import { noteClicked } from './read-back.ts';
import { scrollIntoSight, unreachable } from './scroll-into-view.ts';
import { waitForStable } from './stability.ts';
import { focus, hasFocus } from './text-editing.ts';

const CLICK_MS = 5000;
const OPENS_MENU = '[aria-haspopup]:not([aria-haspopup=false], [aria-expanded=true])';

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
  if (interaction !== 'hover' && isDisabled(element)) throw unreachable(element, 'it is disabled', 'disabled');
  const how = typeof interaction === 'object' ? interaction.key : interaction;
  if (['click', 'double', 'Enter', 'Space'].includes(how)) refusePicker(element, how === 'Space');
}

/** Said at once, since no wait would show it. */
function refuseUnhovered(element: Element): void {
  if (hoverTargetOf(element)) throw unreachable(element, 'hidden');
}

async function pointFor(target: ActionTarget, at: number[] | undefined): Promise<Point> {
  const { element } = target;
  if (!at && element.matches(FRAME))
    throw unreachable(element, 'it is a frame, whose controls have refs of their own', 'other_target');
  if (!at) return stablePoint(element);
  await startMonitor();
  await scrollIntoSight(element);
  await waitForStable(element);
  return reachPoint(target, at);
}

/** Where the pointer must be for a control to show. Returns undefined if that would not help. */
export async function locateHover(ref: string): Promise<Point | undefined> {
  const target = hoverTargetOf(resolveRef(ref));
  const point = target && (await scrollIntoSight(target));
  return point && !elementAt(point.x, point.y)?.matches(FRAME) ? point : undefined;
}

export async function prepareGesture(allowed: AllowedAction): Promise<ActionPoint> {
  const { ref, interaction, at } = allowed;
  const element = resolveRef(ref);
  const target = { element, stillValid: validityOf(allowed, element) };
  refuseInert(element, interaction);
  refuseUnhovered(element);
  const point = await pointFor(target, at).catch((thrown: unknown) => {
    resolveRef(ref); // A removal or a change says more than its being out of reach.
    throw thrown;
  });
  const actionPoint = registerTarget(target, point);
  expectTooltip(element);
  if (interaction === 'hover' || element.matches(OPENS_MENU)) expectMenu();
  if (interaction === 'hover') return actionPoint;
  if (interaction === 'drag') reportPlace(element);
  else reportLook(element);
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
  refuseUnhovered(element);
  // A field's own suggestions or a tooltip may lie over it, and keys reach it all the same.
  const isFocused = activeElement() === element && !unreachableCause(element);
  const [point] = await Promise.all([isFocused ? { x: 0, y: 0 } : scrollIntoSight(element), startMonitor()]);
  signal.throwIfAborted();
  recheck(allowed, element);
  if (!hasFocus(element)) focus(element);
  if (!hasFocus(element)) {
    throw new PosternError('not_reachable', sentenceAbout(element, 'cannot take the focus, so no key reaches it'), {
      reason: 'no_focus',
      next: 'Press the key on a field or button inside it, or use `activate`.',
    });
  }
  return registerTarget({ element, stillValid: validityOf(allowed, element) }, point);
}
