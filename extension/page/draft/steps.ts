// The scripted clicks by which `draft` opens and arranges a composer.
import type { SiteProfile } from '../../../actions/profile.ts';
import { classify } from '../profile/gate.ts';
import { mismatch } from '../profile/selectors.ts';

/** Shows the controls that a message has only under the pointer. */
export function hover(element: Element): void {
  for (const type of ['pointerover', 'mouseover', 'mouseenter', 'mousemove']) {
    element.dispatchEvent(new MouseEvent(type, { bubbles: type !== 'mouseenter' }));
  }
}

/** Clicks a control on the way to a draft. A profile that points at a sending control gets no click. */
export function clickStep(profile: SiteProfile, control: Element): void {
  if (classify(profile, control, 'click') === 'sending')
    throw mismatch('a step of `draft` points at a sending control');
  const init = { bubbles: true, cancelable: true, composed: true, view: window };
  control.dispatchEvent(new PointerEvent('pointerdown', init));
  if (control.dispatchEvent(new MouseEvent('mousedown', init)) && control instanceof HTMLElement) control.focus();
  control.dispatchEvent(new PointerEvent('pointerup', init));
  control.dispatchEvent(new MouseEvent('mouseup', init));
  control.dispatchEvent(new MouseEvent('click', init));
}
