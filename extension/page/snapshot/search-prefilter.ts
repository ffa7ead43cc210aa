// Reading a row's markup costs far less than working out how it looks, so `find` passes over the rows of a long list
// whose markup lacks a word of the phrase.
import { comparable } from '../dom/strings.ts';
import { shadowRootOf } from '../dom/tree.ts';

const LONG_LIST = 100;
/** A larger child is no row. It is entered, and any list inside it is filtered in its turn. */
const LARGEST_ROW = 200;
/** These get words from elsewhere than the markup around them. */
const BORROWS_WORDS = `iframe, frame, slot, textarea, [aria-labelledby], :is(input, button, select, meter, progress, output)[id],
  input:not([type=checkbox], [type=radio], [type=hidden], [type=submit], [type=button])`;

/** Each element that a script touches costs an object, so the common ones that can have no shadow root are left out. */
const MAY_HOST = ':not(a, b, button, i, img, input, li, path, svg, td, time)';

const folded = (text: string): string => text.normalize('NFC').toLowerCase();

function isUnreadable(row: Element): boolean {
  if (row.matches(BORROWS_WORDS) || row.querySelector(BORROWS_WORDS) || shadowRootOf(row)) return true;
  if (row.querySelectorAll('*').length > LARGEST_ROW) return true;
  const inner = row.querySelectorAll(MAY_HOST);
  for (let index = 0; index < inner.length; index++) if (shadowRootOf(inner[index] as Element)) return true;
  return false;
}

export class SearchPrefilter {
  /** Words that a style sheet draws are in no markup, so a search that found nothing has to look at these rows too. */
  hasDropped = false;
  readonly #words: string[];

  constructor(phrase: string) {
    this.#words = comparable(phrase).match(/[\p{L}\p{N}]+/gu) ?? [];
  }

  /** A phrase can run on into the next row, so each row is judged together with its neighbours. */
  filter = (children: readonly Node[]): readonly Node[] => {
    const rows = children.length < LONG_LIST ? [] : children.filter((child) => child instanceof Element);
    const hasLooseText = (): boolean => children.some((child) => child instanceof Text && /\S/.test(child.data));
    if (rows.length < LONG_LIST || hasLooseText()) return children;
    const markup = rows.map((row) => (isUnreadable(row) ? undefined : folded(`${row.outerHTML} ${row.textContent}`)));
    const mayMatchAround = (middle: number): boolean => {
      const near = markup.slice(Math.max(0, middle - 1), middle + 2);
      const isEnd = near.length < 3;
      return isEnd || this.#words.every((word) => near.some((text) => text?.includes(word) ?? true));
    };
    const matches = rows.map((_, index) => mayMatchAround(index));
    const dropped = new Set<Node>(
      rows.filter((_, index) => !matches[index - 1] && !matches[index] && !matches[index + 1]),
    );
    this.hasDropped ||= dropped.size > 0;
    return children.filter((child) => !dropped.has(child));
  };
}
