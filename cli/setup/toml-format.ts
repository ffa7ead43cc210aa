import { parse, TomlError } from 'smol-toml';
import {
  type ConfigFormat,
  isTable,
  lineEndOf,
  type Table,
  valueAt,
  withLastLineEnded,
  withValue,
} from './config-format.ts';

function parseToml(text: string): Table {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    throw new Error(`has a syntax error${error instanceof TomlError ? ` on line ${error.line}` : ''}`);
  }
}

function isToml(text: string): boolean {
  try {
    return Boolean(parseToml(text));
  } catch {
    return false;
  }
}

/** A JSON string is a TOML string too. */
function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (isTable(value)) return `{ ${assignments(value).join(', ')} }`;
  return typeof value === 'string' ? JSON.stringify(value) : String(value);
}

function assignments(table: Table): string[] {
  return Object.entries(table).map(([key, value]) => `${/^[\w-]+$/.test(key) ? key : inline(key)} = ${inline(value)}`);
}

/** Matches these keys joined by dots, each bare or quoted. */
function keyPattern(keys: string[]): string {
  return keys.map((key) => `["']?${key}["']?`).join('[ \\t]*\\.[ \\t]*');
}

/** Where the value that starts at `start` ends: at the first line end or comment before which it is whole. */
function endOfValue(text: string, start: number): number {
  const stops = [...text.slice(start).matchAll(/[ \t]*(?:#|\r?\n|$)/g)].map(({ index }) => start + index);
  return stops.find((stop) => isToml(`value = ${text.slice(start, stop)}`)) ?? text.length;
}

/** Replaces the value of each assignment to the last keys of `path`, in whichever table it stands. */
function replacements(text: string, path: string[], value: unknown): string[] {
  const endings = path.map((_, first) => keyPattern(path.slice(first)));
  const found = [...text.matchAll(new RegExp(`^[ \\t]*(?:${endings.join('|')})[ \\t]*=[ \\t]*`, 'gm'))];
  const starts = found.map((match) => match.index + match[0].length);
  return starts.map((start) => text.slice(0, start) + inline(value) + text.slice(endOfValue(text, start)));
}

function underHeader(text: string, path: string[], value: unknown): string[] {
  const header = new RegExp(`^[ \\t]*\\[[ \\t]*${keyPattern(path.slice(0, -1))}[ \\t]*\\].*`, 'm').exec(text);
  if (!header) return [];
  const at = header.index + header[0].length;
  return [`${text.slice(0, at)}${lineEndOf(text)}${path.at(-1)} = ${inline(value)}${text.slice(at)}`];
}

function asNewTable(text: string, path: string[], value: unknown): string[] {
  if (!isTable(value)) return [];
  const lines = [...(text.trim() ? [''] : []), `[${path.join('.')}]`, ...assignments(value), ''];
  return [withLastLineEnded(text) + lines.join(lineEndOf(text))];
}

function edits(text: string, path: string[], value: unknown): string[] {
  const direct = [replacements, asNewTable, underHeader].flatMap((edit) => edit(text, path, value));
  if (path.length === 1) return direct;
  // An inline table can only be rewritten whole.
  const parent = path.slice(0, -1);
  return [...direct, ...edits(text, parent, withValue(valueAt(parseToml(text), parent), path.slice(-1), value))];
}

/** No library edits TOML in place, so this proposes edits by pattern and leaves the judging to a real parser. */
export const TOML_FORMAT: ConfigFormat = { parse: parseToml, edits };
