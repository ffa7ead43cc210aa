// Recognises a secret field by its words, by the shape of its value, and by the boxes around it.
import { isCardNumber } from '../../shared/card-number.ts';
import { isAboutSignIn, isPostalPin, type Wording, wordingOf } from '../../shared/secret-words.ts';
import { domCached } from './dom-cache.ts';
import { labelsOf } from './labels.ts';
import type { TextField } from './roles.ts';
import { fieldsOf } from './submission.ts';
import { parentOf, referencedBy } from './tree.ts';

const SECRET_AUTOCOMPLETE = /(^|\s)((current|new)-password|one-time-code|cc-(number|csc|exp(-month|-year)?))(\s|$)/i;
const PLAIN_AUTOCOMPLETE = /(^|\s)(postal-code|country|tel-\w+|bday\S*)/i;
const TYPED = new Set(['text', 'tel', 'number', 'password']);
const FIELDS = 'input:not([type=hidden]), select, textarea';
const HEADING = 'h1, h2, h3, h4, [role=heading], legend';
const CARD_LIKE = /^(\d[ -]?){13,19}$/;
const CARD_WORD = /card|karte|carte|tarjeta|cart[aã]|kaart|карт|カード|卡|카드/i;

/** How far above a field the words or the boxes that belong with it can be. */
const LEVELS = 4;
/** With nothing to say what they are, fewer boxes are a date and more are a grid. */
const [SHORTEST_CODE, LONGEST_CODE] = [4, 12];
const MOST_BOXES = 100;
const LONGEST_BOX = 6;
const WIDEST_BOX_PX = 80;

export function hasSecretAutocomplete(element: Element): boolean {
  const autocomplete = element.getAttribute('autocomplete') ?? '';
  // A drop-down says this only to keep Chrome's own suggestions away.
  if (autocomplete === 'new-password' && element.role === 'combobox') return false;
  return SECRET_AUTOCOMPLETE.test(autocomplete);
}

function textOf(node: Node): string {
  return node instanceof Element && node.matches('script, style, template') ? '' : (node.textContent?.trim() ?? '');
}

function namesOf(element: Element): string[] {
  const named = [...referencedBy(element, 'aria-labelledby'), ...labelsOf(element)].map(textOf);
  const attributes = ['aria-label', 'placeholder', 'title'].map((name) => element.getAttribute(name) ?? '');
  return [...named, ...attributes].filter(Boolean);
}

/** The few texts that come just before an element, nearest first, back to the field before it. */
function textsBefore(element: Element): string[] {
  const texts: string[] = [];
  let at: Element | undefined = element;
  for (let level = 0; at && level < LEVELS; level++, at = parentOf(at)) {
    for (let node = at.previousSibling, steps = 0; node && steps < 8; node = node.previousSibling, steps++) {
      if (node instanceof Element && (node.matches(FIELDS) || node.querySelector(FIELDS))) return texts;
      const text = node instanceof Comment ? '' : textOf(node);
      if (text && texts.push(text) === 3) return texts;
    }
  }
  return texts;
}

function firstOf(wordings: Wording[]): Wording {
  return (['certain', 'plain', 'likely', 'code'] as const).find((each) => wordings.includes(each)) ?? 'none';
}

/** What a person reads counts before what only the markup says. */
function wordingOfField(field: TextField): Wording {
  const names = namesOf(field);
  const isLabelled = names.some((name) => /\p{L}{2}/u.test(name));
  const read = isLabelled ? names : textsBefore(field).slice(0, 1);
  const [shown, coded] = [read, [field.name, field.id]].map((texts) => firstOf(texts.map(wordingOf))) as Wording[];
  if (shown === 'certain') return shown;
  if (shown === 'plain' || PLAIN_AUTOCOMPLETE.test(field.autocomplete)) return 'plain';
  const wording = shown === 'likely' ? shown : firstOf([shown, coded] as Wording[]);
  const around = (): string =>
    (field.form ? fieldsOf(field.form) : []).flatMap((each) => [each.getAttribute('name'), ...namesOf(each)]).join(' ');
  return wording === 'likely' && isPostalPin([...read, field.name].join(), around) ? 'plain' : wording;
}

function headingsOver(element: Element): Element[] {
  const scope = element.closest('fieldset, dialog, [role=dialog], form');
  return [scope?.querySelector(HEADING), document.querySelector('h1, h2')].flatMap((each) => each ?? []);
}

function isUnderPlainHeading(element: Element): boolean {
  return headingsOver(element).some((heading) => wordingOf(textOf(heading)) === 'plain');
}

/** A short "Code" is then the card's own. */
function isBesideCardNumber({ form, maxLength }: TextField): boolean {
  const isCardField = (each: Element): boolean => hasSecretAutocomplete(each) || CARD_WORD.test(namesOf(each).join());
  return (maxLength === 3 || maxLength === 4) && [...(form ?? document).querySelectorAll('input')].some(isCardField);
}

function isInSignIn(element: Element): boolean {
  const told = [...referencedBy(element, 'aria-describedby'), ...headingsOver(element)].map(textOf);
  return [...told, ...textsBefore(element), document.title].some(isAboutSignIn);
}

