// Parses a profile's JSON, with messages for a person who wrote it by hand.
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import type { Path } from '../../../actions/profile-schema.ts';

/** Something wrong at an offset in the file's text. */
export interface Problem {
  offset: number;
  path?: Path;
  cause: string;
}

const SYNTAX: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'this is not JSON; keys and text go in straight double quotes',
  InvalidNumberFormat: 'this is not a number',
  PropertyNameExpected: 'expected a key in double quotes',
  ValueExpected: 'expected a value',
  ColonExpected: 'expected a colon',
  CommaExpected: 'expected a comma before this; a double quote inside text is written \\"',
  CloseBraceExpected: 'expected a closing }',
  CloseBracketExpected: 'expected a closing ]',
  EndOfFileExpected: 'expected the end of the file',
  UnexpectedEndOfComment: 'this comment is not closed',
  UnexpectedEndOfString: 'this text has no closing quote on its line',
  InvalidUnicode: '\\u needs four hex digits',
  InvalidEscapeCharacter: 'a backslash in this text must be doubled, as in "\\\\d"',
  InvalidCharacter: 'this text holds a tab or another control character',
};

/** The file's text with LF line ends and no byte order mark. */
export function normalize(written: string): string {
  return written.replace(/^\ufeff+/, '').replace(/\r+\n|\r/g, '\n');
}

function repeatedKey(node: Node, path: Path): Problem | undefined {
  const seen = new Set<string>();
  for (const [index, child] of (node.children ?? []).entries()) {
    const [key, value = child] = node.type === 'object' ? (child.children ?? []) : [];
    const here = [...path, key?.value ?? index];
    if (key && seen.has(key.value)) return { offset: key.offset, path: here, cause: 'this key is given twice' };
    seen.add(key?.value);
    const inner = repeatedKey(value, here);
    if (inner) return inner;
  }
  return undefined;
}

/** Comments and trailing commas are fine, since people write these files by hand. Only the first fault is to be trusted. */
export function parse(text: string): Node | Problem {
  if (!text.trim()) return { offset: 0, cause: 'the file is empty' };
  const undecoded = text.indexOf('\ufffd');
  if (undecoded >= 0) return { offset: undecoded, cause: 'this is not UTF-8; save the file as UTF-8' };
  const fence = text.search(/^```/m);
  if (fence >= 0) return { offset: fence, cause: 'this is a Markdown fence; keep only what is between the ``` lines' };
  const errors: ParseError[] = [];
  try {
    const tree = parseTree(text, errors, { allowTrailingComma: true });
    const [error] = errors;
    if (tree && !error) return repeatedKey(tree, []) ?? tree;
    const offset = error?.offset ?? 0;
    if (/[^\S \t\n]/.test(text.charAt(offset))) return { offset, cause: 'this is a special space; use a plain one' };
    return { offset, cause: (error && SYNTAX[printParseErrorCode(error.error)]) ?? 'this is not JSON' };
  } catch {
    // The parser is recursive.
    return { offset: 0, cause: 'the file is nested too deeply to be a profile' };
  }
}
