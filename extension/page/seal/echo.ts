// The sealed words coming back as content of the page, and what tells that from a refusal that quotes them.
import type { EchoQuery, TextScan } from '../../../actions/page-answers.ts';
import { lettersAndDigits, normalizeConfirmation, withoutTrailingNumber } from '../../shared/confirmation-text.ts';
import { isSecret } from '../dom/secrets.ts';
import { closest, descendants } from '../dom/tree.ts';
import { changedFields } from '../elements/touched.ts';
import { type Block, isCoveredNow, isRendered, isVisible } from '../visibility/index.ts';
import { typedIn } from './form-fields.ts';
import { isField } from './form-group.ts';
import { isInAlert, isInList, toneOf } from './notice-tone.ts';

const MOST_PHRASES = 20;
/** In letters and digits. A passage this long did not stand in the page by chance. */
const PASSAGE = 40;
/** Away from the form's own page, less than this could be any of the site's words. */
const SHORTEST_ELSEWHERE = 6;

/** The fields that the phrases of the latest query were typed in. */
let sources: Element[] = [];

function addressNow(): string {
  return location.origin + location.pathname + location.search + location.hash.replace(/^#(?![/!]).*/s, '');
}

export function isOwnPage({ address }: EchoQuery): boolean {
  return address === addressNow();
}

function identifierOf(field: Element): string {
  return field.getAttribute('name') || field.ariaLabel || field.id || field.localName;
}

function textFieldsIn(fields: Iterable<Element>): Element[] {
  return [...fields].filter((field) => isField(field) && typedIn(field) !== undefined && isVisible(field));
}

/** `pieces` is all the text that the page holds, seen or not. */
export function echoQueryFor(fields: readonly Element[], pieces: readonly string[]): EchoQuery {
  const changed = [...changedFields()].filter(([field]) => fields.includes(field) && !isSecret(field));
  const typed = changed.flatMap(([field, { before }]) => {
    const old = lettersAndDigits(before);
    const lines = [...new Set(typedIn(field)?.split('\n'))].sort((one, other) => other.length - one.length);
    const fresh: string[] = [];
    for (const line of lines)
      if (fresh.length < MOST_PHRASES && !old.includes(lettersAndDigits(line))) fresh.push(line);
    return fresh.map((line, rank) => ({ field, line, rank, isEdit: before.trim().includes('\n') }));
  });
  sources = [...new Set(typed.map(({ field }) => field))];
  const keys = pieces.map(lettersAndDigits);
  const [held, whole] = [new Set(keys), keys.join('')];
  const stoodBefore = (key: string): boolean => (key.length < SHORTEST_ELSEWHERE ? held.has(key) : whole.includes(key));
  return {
    typed: typed.map(({ line }) => line),
    phrases: typed.map(({ line }) => line).filter((line) => !stoodBefore(lettersAndDigits(line))),
    longest: typed.filter(({ rank }) => rank === 0).map(({ line }) => line),
    edits: typed.filter(({ isEdit }) => isEdit).map(({ line }) => line),
    fieldNames: textFieldsIn(fields).map(identifierOf),
    address: addressNow(),
  };
}

/** A form that comes back with its values, in view or on their way to a second step, has not been taken. */
export function areValuesKept({ longest }: EchoQuery): boolean {
  const keys = longest.map(lettersAndDigits);
  return [...descendants(document)].some((field) => {
    const value = field.matches('input[type=hidden]')
      ? field.getAttribute('value')
      : isField(field) && isRendered(field) && typedIn(field);
    return Boolean(value) && `${value}`.split('\n').some((line) => keys.includes(lettersAndDigits(line)));
  });
}

/** A list that was not seen before the click may hold an older item of that name. */
export function mayBeOlder({ start, text }: Block, query: EchoQuery): boolean {
  const key = lettersAndDigits(text);
  if (isOwnPage(query) || key.length >= PASSAGE) return false;
  return !query.edits.some((line) => lettersAndDigits(line) === key) && isInList(start);
}

function hasWordsInOrder(text: string, expect: string): boolean {
  let rest = normalizeConfirmation(text);
  return expect
    .split(/\s+/)
    .map(normalizeConfirmation)
    .every((word) => {
      const at = rest.indexOf(word);
      rest = rest.slice(at + word.length);
      return at >= 0;
    });
}

/** Other words in the same block could be a complaint in any language, unless something says otherwise. */
function standsAlone(block: Block, key: string, keys: string[], expect: string | undefined): boolean {
  const { text, start } = block;
  const rest = keys.reduce((left, each) => left.replace(each, ''), lettersAndDigits(text));
  if (rest === '' || lettersAndDigits(withoutTrailingNumber(text)) === key) return true;
  const isHeading = closest(start, (each) => each.matches('h1, h2, h3')) !== undefined;
  const isLastOfItem =
    (isHeading || isInList(start)) && lettersAndDigits(text).endsWith(key) && rest.length <= key.length;
  return isLastOfItem || toneOf(start) === 'good' || (expect !== undefined && hasWordsInOrder(text, expect));
}

export function echoIn(blocks: Block[], query: EchoQuery, expect: string | undefined): TextScan['echo'] {
  const isOwnDocument = sources.length > 0;
  const keys = query.phrases
    .map(lettersAndDigits)
    .filter((key) => key.length >= (isOwnPage(query) ? 1 : SHORTEST_ELSEWHERE));
  if (keys.length === 0) return undefined;
  const echo = blocks.find((block) => {
    const own = lettersAndDigits(block.text);
    const key = keys.find((each) => own.includes(each));
    return (
      key &&
      !isInAlert(block.start) &&
      !mayBeOlder(block, query) &&
      standsAlone(block, key, keys, expect) &&
      !isCoveredNow(block.start)
    );
  });
  if (!echo || areValuesKept(query)) return undefined;
  // A page that quotes the words, or asks for a password, is still holding them.
  const isHeld =
    echo.start.parentElement?.closest('blockquote, q') ||
    [...document.querySelectorAll('[type=password]')].some(isVisible);
  if (isHeld && !isOwnDocument && query.edits.length === 0) return undefined;
  const names = isOwnDocument ? [] : textFieldsIn(descendants(document)).map(identifierOf);
  const isShownAgain = !isOwnDocument && query.fieldNames.every((name) => names.includes(name));
  const isFormEmptied = sources.every((field) => !field.isConnected || !isRendered(field) || !typedIn(field)?.trim());
  return isShownAgain ? undefined : { words: echo.text, isFormEmptied };
}
