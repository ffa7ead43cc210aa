import { watchMutations } from './mutations.ts';

const SECRET_AUTOCOMPLETE = /(^|\s)((current|new)-password|one-time-code|cc-(number|csc|exp(-month|-year)?))(\s|$)/i;
/** Tested on a field's `name` and `id`, split into words, and on its label. */
const SECRET_WORDS =
  /\b(pass ?(word|wd|phrase|code)|pwd|t?otp|(one[ -]time|verification|security|2fa|mfa|authenticator) code|cv[vc] ?2?|csc|(card|cc) ?(number|num|no))\b(?! ?(hint|reminder|policy|length|name))/i;
const UNTYPED = /^(button|submit|reset|image|checkbox|radio|file|range|color|hidden)$/;
const MASK = '[secret]';
const SHORTEST_SECRET = 4;
const REMEMBERED_VALUES = 50;
/** A guessable secret is masked only in a short text, or an agent could find it by making the page echo many guesses. */
const SHORT_TEXT = 200;

type Field = HTMLInputElement | HTMLTextAreaElement;

/** Once a secret, always one: a "Show password" toggle changes nothing. */
const secretFields = new WeakSet<Element>();
const tracked = new Set<WeakRef<Field>>();
let values: string[] = [];

function isField(element: Element): element is Field {
  return element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && !UNTYPED.test(element.type));
}

function remember(value: string): void {
  if (value.length < SHORTEST_SECRET || values.includes(value)) return;
  // What was typed on the way to this value is no secret of its own.
  values = [value, ...values.filter((known) => !value.startsWith(known))].slice(0, REMEMBERED_VALUES);
}

function mark(element: Element): true {
  if (isField(element)) {
    if (!secretFields.has(element)) tracked.add(new WeakRef(element));
    remember(element.value);
  }
  secretFields.add(element);
  return true;
}

function isNamedAsSecret(field: HTMLInputElement): boolean {
  const identifiers = `${field.name}, ${field.id}`.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[_-]/g, ' ');
  const label = field.ariaLabel ?? field.labels?.[0]?.textContent ?? field.placeholder;
  return SECRET_WORDS.test(identifiers) || (label.trim().length < 40 && SECRET_WORDS.test(label));
}

export function isDrawnAsDots(style: CSSStyleDeclaration): boolean {
  return !['none', ''].includes(style.getPropertyValue('-webkit-text-security'));
}

function isGuessable(value: string): boolean {
  return value.length < (/^\d+$/.test(value) ? 12 : 8);
}

function looksSecret(element: Element): boolean {
  if (SECRET_AUTOCOMPLETE.test(element.getAttribute('autocomplete') ?? '')) return true;
  if (!isField(element))
    return element instanceof HTMLElement && element.isContentEditable && isDrawnAsDots(getComputedStyle(element));
  if (element.type === 'password' || isDrawnAsDots(getComputedStyle(element))) return true;
  // Some toggles swap the password field for a plain one that holds the same value.
  if (values.includes(element.value)) return true;
  return element instanceof HTMLInputElement && isNamedAsSecret(element);
}

/** Whether this is a field for a password, a one-time code or card details. */
export function isSecret(element: Element): boolean {
  return (secretFields.has(element) || looksSecret(element)) && mark(element);
}

/** Reads the secret fields again, so that `redact` knows what they hold now. Call before a round of output. */
export function noteSecrets(): void {
  for (const field of document.querySelectorAll('input:not([type=checkbox], [type=radio], [type=hidden])')) {
    if ((field as Field).value) isSecret(field);
  }
  for (const ref of tracked) {
    const field = ref.deref();
    if (field) remember(field.value);
    else tracked.delete(ref);
  }
}

export function watchSecrets(): void {
  noteSecrets();
  watchMutations(
    (records) => {
      for (const { target, oldValue } of records) if (oldValue?.toLowerCase() === 'password') mark(target as Element);
    },
    { subtree: true, attributeFilter: ['type'], attributeOldValue: true },
  );
}

function maskWord(text: string, value: string): string {
  return text.replace(/[\p{L}\p{N}]+|\S/gu, (word) => (word === value ? MASK : word));
}

function masked(text: string): string {
  let shown = text;
  for (const value of values) {
    if (!shown.includes(value) || (isGuessable(value) && shown.length > SHORT_TEXT)) continue;
    shown =
      isGuessable(value) && /^[\p{L}\p{N}]+$/u.test(value) ? maskWord(shown, value) : shown.replaceAll(value, MASK);
  }
  return shown;
}

/** Whether the page repeats the value of a secret field in this text. */
export function holdsSecret(text: string): boolean {
  return masked(text) !== text;
}

/**
 * Every string from the page passes through here on its way to an agent. It drops characters that draw nothing yet carry
 * a message, mends broken surrogate pairs, and masks the values of secret fields where the page repeats them.
 */
export function redact(text: string): string {
  return masked(
    /[\u200b-\u202e\u2060-\u2069\ud800-\udfff\ufeff]/.test(text) ? withoutUnseen(text).toWellFormed() : text,
  );
}

/** Keeps what writing needs: single joiners, direction marks, and the tag characters of a regional flag. */
function withoutUnseen(text: string): string {
  return text
    .replace(/(\u{1f3f4}[\u{e0061}-\u{e007a}]{4,6}\u{e007f})|[\u{e0000}-\u{e007f}]+|[\u{e0100}-\u{e01ef}]{2,}/gu, '$1')
    .replace(/[\u200b\u202a-\u202e\u2060-\u2069\ufeff]/g, '')
    .replace(/[\u200c-\u200f]{3,}/g, '');
}
