import { type Node, type ParseError, parse, parseTree } from 'jsonc-parser';
import { type ConfigFormat, isTable, lineEndOf, type Table, withLastLineEnded, withValue } from './config-format.ts';

const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };
/** The rest of an opening brace's line, if that holds only comments. */
const REST_OF_LINE = /^(?:[ \t]|\/\*(?:(?!\*\/).)*\*\/)*(?:\/\/.*)?(?=[\r\n])/;

function parseJson(text: string): Table {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, LENIENT);
  const [error] = errors;
  if (error) throw new Error(`has a syntax error on line ${text.slice(0, error.offset).split(/\r\n|\r|\n/).length}`);
  if (value !== undefined && !isTable(value)) throw new Error('does not hold a JSON object');
  return value ?? {};
}

function indentAt(text: string, offset: number): string {
  const lineStart = Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
  return /^[ \t]*/.exec(text.slice(lineStart, offset))?.[0] ?? '';
}

function indentStepOf(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
}

function layOut(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentStepOf(text)).replaceAll('\n', lineEndOf(text) + indent);
}

/** Adds the object's first property, so that no comma or comment of another has to move. */
function insert(text: string, object: Node, key: string, value: unknown): string {
  const lineEnd = lineEndOf(text);
  const outer = indentAt(text, object.offset);
  const indent = outer + indentStepOf(text);
  const restOfLine = REST_OF_LINE.exec(text.slice(object.offset + 1))?.[0];
  const at = object.offset + 1 + (restOfLine?.length ?? 0);
  const isAlone = !object.children?.length;
  const property = `${lineEnd}${indent}${JSON.stringify(key)}: ${layOut(text, value, indent)}${isAlone ? '' : ','}`;
  const gap = restOfLine === undefined ? lineEnd + (isAlone ? outer : indent) : '';
  return text.slice(0, at) + property + gap + text.slice(at);
}

function write(text: string, node: Node, path: string[], value: unknown): string {
  const [key, ...rest] = path;
  if (key === undefined || node.type !== 'object') {
    const replacement = layOut(text, withValue({}, path, value), indentAt(text, node.offset));
    return text.slice(0, node.offset) + replacement + text.slice(node.offset + node.length);
  }
  // Of two equal keys, a parser keeps the last.
  const child = node.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
  return child ? write(text, child, rest, value) : insert(text, node, key, withValue({}, rest, value));
}

/** JSON, with or without comments and trailing commas. */
export const JSON_FORMAT: ConfigFormat = {
  parse: parseJson,
  edits(text, path, value) {
    const root = parseTree(text, [], LENIENT);
    if (root) return [write(text, root, path, value)];
    return [withLastLineEnded(text) + layOut(text, withValue({}, path, value), '') + lineEndOf(text)];
  },
};
