// A field's state and value.
import { isEditor, isTextField } from '../dom/roles.ts';
import { isMarkedSecret, isSecret, redact } from '../dom/secrets.ts';
import { isKnownView } from './drawn-editors.ts';
import { fieldText } from './field-text.ts';

let wronglyDisabled: string | undefined;

/** A site's profile may know of controls that work, though they are marked `aria-disabled`. */
export function noteWronglyDisabled(selector: string | undefined): void {
  wronglyDisabled = selector;
}

export function isDisabled(element: Element): boolean {
  const marked = element.closest('[aria-disabled=true]');
  return element.matches(':disabled') || (marked !== null && !(wronglyDisabled && marked.matches(wronglyDisabled)));
}

export function isReadOnly(element: Element): boolean {
  return (isTextField(element) && element.readOnly) || element.getAttribute('aria-readonly') === 'true';
}

/** Returns undefined for an element that cannot be checked. */
export function checkedOf(element: Element): boolean | 'mixed' | undefined {
  if (element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio')) {
    return element.indeterminate && element.type === 'checkbox' ? 'mixed' : element.checked;
  }
  const stated = element.getAttribute('aria-checked');
  if (stated === null) return undefined;
  return stated === 'mixed' ? 'mixed' : stated === 'true';
}

function rawValue(element: Element): string | undefined {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(', ');
  const held = fieldText(element);
  if (held) return held.text;
  if (element instanceof HTMLInputElement) {
    if (element.type === 'file') return [...(element.files ?? [])].map(({ name }) => name).join(', ');
    return element.type === 'range' || element.type === 'color' ? element.value : undefined;
  }
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return String(element.value);
  return element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? undefined;
}

export function isFilled(element: Element): boolean {
  return Boolean(rawValue(element));
}

/** A field's value as an agent may see it. Returns undefined for a secret field, or for an element that has no value. */
export function shownValue(element: Element): string | undefined {
  const value = rawValue(element);
  return value === undefined || isSecret(element) ? undefined : redact(value);
}

/** What is typed into a field is its value, and not something that the page says. */
export function holdsValue(element: Element): boolean {
  return element.matches('textarea, select') || isEditor(element) || isKnownView(element) || isMarkedSecret(element);
}
