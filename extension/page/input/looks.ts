// The formatting of an editor's text, to tell whether an edit left that of the rest alone.
import { nodesIn } from '../dom/tree.ts';

const INLINE = 'a, b, strong, i, em, u, s, del, code, sub, sup, mark';
const BLOCK = 'li, blockquote, pre, h1, h2, h3, h4, h5, h6, td, th';
const SYNONYMS: Record<string, string> = { strong: 'b', em: 'i', del: 's' };

/** A stretch of text with one look. Spaces are not counted, since editors move them across the edges of a format. */
export interface Look {
  length: number;
  inline: string;
  block: string;
}

export function lengthWithoutSpaces(text: string): number {
  return text.replace(/[\s\u200b]+/g, '').length;
}

export function looksOf(editors: Element[]): Look[] {
  return editors.flatMap((editor) =>
    (nodesIn(editor, NodeFilter.SHOW_TEXT) as Text[]).flatMap((node) => {
      const [inline, block]: [string[], string[]] = [[], []];
      for (let at = node.parentElement; at && at !== editor; at = at.parentElement) {
        if (at.matches(INLINE)) inline.push(`${SYNONYMS[at.localName] ?? at.localName} ${at.getAttribute('href')}`);
        else if (at.matches(BLOCK)) block.push(at.localName);
      }
      const length = lengthWithoutSpaces(node.data);
      return length > 0 ? { length, inline: inline.sort().join(), block: block.join() } : [];
    }),
  );
}

/** The looks of the first `count` characters, as text to compare. */
function opening(looks: Look[], count: number, nameOf: (look: Look) => string): string {
  const changes: string[] = [];
  let [seen, last] = [0, ''];
  for (const look of looks) {
    if (seen >= count) break;
    if (nameOf(look) !== last) changes.push(`${seen} ${nameOf(look)}`);
    last = nameOf(look);
    seen += look.length;
  }
  return changes.join('\n');
}

/** Whether the first `head` and the last `tail` characters look as they did. The tail may have gone to another block. */
export function keepsLooks(before: Look[], after: Look[], head: number, tail: number): boolean {
  const whole = ({ inline, block }: Look): string => inline + block;
  const inlineOnly = ({ inline }: Look): string => inline;
  return (
    opening(before, head, whole) === opening(after, head, whole) &&
    opening(before.toReversed(), tail, inlineOnly) === opening(after.toReversed(), tail, inlineOnly)
  );
}
