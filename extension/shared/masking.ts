// Masks the values of secret fields where text repeats them, however it spells them.

export const MASK = '[secret]';
const SHORTEST_SECRET = 4;
const REMEMBERED_VALUES = 50;
/** A guessable secret is masked only in a short text, or an agent could find it by making the page echo many guesses. */
const SHORT_TEXT = 200;
/** A key or a certificate is masked only as it was typed. */
const LONGEST_RESPELT = 200;

/** Digits, or letters and digits, in groups. A page may group them anew, and change their case. */
const GROUPED = /^(?=.*\d)[a-z\d]+([\s-]+[a-z\d]+)*$/i;
const GAP = String.raw`(?:[\s+\-\u2010-\u2015·•]|%(?:25)*(?:20|2[BD]|C2|A0))`;
/** Between fewer digits, these make a date or a price. */
const WIDE_GAP = `(?:${GAP}|[./_|])`;
const WORD_START = String.raw`(?:(?<![\p{L}\p{N}])|(?<=%(?:25)*[\dA-F]{2}))`;
const WORD_END = String.raw`(?![\p{L}\p{N}])`;

/** The same list if the value adds nothing to it. */
export function withSecret(secrets: readonly string[], value: string): readonly string[] {
  if (value.trim().length < SHORTEST_SECRET || secrets.includes(value)) return secrets;
  // What was typed on the way to this value is no secret of its own.
  return [value, ...secrets.filter((known) => !value.startsWith(known))].slice(0, REMEMBERED_VALUES);
}

/** A value without the gaps that only group it. */
export function ungrouped(value: string): string {
  const trimmed = value.trim();
  return GROUPED.test(trimmed) ? trimmed.replace(/[\s-]/g, '') : value;
}

export function isGuessable(value: string): boolean {
  const bare = ungrouped(value);
  return bare.length < (/^\d+$/.test(bare) ? 12 : 8);
}

/** As itself, as in a JSON string, or escaped for an address any number of times. */
function spellingsOf(character: string): string {
  const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  const hex = (byte: number): string =>
    byte
      .toString(16)
      .padStart(2, '0')
      .replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  const escaped = [...new TextEncoder().encode(character)].map((byte) => `%(?:25)*${hex(byte)}`).join('');
  const written = new Set([JSON.stringify(character).slice(1, -1), character].map(literally));
  return `(?:${[escaped, ...written, ...(character === ' ' ? ['\\+', '%(?:25)*2[Bb]'] : [])].join('|')})`;
}

function patternFor(value: string): RegExp {
  const bare = ungrouped(value).toWellFormed();
  const isShort = isGuessable(value);
  const isGrouped = GROUPED.test(bare);
  const source = isGrouped ? [...bare].join(`${isShort ? GAP : WIDE_GAP}{0,4}`) : [...bare].map(spellingsOf).join('');
  const isWord = isShort && /^[\p{L}\p{N}]+$/u.test(bare);
  return new RegExp(isWord ? WORD_START + source + WORD_END : source, isGrouped ? 'giu' : 'gu');
}

interface Finder {
  value: string;
  /** No spelling of it is shorter. */
  length: number;
  isGuessable: boolean;
  pattern: RegExp | string;
}

const finders = new WeakMap<readonly string[], Finder[]>();

/** Longest first, so that a secret inside another leaves nothing of that one showing. */
function findersOf(secrets: readonly string[]): Finder[] {
  const found =
    finders.get(secrets) ??
    secrets
      .map((value) => ({
        value,
        length: ungrouped(value).length,
        isGuessable: isGuessable(value),
        pattern: value.length > LONGEST_RESPELT ? value : patternFor(value),
      }))
      .sort((a, b) => b.length - a.length);
  finders.set(secrets, found);
  return found;
}

export function masked(text: string, secrets: readonly string[]): string {
  if (secrets.length === 0) return text;
  let shown = text;
  for (const { length, isGuessable, pattern } of findersOf(secrets)) {
    if (shown.length >= length && !(isGuessable && shown.length > SHORT_TEXT)) shown = shown.replaceAll(pattern, MASK);
  }
  return shown;
}

/** Where in a text each secret stands, whatever the text's length. */
export function spansOf(
  text: string,
  secrets: readonly string[],
): { start: number; end: number; isGuessable: boolean }[] {
  return findersOf(secrets).flatMap(({ pattern, isGuessable }) =>
    typeof pattern === 'string'
      ? []
      : [...text.matchAll(pattern)].map(({ index, 0: found }) => ({
          start: index,
          end: index + found.length,
          isGuessable,
        })),
  );
}

/** As `masked`, and each part of an address counts as a short text. */
export function maskedInAddress(text: string, secrets: readonly string[]): string {
  return masked(text, secrets).replace(/[^/?&=#]+/g, (part) => masked(part, secrets));
}
