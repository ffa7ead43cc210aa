// Which form a click or a key would submit, and where to.
import { closest, parentOf } from './tree.ts';

export interface Submission {
  form: HTMLFormElement;
  /** Absent when Enter submits a form that has no button. */
  submitter?: Submitter;
  /** In upper case. */
  method: string;
  target: string;
  /** The name of the window that shows the answer. */
  window: string;
}

type Submitter = HTMLButtonElement | HTMLInputElement;
export type Trigger = 'click' | 'Enter' | 'Space';

export const ACTING_BUTTON = 'button, [role=button], input:is([type=submit], [type=button], [type=image])';
const BUTTON_INPUTS = new Set(['button', 'reset', 'file', 'color']);

/** A field named `action` or `elements` hides the form's own property, so go through the prototype. */
function formProperty<Name extends 'action' | 'method' | 'target' | 'elements'>(
  form: HTMLFormElement,
  name: Name,
): HTMLFormElement[Name] {
  return Reflect.get(HTMLFormElement.prototype, name, form);
}

export function fieldsOf(form: HTMLFormElement): Element[] {
  return [...formProperty(form, 'elements')];
}

function isSubmitter(node: Node): node is Submitter {
  if (node instanceof HTMLButtonElement) return node.type === 'submit';
  return node instanceof HTMLInputElement && (node.type === 'submit' || node.type === 'image');
}

/** The button that a click on this element presses: itself, one around it, or the one that its label names. */
function submitterBehind(element: Element): Submitter | undefined {
  for (let node: Element | null | undefined = element; node; node = parentOf(node)) {
    const control = node instanceof HTMLLabelElement ? node.control : node;
    if (control && isSubmitter(control)) return control;
  }
  return undefined;
}

/** `elements` leaves out image buttons, which can be the default one. */
export function defaultButton(form: HTMLFormElement): Submitter | undefined {
  const candidates = (form.getRootNode() as ParentNode).querySelectorAll('button, input');
  return [...candidates].filter(isSubmitter).find((candidate) => candidate.form === form);
}

export function submittedBy(form: HTMLFormElement, submitter?: Submitter): Submission {
  return {
    form,
    submitter,
    method: (submitter?.formMethod || formProperty(form, 'method')).toUpperCase(),
    target: submitter?.hasAttribute('formaction') ? submitter.formAction : formProperty(form, 'action'),
    window: submitter?.formTarget || formProperty(form, 'target') || baseTarget(),
  };
}

export function baseTarget(): string {
  return document.querySelector<HTMLBaseElement>('base[target]')?.target ?? '';
}

const OWN_WINDOWS = new Set(['', '_self', '_parent', '_top']);

/** Whether a link or form with this `target` opens a new tab. In a frame, a name may be a sibling's. */
export function opensNewTab(target: string): boolean {
  if (OWN_WINDOWS.has(target.toLowerCase())) return false;
  if (target.toLowerCase() === '_blank') return true;
  const frames = [...document.querySelectorAll<HTMLIFrameElement>('iframe, frame')];
  return window === top && ![window, ...frames].some(({ name }) => name === target);
}

/** The form that a field belongs to, or that any other element sits in. */
export function formAround(element: Element): HTMLFormElement | undefined {
  if ('form' in element && element.form instanceof HTMLFormElement) return element.form;
  return (closest(element, (node) => node instanceof HTMLFormElement) as HTMLFormElement | null) ?? undefined;
}

/** What the browser itself would submit. A script can submit more than this tells. */
export function submissionOf(element: Element, how: Trigger): Submission | undefined {
  const submitter = submitterBehind(element);
  if (submitter?.form) return submittedBy(submitter.form, submitter);
  const isField =
    element instanceof HTMLSelectElement || (element instanceof HTMLInputElement && !BUTTON_INPUTS.has(element.type));
  if (how !== 'Enter' || !isField || !element.form) return undefined;
  return submittedBy(element.form, defaultButton(element.form));
}