function isBox(field: Element): field is HTMLInputElement {
  if (!(field instanceof HTMLInputElement) || !TYPED.has(field.type) || field.value.length > LONGEST_BOX) return false;
  if (field.maxLength > 0) return field.maxLength <= LONGEST_BOX;
  // Many scripts do without `maxlength`, so that a code can be pasted. A table's cells are as small, and hold numbers.
  return field.value.length <= 1 && !field.closest('td') && field.offsetWidth > 0 && field.offsetWidth <= WIDEST_BOX_PX;
}

/** The fields in an element, if they are all boxes with nothing to read between them. Null if it holds any other. */
const boxesIn = domCached((holder: Element): HTMLInputElement[] | null => {
  const boxes: HTMLInputElement[] = [];
  let isBroken = false;
  const walker = document.createTreeWalker(holder, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(), steps = 0; node; node = walker.nextNode()) {
    if (++steps > MOST_BOXES * 20) return null;
    if (node instanceof Text) {
      const isOwnLabel = node.parentElement?.closest('label') && /\d|first|second|third|\wth\b/i.test(node.data);
      isBroken ||= boxes.length > 0 && !isOwnLabel && /[\p{L}\p{N}]/u.test(node.data);
    } else if ((node as Element).matches(FIELDS) && !(node as Element).matches('[type=submit], [type=button]')) {
      if (isBroken || !isBox(node as Element) || boxes.push(node as HTMLInputElement) > MOST_BOXES) return null;
    }
  }
  return boxes;
});

/** The boxes that lie side by side with this one, in a form that holds other fields too. */
function boxesBeside(field: HTMLInputElement): HTMLInputElement[] {
  const boxes = [field];
  for (const step of ['previousSibling', 'nextSibling'] as const) {
    for (let node = field[step]; node && boxes.length <= MOST_BOXES; node = node[step]) {
      if (node instanceof Element && isBox(node)) boxes[step === 'nextSibling' ? 'push' : 'unshift'](node);
      else if (/[\p{L}\p{N}]/u.test(textOf(node)) || (node instanceof Element && node.matches(FIELDS))) break;
    }
  }
  return boxes;
}

/** The boxes that one value is split over, this one among them. Alone if it is no such box. */
export function rowOf(field: HTMLInputElement): HTMLInputElement[] {
  let row = [field];
  if (!isBox(field)) return row;
  let holder = parentOf(field);
  for (let level = 0; holder && level < LEVELS; level++, holder = parentOf(holder)) {
    const boxes = boxesIn(holder);
    if (!boxes) break;
    if (boxes.includes(field)) row = boxes;
  }
  return row.length > 1 ? row : boxesBeside(field);
}

/** Only one of the boxes, or the words above them, says what they are for. Unless that is something plain, it is a code. */
function isSecretRow(row: HTMLInputElement[]): boolean {
  const [first] = row as [HTMLInputElement];
  if (row.some((box) => box.type === 'password' || /one-time-code/.test(box.autocomplete))) return true;
  const group = first.closest('fieldset, [role=group]');
  const legend = group?.querySelector('legend');
  const above = [...textsBefore(first).slice(0, 1), ...(group ? namesOf(group) : []), legend ? textOf(legend) : ''];
  const wording = firstOf([wordingOfField(first), ...above.map(wordingOf)]);
  if (wording === 'plain') return false;
  if (wording === 'certain' || wording === 'likely' || isCardNumber(row.map(({ value }) => value).join('')))
    return true;
  const isOfCharacters = row.every(
    ({ maxLength, value }) => maxLength === 1 || (value.length <= 1 && (maxLength < 0 || maxLength === row.length)),
  );
  return (
    (isOfCharacters && row.length >= SHORTEST_CODE && row.length <= LONGEST_CODE) ||
    (wording === 'code' && isInSignIn(first))
  );
}

/** For a text area or an editor. Prose is often about a secret, so only a short label counts, such as "Recovery codes". */
export function isLabelledAsSecret(element: Element): boolean {
  return namesOf(element).some((name) => name.split(/\s+/).length <= 3 && wordingOf(name) === 'certain');
}

/** One order number in ten has a right check digit, so a plain label outweighs the shape unless it speaks of a card too. */
function holdsCardNumber(field: TextField): boolean {
  if (!isCardNumber(field.value) && !CARD_LIKE.test(field.value)) return false;
  if (CARD_WORD.test([field.name, field.id, ...namesOf(field)].join())) return true;
  return isCardNumber(field.value) && wordingOfField(field) !== 'plain';
}

/** For a field that is neither of type password nor marked by `autocomplete`. */
export function isRecognisedAsSecret(field: TextField): boolean {
  if (holdsCardNumber(field)) return true;
  if (field instanceof HTMLTextAreaElement || !TYPED.has(field.type)) return isLabelledAsSecret(field);
  const wording = wordingOfField(field);
  if (wording === 'plain') return false;
  if (wording === 'certain' || wording === 'likely') return true;
  const row = rowOf(field);
  if (row.length > 1 && isSecretRow(row)) return true;
  const takesDigits = field.inputMode === 'numeric' || field.type !== 'text' || /\\d|0-9/.test(field.pattern);
  const isCodeShaped = takesDigits && field.maxLength >= 4 && field.maxLength <= 8;
  if (wording !== 'code') return isCodeShaped && isInSignIn(field);
  // A dialling code.
  if (field.value.startsWith('+')) return false;
  return isBesideCardNumber(field) || isInSignIn(field) || (isCodeShaped && !isUnderPlainHeading(field));
}
