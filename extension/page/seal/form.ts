// The page's part in sealing and submitting a form.
import { PosternError } from '../../../actions/errors.ts';
import type { ArmedForm, FormReading, TextScan } from '../../../actions/page-answers.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { handleOf, resolveHandle } from '../dom/handles.ts';
import { nextFrame } from '../dom/timing.ts';
import { activeElement } from '../dom/tree.ts';
import { isDisabled } from '../elements/field-state.ts';
import { unreachableCause } from '../elements/hit-test.ts';
import { stablePoint, waitForActionable } from '../input/actionability.ts';
import { unreachable } from '../input/scroll-into-view.ts';
import { resolveRef } from '../refs/refs.ts';
import { holdsText, scanText } from './form-confirmation.ts';
import { BUTTON, isField } from './form-group.ts';
import { isSameState, refuseIfInvalid, stateOfForm, withHashes } from './form-reading.ts';

function controlOf(handle: string): Element {
  const control = resolveHandle(handle);
  if (!control) throw new PosternError('stale_ref', 'The sealed control is no longer on the page.');
  return control;
}

/**
 * Returns the handle of a control that could submit now. It approaches the control as the click will, so that what this
 * sets off (a field that tidies itself, an offer that loads on scrolling) is sealed, and costs no approval.
 */
export async function findFormControl({ ref }: { ref: string }): Promise<string> {
  const control = resolveRef(ref);
  if ((isField(control) && !control.matches(BUTTON)) || control.matches('form, label, [type=reset]')) {
    throw new PosternError('invalid_request', `ref: ${ref} does not submit anything.`, {
      next: 'Give the ref of the button that submits the form.',
    });
  }
  const obstacle = isDisabled(control) ? 'it is disabled' : unreachableCause(control);
  if (obstacle) throw unreachable(control, obstacle);
  await leaveField(control);
  await stablePoint(control);
  return handleOf(control);
}

export function readForm({ handle }: { handle: string }): Promise<FormReading> {
  const control = controlOf(handle);
  refuseIfInvalid(control);
  return withHashes(stateOfForm(control));
}

/** The press would take the focus from a field, which may then tidy its value. */
async function leaveField(control: Element): Promise<void> {
  const focused = activeElement();
  if (!(focused instanceof HTMLElement) || !isField(focused)) return;
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
  focused.blur();
  await nextFrame();
}

/** The control then takes a click only while the form is as in the returned `reading`. */
export async function armForm({ handle, expect }: ParamsOf<'armForm'>): Promise<ArmedForm> {
  const control = controlOf(handle);
  await leaveField(control);
  const state = stateOfForm(control);
  const reading = await withHashes(state);
  let before: TextScan | undefined;
  // A confirmation that turns up ahead of the click would pass for its answer.
  const isEarly = (): boolean => expect !== undefined && !before?.found && holdsText(expect);
  const actionPoint = await waitForActionable(control, {
    stillValid: () => isSameState(state, stateOfForm(control)) && !isEarly(),
  });
  before = scanText({ expect });
  return { actionPoint, reading, before };
}
