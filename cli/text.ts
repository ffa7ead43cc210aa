/** What a terminal would obey, or a line splitter would split on. Tab and line feed are not among them. */
const CONTROLS = /[^\P{Cc}\t\n]|[\u2028\u2029]/gu;
/** Also what would break a table's row, or reorder the text around it. */
const LINE_BREAKERS = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** As JSON spells it, so that a quoted string still parses to what it was. */
export function escapeCharacter(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Well-formed text with its control characters spelled out. */
export function printable(text: string): string {
  return text.toWellFormed().replace(CONTROLS, escapeCharacter);
}

/** As `printable`, for text that must stay on one line and in its place. */
export function printableLine(text: string): string {
  return text.toWellFormed().replace(LINE_BREAKERS, escapeCharacter);
}

/** Compact JSON that is safe to print, with no lone surrogate in any value. */
export function jsonLine(value: unknown): string {
  return printable(JSON.stringify(value, (_key, each) => (typeof each === 'string' ? each.toWellFormed() : each)));
}

/** Enough of a random ID to tell the rows of a table apart. */
export function shortId(id: string): string {
  return id.slice(0, 8);
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${(bytes / 1024).toFixed(1)} KB` : `${(bytes / 1024 ** 2).toFixed(1)} MB`;
}

/** Local time, as `2026-03-01 14:05:09`. */
export function formatTime(time: number | string): string {
  const date = new Date(time);
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace('T', ' ');
}

/** One word of a command line that a person can paste into their shell. */
export function shellWord(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`;
}
