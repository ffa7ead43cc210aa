// Remembers what secret fields hold, and redacts it.

import { withoutInvisible } from '../../../actions/invisible.ts';
import { isToken, withoutTokens } from '../../shared/address-tokens.ts';
import { MASK, masked, maskedInAddress, withSecret } from '../../shared/masking.ts';
import { domCachedValue, withDomCache } from './dom-cache.ts';
import { findEchoes } from './echoes.ts';
import { watchMutations } from './mutations.ts';
import { isTextField, type TextField } from './roles.ts';
import { hasSecretAutocomplete, isLabelledAsSecret, isRecognisedAsSecret, rowOf } from './secret-fields.ts';
import { onShadowRoot, shadowRootOf } from './tree.ts';

/** On a larger page, the fields in a shadow root are met as an output reaches them. */
const MOST_ELEMENTS_SEARCHED = 3000;
const SHORTEST_TOKEN = 16;

/** Once a secret, always one: a "Show password" toggle changes nothing. */
const secretFields = new WeakSet<Element>();
const tracked = new Set<WeakRef<TextField>>();
const listeners = new Set<(value: string) => void>();
/** Those met in this document, those met in the tab's others, and both. */
let own: readonly string[] = [];
let told: readonly string[] = [];
let values: readonly string[] = [];

function rememberValue(value: string): void {
  const before = own;
  own = withSecret(own, value);
  if (own === before) return;
  values = [...new Set([...own, ...told])];
  for (const listener of listeners) listener(value);
}

function remember(field: TextField): void {
  rememberValue(field.value);
  const row = field.value && field instanceof HTMLInputElement ? rowOf(field) : [];
  if (row.length > 1) rememberValue(row.map(({ value }) => value).join(''));
}

/** The secrets of the tab's other frames and earlier pages, which this one may repeat. */
export function knowSecrets(secrets: readonly string[]): void {
  told = secrets;
  values = [...new Set([...own, ...told])];
}

/** Calls back with each secret value met so far, and with each new one until stopped. */
export function onSecret(listener: (value: string) => void): () => void {
  for (const value of own.toReversed()) listener(value);
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function mark(element: Element): true {
  if (isTextField(element)) {
    if (!secretFields.has(element)) tracked.add(new WeakRef(element));
    remember(element);
  }
  secretFields.add(element);
  return true;
}

export function isDrawnAsDots(style: CSSStyleDeclaration): boolean {
  return !['none', ''].includes(style.getPropertyValue('-webkit-text-security'));
}

function looksSecret(element: Element): boolean {
  if (hasSecretAutocomplete(element)) return true;
  if (!isTextField(element)) {
    const isEditable = element instanceof HTMLElement && element.isContentEditable;
    return isEditable && (isDrawnAsDots(getComputedStyle(element)) || isLabelledAsSecret(element));
  }
  if (element.type === 'password' || isDrawnAsDots(getComputedStyle(element))) return true;
  // Some toggles swap the password field for a plain one that holds the same value.
  return own.includes(element.value) || isRecognisedAsSecret(element);
}

/** Whether this is a field for a password, a one-time code or card details. */
export function isSecret(element: Element): boolean {
  return (secretFields.has(element) || looksSecret(element)) && mark(element);
}

function roots(): (Element | ShadowRoot)[] {
  const found = new Set<Element | ShadowRoot>(document.documentElement ? [document.documentElement] : []);
  const stop = onShadowRoot((root) => root.isConnected && found.add(root));
  if (document.all.length <= MOST_ELEMENTS_SEARCHED) {
    for (const root of found) {
      for (const host of root.querySelectorAll('*'))
        if (host.shadowRoot || host.localName.includes('-')) shadowRootOf(host);
    }
  }
  stop();
  return [...found];
}

/** Reads the secret fields again, so that `redact` knows what they hold now. Call before a round of output. */
export function noteSecrets(): void {
  withDomCache(() => {
    const trees = roots();
    for (const root of trees) {
      for (const field of root.querySelectorAll('textarea, input:not([type=checkbox], [type=radio], [type=hidden])')) {
        if ((field as TextField).value) isSecret(field);
      }
    }
    const codes: string[] = [];
    for (const ref of tracked) {
      const field = ref.deref();
      if (!field) tracked.delete(ref);
      else remember(field);
      if (field && /^\d{3}$/.test(field.value)) codes.push(field.value);
    }
    findEchoes(trees, values, codes);
  });
}

export function watchSecrets(): void {
  noteSecrets();
  // What the owner types may be echoed, or put in an address, before the next look at the page.
  const noteTyped = (event: Event): void => {
    const [field] = event.composedPath();
    // On its way to an order number, a value can pass through a card's.
    const isUnfinished = event.type === 'input' && /^[\d -]{13,}$/.test((field as TextField).value ?? '');
    if (field instanceof HTMLInputElement && (!isUnfinished || secretFields.has(field)))
      withDomCache(() => isSecret(field));
  };
  for (const type of ['input', 'change']) addEventListener(type, noteTyped, true);
  // A password manager or a script may have filled the form without a word.
  addEventListener('formdata', noteSecrets, true);
  watchMutations(
    (records) => {
      for (const { target, oldValue } of records) if (oldValue?.toLowerCase() === 'password') mark(target as Element);
    },
    { subtree: true, attributeFilter: ['type'], attributeOldValue: true },
  );
}

export function knowsAnySecret(): boolean {
  return values.length > 0;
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

/** The tokens that the page keeps for its forms and scripts. A link may carry one under any name, or in its path. */
const pageTokens = domCachedValue((): string[] => {
  const holders = [...document.querySelectorAll('input[type=hidden][name][value], meta[name][content]')];
  const tokens = holders.flatMap((holder) => {
    const value = holder.getAttribute('value') ?? holder.getAttribute('content') ?? '';
    return value.length >= SHORTEST_TOKEN && isToken(holder.getAttribute('name') ?? '', value) ? value : [];
  });
  return [...new Set(tokens.flatMap((token) => [token, encodeURIComponent(token.toWellFormed())]))];
});

/** As `redact`, and without session and anti-forgery tokens. */
export function redactAddress(address: string): string {
  const shown = withoutTokens(maskedInAddress(withoutInvisible(address), values));
  const mayHoldToken = /[\w%+=-]{16}/.test(shown);
  return mayHoldToken ? pageTokens().reduce((text, token) => text.replaceAll(token, MASK), shown) : shown;
}

/** For a walk over all elements: only one with `autocomplete` can be a secret without being a field. */
export function isMarkedSecret(element: Element): boolean {
  return element.hasAttribute('autocomplete') && isSecret(element);
}
