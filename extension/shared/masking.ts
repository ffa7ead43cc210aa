// Masks the values of secret fields where text repeats them.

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
