import { INVISIBLE } from '../../../actions/invisible.ts';

/** Text as it is, or a label that stands for characters a reader would miss. */
export type Piece = { text: string } | { label: string };

const MOST_NAMED = 4;
const MOST_PIECES = 2000;

// An emoji is matched first, so that the joiners and selectors inside a well-formed one are left alone.
const HIDING = new RegExp(
  String.raw`(?=\p{Emoji})\p{RGI_Emoji}|(?<invisible>${INVISIBLE}+)|(?<gap>(?:\n[\t\p{Zs}]*){5,}(?=\n))|(?<spaces>[\t\p{Zs}]{80,})`,
  'gv',
);

function nameCharacters(run: string): string {
  const codes = [...run].map((character) => (character.codePointAt(0) ?? 0).toString(16).toUpperCase());
  const named = (code: string): string => `U+${code.padStart(4, '0')}`;
  if (codes.length <= MOST_NAMED) return codes.map(named).join(' ');
  return `${codes.length} invisible characters: ${[...new Set(codes)].slice(0, MOST_NAMED).map(named).join(' ')} …`;
}

function piecesFor({ invisible, gap, spaces }: Record<string, string | undefined>): Piece[] {
  if (invisible) return [{ label: nameCharacters(invisible) }];
  if (gap) return [{ text: '\n' }, { label: `${gap.split('\n').length - 1} blank lines` }];
  return spaces ? [{ label: `${spaces.length} spaces` }] : [];
}

/** Names invisible characters, and folds blank space that could push text out of sight. */
export function reveal(source: string): Piece[] {
  const text = source.replaceAll('\r\n', '\n');
  const pieces: Piece[] = [];
  let from = 0;
  for (const match of text.matchAll(HIDING)) {
    const labelled = piecesFor(match.groups ?? {});
    if (labelled.length === 0) continue;
    if (match.index > from) pieces.push({ text: text.slice(from, match.index) });
    pieces.push(...labelled);
    from = match.index + match[0].length;
  }
  if (from < text.length) pieces.push({ text: text.slice(from) });
  // An element for each of a million labels would freeze the page.
  return pieces.length > MOST_PIECES ? [{ text: pieces.map(spelled).join('') }] : pieces;
}

function spelled(piece: Piece): string {
  return 'text' in piece ? piece.text : `[${piece.label}]`;
}

/** `reveal` as one line of plain text. */
export function oneLine(text: string): string {
  return reveal(text.replace(/[\n\t ]+/g, ' '))
    .map(spelled)
    .join('');
}
