// The page's part in sealing and submitting a form.
import { PosternError } from '../../../actions/errors.ts';
import type { ArmedForm, FormReading, TextScan } from '../../../actions/page-answers.ts';
import { says } from '../../shared/confirmation-text.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { handleOf, resolveHandle } from '../dom/handles.ts';
import { nextFrame } from '../dom/timing.ts';
import { activeElement } from '../dom/tree.ts';
import { isDisabled } from '../elements/field-state.ts';
import { unreachableCause } from '../elements/hit-test.ts';
import { stablePoint, waitForActionable } from '../input/actionability.ts';
import { unreachable } from '../input/scroll-into-view.ts';
import { focus, hasFocus } from '../input/text-editing.ts';
import { resolveRef } from '../refs/refs.ts';
import { unwatchControl } from './control-watch.ts';
import { echoQueryFor } from './echo.ts';
import { heldText, scanText } from './form-confirmation.ts';
import { noteTypedInTab, typedIn } from './form-fields.ts';
import { BUTTON, groupOf, isField } from './form-group.ts';
import { isSameState, refuseIfInvalid, stateOfForm, withHashes } from './form-reading.ts';
import { forgetSurroundings } from './harmless-change.ts';

function controlOf(handle: string): Element {
  const control = resolveHandle(handle);
  if (!control) throw new PosternError('stale_ref', 'The sealed control is no longer on the page.');
  return control;
}

/**
 * Returns the handle of a control that could submit now. It approaches the control as the click will, so that what this
 * sets off (a field that tidies itself, an offer that loads on scrolling) is sealed, and costs no approval.
 */
export async function findFormControl({ ref, key, typed }: ParamsOf<'findFormControl'>): Promise<string> {
  const control = resolveRef(ref);
  if (key && !control.matches(BUTTON) && typedIn(control) === undefined) {
    throw new PosternError('invalid_request', `key: ${ref} is not a text field.`, {
      next: 'Give the ref of the field in which Enter commits, or leave `key` out and give the button.',
    });
  }
  if (!key && ((isField(control) && !control.matches(BUTTON)) || control.matches('form, label, [type=reset]'))) {
    throw new PosternError('invalid_request', `ref: ${ref} does not submit anything.`, {
      next: 'Give the ref of the button that submits the form. If Enter commits this field, add `key: "Enter"`.',
    });
  }
  if (isDisabled(control)) throw unreachable(control, 'it is disabled', 'disabled');
  const obstacle = unreachableCause(control);
  if (obstacle) throw unreachable(control, obstacle);
  await moveFocus(control, key);
  await stablePoint(control);
  forgetSurroundings(control);
  noteTypedInTab(typed);
  return handleOf(control);
}

export function readForm({ handle, key }: ParamsOf<'readForm'>): Promise<FormReading> {
  const control = controlOf(handle);
  refuseIfInvalid(control, key);
  return withHashes(stateOfForm(control, key));
}

/** The press would take the focus from a field, which may then tidy its value. A key needs the focus in its own field. */
async function moveFocus(control: Element, key: string | undefined): Promise<void> {
  const focused = activeElement();
  if (key ? hasFocus(control) : !(focused instanceof HTMLElement && isField(focused))) return;
  focus(control);
  if (!key) (focused as HTMLElement).blur();
  await nextFrame();
  if (key && !hasFocus(control)) throw unreachable(control, 'it cannot take the focus', 'no_focus');
}

/** The control then takes input only while the form is as in the returned `reading`. */
export async function armForm({ handle, expect, key }: ParamsOf<'armForm'>): Promise<ArmedForm> {
  const control = controlOf(handle);
  await moveFocus(control, key);
  const state = stateOfForm(control, key);
  const reading = await withHashes(state);
  let before: TextScan | undefined;
  // A confirmation that turns up ahead of the click would pass for its answer.
  const isEarly = (): boolean => expect !== undefined && before?.found === undefined && says(heldText(), expect);
  function stillValid(): boolean {
    return isSameState(state, stateOfForm(control, key, { isPointerArriving: !key })) && !isEarly();
  }
  const actionPoint = await waitForActionable(control, { stillValid });
  before = scanText({ expect });
  unwatchControl(handle);
  return { actionPoint, reading, before, echo: echoQueryFor(groupOf(control, key).fields, heldText()) };
}
