// Recognises secret fields, and redacts their values.
import { withoutInvisible } from '../../shared/invisible.ts';
import { masked, withSecret } from '../../shared/masking.ts';
import { labelsOf } from './labels.ts';
import { watchMutations } from './mutations.ts';
import { isTextField, type TextField } from './roles.ts';

const SECRET_AUTOCOMPLETE = /(^|\s)((current|new)-password|one-time-code|cc-(number|csc|exp(-month|-year)?))(\s|$)/i;
/** Tested on a field's `name` and `id`, split into words, and on its label. */
const SECRET_WORDS =
  /\b(pass ?(word|wd|phrase|code)|pwd|t?otp|(one[ -]time|verification|security|2fa|mfa|authenticator) code|cv[vc] ?2?|csc|(card|cc) ?(number|num|no))\b(?! ?(hint|reminder|policy|length|name))/i;
const CARD_NUMBER = /^(\d[ -]?){13,19}$/;

/** Once a secret, always one: a "Show password" toggle changes nothing. */
const secretFields = new WeakSet<Element>();
const tracked = new Set<WeakRef<TextField>>();
const listeners = new Set<(value: string) => void>();
let values: readonly string[] = [];

function remember(value: string): void {
  const before = values;
  values = withSecret(values, value);
  if (values !== before) for (const listener of listeners) listener(value);
}

/** Calls back with each secret value met so far, and with each new one until stopped. */
export function onSecret(listener: (value: string) => void): () => void {
  for (const value of values.toReversed()) listener(value);
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function mark(element: Element): true {
  if (isTextField(element)) {
    if (!secretFields.has(element)) tracked.add(new WeakRef(element));
    remember(element.value);
  }
  secretFields.add(element);
  return true;
}

function isNamedAsSecret(field: HTMLInputElement): boolean {
  const identifiers = `${field.name}, ${field.id}`.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[_-]/g, ' ');
  const label = field.ariaLabel ?? labelsOf(field)[0]?.textContent ?? field.placeholder;
  if (CARD_NUMBER.test(field.value) && /card/i.test(identifiers + label)) return true;
  return SECRET_WORDS.test(identifiers) || (label.trim().length < 40 && SECRET_WORDS.test(label));
}

export function isDrawnAsDots(style: CSSStyleDeclaration): boolean {
  return !['none', ''].includes(style.getPropertyValue('-webkit-text-security'));
}

/** Only one of the boxes of a split code, or the legend above them, says what they are for. */
function isBoxOfCode(field: HTMLInputElement): boolean {
  const group = field.closest('fieldset, [role=group]') ?? field.parentElement?.parentElement;
  if (!group) return false;
  const label = group.ariaLabel ?? group.querySelector('legend, label')?.textContent ?? '';
  return SECRET_WORDS.test(label) || group.querySelector('[maxlength="1"][autocomplete~=one-time-code]') !== null;
}

function looksSecret(element: Element): boolean {
  if (SECRET_AUTOCOMPLETE.test(element.getAttribute('autocomplete') ?? '')) return true;
  if (!isTextField(element))
    return element instanceof HTMLElement && element.isContentEditable && isDrawnAsDots(getComputedStyle(element));
  if (element.type === 'password' || isDrawnAsDots(getComputedStyle(element))) return true;
  // Some toggles swap the password field for a plain one that holds the same value.
  if (values.includes(element.value)) return true;
  if (!(element instanceof HTMLInputElement)) return false;
  return isNamedAsSecret(element) || (element.maxLength === 1 && isBoxOfCode(element));
}

/** Whether this is a field for a password, a one-time code or card details. */
export function isSecret(element: Element): boolean {
  return (secretFields.has(element) || looksSecret(element)) && mark(element);
}

/** Reads the secret fields again, so that `redact` knows what they hold now. Call before a round of output. */
export function noteSecrets(): void {
  for (const field of document.querySelectorAll('input:not([type=checkbox], [type=radio], [type=hidden])')) {
    if ((field as TextField).value) isSecret(field);
  }
  for (const ref of tracked) {
    const field = ref.deref();
    if (field) remember(field.value);
    else tracked.delete(ref);
  }
}

export function watchSecrets(): void {
  noteSecrets();
  // What the owner types may be echoed, or put in an address, before the next look at the page.
  const noteTyped = (event: Event): void => {
    const [field] = event.composedPath();
    if (field instanceof HTMLInputElement && (field.type === 'password' || secretFields.has(field))) mark(field);
  };
  addEventListener('input', noteTyped, true);
  watchMutations(
    (records) => {
      for (const { target, oldValue } of records) if (oldValue?.toLowerCase() === 'password') mark(target as Element);
    },
    { subtree: true, attributeFilter: ['type'], attributeOldValue: true },
  );
}

/** Whether the page repeats the value of a secret field in this text. */
export function holdsSecret(text: string): boolean {
  return masked(text, values) !== text;
}

/**
 * Every string from the page passes through here on its way to an agent. It drops characters that draw nothing yet carry
 * a message, mends broken surrogate pairs, and masks the values of secret fields where the page repeats them.
 */
export function redact(text: string): string {
  return masked(withoutInvisible(text), values);
}

/** As `redact`, for text that must otherwise stay exactly as it is. */
export function maskSecrets(text: string): string {
  return holdsSecret(withoutInvisible(text)) ? redact(text) : text;
}

/** For a walk over all elements: only one with `autocomplete` can be a secret without being a field. */
export function isMarkedSecret(element: Element): boolean {
  return element.hasAttribute('autocomplete') && isSecret(element);
}
