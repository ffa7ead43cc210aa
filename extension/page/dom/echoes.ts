// Finds where a page repeats a secret in pieces, as a card's preview does with a box for each group of digits.
import { MASK, spansOf, ungrouped } from '../../shared/masking.ts';

/** A short secret is just a number in any longer piece of text. */
const LONGEST_PIECE = 200;
const LONGEST_CAPTION = 24;

/** What each text node that holds a piece is to read as, for as long as it holds what it did. */
let pieces = new WeakMap<Text, { data: string; shown: string }>();
let isAny = false;

/** A text node's data, without its part of a secret. The first piece stands for the whole. */
export function shownData(text: Text): string {
  const { data } = text;
  const piece = isAny ? pieces.get(text) : undefined;
  return piece?.data === data ? piece.shown : data;
}

function show(text: Text, shown: string): void {
  pieces.set(text, { data: text.data, shown });
  isAny = true;
}

function textsIn(root: Node): Text[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts: Text[] = [];
  while (walker.nextNode()) if (/\S/.test((walker.currentNode as Text).data)) texts.push(walker.currentNode as Text);
  return texts;
}

/** `gap` joins the nodes: nothing for a word that is cut in the middle, and a space to tell a code from what is beside it. */
function markPieces(texts: Text[], secrets: readonly string[], gap: string): void {
  const trimmed = texts.map((text) => shownData(text).trim());
  let end = 0;
  const starts = trimmed.map(({ length }) => {
    end += length + gap.length;
    return end - length - gap.length;
  });
  let first = texts.length - 1;
  // From the last, so that the places of earlier ones still hold.
  for (const span of spansOf(trimmed.join(gap), secrets).sort((a, b) => b.start - a.start)) {
    while ((starts[first] as number) > span.start) first--;
    let last = first;
    while ((starts[last + 1] ?? span.end) < span.end) last++;
    const isInLongText = trimmed.slice(first, last + 1).some(({ length }) => length > LONGEST_PIECE);
    if (last === first || (span.isGuessable && isInLongText)) continue;
    for (let index = first; index <= last; index++) {
      const data = shownData(texts[index] as Text);
      const offset = (starts[index] as number) - data.search(/\S|$/);
      const [before, after] = [data.slice(0, Math.max(0, span.start - offset)), data.slice(span.end - offset)];
      show(texts[index] as Text, before + (index === first ? MASK : '') + after);
    }
  }
}

/** A card's three digits are too few to mask everywhere, so only where they stand alone or after a caption. */
function markShort(texts: Text[], codes: readonly string[]): void {
  for (const text of texts) {
    const digits =
      text.length <= LONGEST_CAPTION * 4 && /^\s*(?:\p{L}[\p{L} ]{0,20}2?[:\s]\s*)?(\d{3})\s*$/u.exec(text.data)?.[1];
    if (digits && codes.includes(digits)) show(text, text.data.replace(digits, MASK));
  }
}

const squeezed = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, '').toLowerCase();

/** `codes` are the secrets of three digits. A tree's nodes are visited only if its text holds a secret's characters in a row. */
export function findEchoes(roots: readonly Node[], secrets: readonly string[], codes: readonly string[]): void {
  if (isAny) pieces = new WeakMap();
  isAny = false;
  if (secrets.length + codes.length === 0) return;
  for (const root of roots) {
    const all = squeezed(root.textContent ?? '');
    const present = secrets.filter((value) => all.includes(squeezed(ungrouped(value))));
    if (present.length === 0 && !codes.some((code) => all.includes(code))) continue;
    const texts = textsIn(root);
    markShort(texts, codes);
    markPieces(texts, present, ' ');
    // A secret's own spaces are lost where they fall between two nodes.
    markPieces(texts, [...new Set(present.flatMap((value) => [value, value.replace(/\s+/g, '')]))], '');
  }
}
