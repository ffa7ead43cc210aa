export type Table = Record<string, unknown>;

/** A configuration file's syntax, edited in place so that comments and layout stay. */
export interface ConfigFormat {
  /** Throws a sentence's end, such as "has a syntax error on line 3". */
  parse(text: string): Table;
  /** Ways to write `value` at `path`, best first. The caller keeps the first that parses to what it meant. */
  edits(text: string, path: string[], value: unknown): string[];
}

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export function valueAt(root: unknown, path: string[]): unknown {
  return path.reduce((value, key) => (isTable(value) ? value[key] : undefined), root);
}

/** A copy of `root` with `value` at `path`. */
export function withValue(root: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const table = isTable(root) ? root : {};
  return { ...table, [key]: withValue(table[key], rest, value) };
}

export function lineEndOf(text: string): string {
  return /\r\n|\r|\n/.exec(text)?.[0] ?? '\n';
}

/** `text`, ended so that something can be added on a line of its own. */
export function withLastLineEnded(text: string): string {
  return /[^\r\n]$/.test(text) ? text + lineEndOf(text) : text;
}
