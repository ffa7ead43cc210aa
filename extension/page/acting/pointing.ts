// Aims the gestures and keys that an agent gives by ref.
import { PosternError } from '../../../actions/errors.ts';
import { describe } from '../dom/names.ts';
import { barrierOf } from '../dom/reach.ts';
import { resolveRef } from '../dom/refs.ts';
import { isDisabled } from '../dom/state.ts';
import { activeElement, closest } from '../dom/tree.ts';
import { type Aim, aimAt, restingPoint, takeAim } from './aim.ts';
import { opensNewTab } from './background.ts';
import { type Gesture, postGuard } from './guard.ts';
import { type Allowed, recheck, validityOf } from './intent.ts';
import { wake } from './presence.ts';
import { noteClicked } from './read-back.ts';
import { reveal, unreachable } from './reveal.ts';
import { submissionOf } from './submission.ts';
import { focus, hasFocus } from './text.ts';

function isDropDown(element: Element): boolean {
  return element instanceof HTMLSelectElement && !element.multiple && element.size <= 1;
}

/** Chrome draws these pickers in a window of their own, over whatever the owner is doing. */
function refusePicker(element: Element, opensDatePicker: boolean): void {
  const isDate = element.matches('[type=date], [type=time], [type=month], [type=week], [type=datetime-local]');
  if (!closest(element, isDropDown) && !element.matches('input[type=color]') && !(isDate && opensDatePicker)) return;
  throw new PosternError('invalid_request', `The ${describe(element)} opens a picker of Chrome's own.`, {
    next: 'Set it with `fill`: a select by the label of its option.',
  });
}

export async function aimGesture(allowed: Allowed): Promise<Aim> {
  const { ref, interaction } = allowed;
  const element = resolveRef(ref);
  const stillValid = validityOf(allowed, element);
  if (interaction === 'hover') return takeAim({ element, stillValid }, await restingPoint(element));
  if (interaction === 'click' || interaction === 'double') refusePicker(element, false);
  const aim = await aimAt(element, { stillValid }).catch((thrown: unknown) => {
    resolveRef(ref); // A removal or a change says more than its being out of reach.
    throw thrown;
  });
  recheck(allowed, element);
  noteClicked(element);
  const submission = interaction === 'click' ? submissionOf(element, 'click') : undefined;
  return { ...aim, withNewTabKey: submission && opensNewTab(submission.window) };
}

/** Aims, and posts the guard in the same trip. For a document with none around it. */
export async function aimAndGuard(
  { allowed, shot, gesture }: { allowed: Allowed; shot: string; gesture: Gesture },
  signal: AbortSignal,
): Promise<Aim> {
  const aim = await aimGesture(allowed);
  signal.throwIfAborted();
  await postGuard({ shot, gesture, aim: aim.id });
  return { ...aim, shot };
}

/** Gives the element the focus. One that cannot take it gets the key only if the focus is already inside it. */
export async function aimKey(allowed: Allowed & { interaction: { key: string } }, signal: AbortSignal): Promise<Aim> {
  const element = resolveRef(allowed.ref);
  const { key } = allowed.interaction;
  if (isDisabled(element)) throw unreachable(element, 'it is disabled');
  if (key === 'Enter' || key === 'Space') refusePicker(element, key === 'Space');
  // A field's own suggestions or a tooltip may lie over it, and keys reach it all the same.
  const isFocused = activeElement() === element && !barrierOf(element);
  const [point] = await Promise.all([isFocused ? { x: 0, y: 0 } : reveal(element), wake()]);
  signal.throwIfAborted();
  recheck(allowed, element);
  if (!hasFocus(element)) focus(element);
  if (!hasFocus(element)) {
    throw new PosternError('not_reachable', `The ${describe(element)} cannot take the focus, so no key reaches it.`, {
      next: 'Press the key on a field or button inside it, or use `activate`.',
    });
  }
  return takeAim({ element, stillValid: validityOf(allowed, element) }, point);
}
