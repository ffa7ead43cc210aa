// Takes known secrets and unseen characters out of text. It touches no DOM, so the worker uses it too.

const MASK = '[secret]';
const SHORTEST_SECRET = 4;
const REMEMBERED_VALUES = 50;
/** A guessable secret is masked only in a short text, or an agent could find it by making the page echo many guesses. */
const SHORT_TEXT = 200;

/** The same list if the value adds nothing to it. */
export function withSecret(secrets: readonly string[], value: string): readonly string[] {
  if (value.length < SHORTEST_SECRET || secrets.includes(value)) return secrets;
  // What was typed on the way to this value is no secret of its own.
  return [value, ...secrets.filter((known) => !value.startsWith(known))].slice(0, REMEMBERED_VALUES);
}

export function isGuessable(value: string): boolean {
  return value.length < (/^\d+$/.test(value) ? 12 : 8);
}

function maskWord(text: string, value: string): string {
  return text.replace(/[\p{L}\p{N}]+|\S/gu, (word) => (word === value ? MASK : word));
}

export function masked(text: string, secrets: readonly string[]): string {
  let shown = text;
  for (const value of secrets) {
    if (!shown.includes(value) || (isGuessable(value) && shown.length > SHORT_TEXT)) continue;
    shown =
      isGuessable(value) && /^[\p{L}\p{N}]+$/u.test(value) ? maskWord(shown, value) : shown.replaceAll(value, MASK);
  }
  return shown;
}

/** As `masked`, and also where an address spells a secret with escapes. */
export function maskedInAddress(text: string, secrets: readonly string[]): string {
  return masked(text, secrets).replace(/[^/?&=#]+/g, (part) => {
    const readings = [part, part.replaceAll('+', '%2B')].map((each) => new URLSearchParams(`=${each}`).get('') ?? '');
    return readings.some((reading) => masked(reading, secrets) !== reading) ? MASK : part;
  });
}

/** Keeps what writing needs: single joiners, direction marks, and the tag characters of a regional flag. */
export function withoutUnseen(text: string): string {
  if (!/[\u200b-\u202e\u2060-\u2069\ud800-\udfff\ufeff]/.test(text)) return text;
  return text
    .replace(/(\u{1f3f4}[\u{e0061}-\u{e007a}]{4,6}\u{e007f})|[\u{e0000}-\u{e007f}]+|[\u{e0100}-\u{e01ef}]{2,}/gu, '$1')
    .replace(/[\u200b\u202a-\u202e\u2060-\u2069\ufeff]/g, '')
    .replace(/[\u200c-\u200f]{3,}/g, '')
    .toWellFormed();
}
