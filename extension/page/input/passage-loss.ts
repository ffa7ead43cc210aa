// A passage is written again as plain text. This finds what that would destroy, though the new text keeps it.
import { shorten } from '../dom/strings.ts';
import { isBlock } from '../dom/tree.ts';

const OBJECT = 'img[alt], [contenteditable=false]';
const FORMAT = 'a[href], b, strong, i, em, u, s, del, code, mark, sub, sup, font, span[style]';

// The nodes may belong to an editor's frame, where `instanceof` does not work.
function elementOf(node: Node): Element {
  return (node.nodeType === Node.ELEMENT_NODE ? node : node.parentElement) as Element;
}

function lineOf(field: Element, node: Node): Element {
  let at = elementOf(node);
  while (at !== field && at.parentElement && !isBlock(at)) at = at.parentElement;
  return at;
}

function keeps(value: string, words: string): boolean {
  const escaped = words.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return (
    /[\p{L}\p{N}\p{So}]/u.test(words) && new RegExp(`(?<![\\p{L}\\p{N}])${escaped}(?![\\p{L}\\p{N}])`, 'u').test(value)
  );
}

/** Completes "The textbox …". Returns undefined if nothing would be lost. */
export function lossIn(field: Element, range: Range, value: string): string | undefined {
  const [first, last] = [lineOf(field, range.startContainer), lineOf(field, range.endContainer)];
  if (first.closest('td, th') !== last.closest('td, th')) return 'has that passage in more than one cell of a table';
  const format = elementOf(range.startContainer).closest(FORMAT);
  const looksDiffer = first.localName !== last.localName || (format !== null && first.contains(format));
  if (first !== last && value.includes('\n') && looksDiffer) return 'has that passage in lines of different formats';
  for (const part of range.cloneContents().querySelectorAll(`${OBJECT}, ${FORMAT}`)) {
    const words = (part.getAttribute('alt') ?? part.textContent).trim();
    // An editor makes a picture of an emoji again.
    const isEmoji = part.localName === 'img' && !/[\p{L}\p{N}]/u.test(words);
    if (isEmoji || !keeps(value, words)) continue;
    const name = JSON.stringify(shorten(words, 40));
    return part.matches(OBJECT) ? `would turn the object ${name} into text` : `would lose the formatting of ${name}`;
  }
  return undefined;
}
