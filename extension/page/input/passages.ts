// Works out which characters of a text an edit replaces.
import { PosternError } from '../../../actions/errors.ts';
import type { Placement } from '../../shared/page-calls/input.ts';

/** `value` goes in place of the characters from `from` up to `to`. */
export interface Splice {
  from: number;
  to: number;
  value: string;
  /** It adds text at the start of its passage, so it takes the look of what follows. */
  leansForward?: boolean;
}

const graphemes = new Intl.Segmenter();

export function isPassage({ replace, at }: Placement): boolean {
  return replace !== undefined || at !== undefined;
}

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

export function spliced(text: string, { from, to, value }: Splice): string {
  return text.slice(0, from) + value + text.slice(to);
}

/** Overlapping ones count. Knuth-Morris-Pratt, since `indexOf` in a loop takes quadratic time on a repetitive text. */
function occurrences(text: string, passage: string): { count: number; at: number } {
  const borders = new Uint32Array(passage.length);
  const advance = (matched: number, code: number): number => {
    let length = matched;
    while (length > 0 && passage.charCodeAt(length) !== code) length = borders[length - 1] as number;
    return passage.charCodeAt(length) === code ? length + 1 : 0;
  };
  for (let index = 1; index < passage.length; index++)
    borders[index] = advance(borders[index - 1] as number, passage.charCodeAt(index));
  const found = { count: 0, at: -1 };
  for (let index = 0, matched = 0; index < text.length; index++) {
    matched = advance(matched, text.charCodeAt(index));
    if (matched < passage.length) continue;
    found.count++;
    found.at = index + 1 - matched;
  }
  return found;
}

const NEAR_MISSES: [cause: string, fold: (text: string) => string][] = [
  ['its accents are encoded differently', (text) => text.normalize('NFC')],
  ['its spaces or line breaks differ', (text) => text.replace(/[\s\p{Cf}]+/gu, '')],
  ['its capitals differ', (text) => text.toLowerCase()],
  ['its quotes or dashes differ', (text) => text.replace(/[‘’“”"]/g, "'").replace(/[–—]/g, '-')],
];

function notOnce(text: string, passage: string, count: number): PosternError {
  const [cause] = NEAR_MISSES.find(([, fold]) => fold(passage) && fold(text).includes(fold(passage))) ?? [];
  const hint = count === 0 && cause ? ` It nearly does, but ${cause}.` : '';
  return new PosternError(
    'fill_rejected',
    `The passage stands ${count} times in the field, so nothing changed.${hint}`,
    {
      next:
        count === 0
          ? 'Copy it exactly from `read` with `within`.'
          : 'Give more of the text around it, so that it stands once.',
      details: { count },
    },
  );
}

/** A no-break space looks like any other, so it is told from one only where the passage stands as it is written. */
function locate(text: string, passage: string): number {
  const plain = (each: string): string => each.replaceAll('\u00a0', ' ');
  const exact = occurrences(text, passage);
  const { count, at } = exact.count > 0 ? exact : occurrences(plain(text), plain(passage));
  if (count !== 1) throw notOnce(text, passage, count);
  return at;
}

/** Words that are quoted only to single the passage out are not written again, so they keep their links and looks. */
function narrowed(at: number, passage: string, value: string): Splice {
  const isEdge = (text: string, index: number): boolean =>
    !/^[\p{L}\p{N}\p{M}\p{Cs}]{2}$/u.test(`${text[index - 1] ?? ' '}${text[index] ?? ' '}`);
  const shorter = Math.min(passage.length, value.length);
  let head = 0;
  while (head < shorter && passage[head] === value[head]) head++;
  while (!isEdge(passage, head) || !isEdge(value, head)) head--;
  let tail = 0;
  while (tail < shorter - head && passage.at(-1 - tail) === value.at(-1 - tail)) tail++;
  while (!isEdge(passage, passage.length - tail) || !isEdge(value, value.length - tail)) tail--;
  const [from, to] = [at + head, at + passage.length - tail];
  return { from, to, value: value.slice(head, value.length - tail), leansForward: head === 0 };
}

/** The browser selects only whole characters, so an edit of part of one writes the rest of it again. */
function widened(text: string, splice: Splice): Splice {
  const segments = graphemes.segment(text);
  const [first, last] = [segments.containing(splice.from), segments.containing(splice.to)];
  const from = first?.index ?? splice.from;
  const to = last && last.index < splice.to ? last.index + last.segment.length : splice.to;
  return { ...splice, from, to, value: text.slice(from, splice.from) + splice.value + text.slice(splice.to, to) };
}

/**
 * Throws `fill_rejected` unless a passage stands exactly once. All line breaks are line feeds. `isLiteral` is false where
 * the value is only the text of some markup, which must go in whole.
 */
export function spliceFor(text: string, value: string, { replace, at }: Placement, isLiteral = true): Splice {
  if (at) return at === 'start' ? { from: 0, to: 0, value } : { from: text.length, to: text.length, value };
  if (replace === undefined) return { from: 0, to: text.length, value };
  const passage = withLineFeeds(replace);
  const from = locate(text, passage);
  return isLiteral ? widened(text, narrowed(from, passage, value)) : { from, to: from + passage.length, value };
}

/** What stands where a splice went, or undefined if the text around it is not as it was. */
export function landedPart(before: string, after: string, { from, to }: Splice): string | undefined {
  const plain = (text: string): string => text.replaceAll('\u00a0', ' ');
  // A new block may take the place of the space or the line break at the seam.
  const [head, tail, now] = [plain(before.slice(0, from)).trimEnd(), plain(before.slice(to)).trimStart(), plain(after)];
  const isKept = now.length >= head.length + tail.length && now.startsWith(head) && now.endsWith(tail);
  return isKept ? now.slice(head.length, now.length - tail.length) : undefined;
}
