// Text as the nodes that an editor holds, and whether an editor kept the formatting that it was given.
import { EditorText } from '../dom/editor-text.ts';
import { plainText } from '../dom/plain-text.ts';

/** What Markdown can ask for, and how editors are known to draw it. */
const FORMATS: [name: string, given: string, kept: string][] = [
  ['lists', 'li', 'li, [role=listitem]'],
  ['bold', 'strong', 'b, strong, [style*=font-weight], [class*=bold i]'],
  ['italics', 'em', 'i, em, [style*=italic], [class*=italic i]'],
  ['struck-out text', 's', 's, del, strike, [style*=line-through], [class*=strike i]'],
  ['links', 'a', 'a, [role=link]'],
  ['quotes', 'blockquote', 'blockquote, [class*=quote i]'],
  ['code', 'code', 'code, pre, tt, [class*=code i], [style*=monospace]'],
  ['headings', 'h1, h2, h3, h4, h5, h6', 'h1, h2, h3, h4, h5, h6, [role=heading]'],
  ['tables', 'table', 'table, [role=table]'],
];

export function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}

/** A blank line parts paragraphs. */
export function paragraphsOf(text: string): string {
  return text
    .split('\n\n')
    .map((paragraph) => `<p>${escaped(paragraph).replaceAll('\n', '<br>')}</p>`)
    .join('');
}

/** Where spaces collapse, one that would not show is typed as a no-break space. */
export function withTypedSpaces(line: string): string {
  return line.replace(/^ | $|(?<= ) /g, '\u00a0');
}

/** A block for each line. */
export function lineBlocks(page: Document, text: string, tag = 'div'): HTMLElement[] {
  return text.split('\n').map((line) => {
    const node = page.createElement(tag);
    node.append(line || page.createElement('br'));
    if (/^\s|\s\s|\t|\s$/.test(line)) node.style.whiteSpace = 'pre-wrap';
    return node;
  });
}

/** Spreading a long list into one call would overflow the stack. */
export function fragmentOf(page: Document, nodes: Iterable<Node>): DocumentFragment {
  const fragment = page.createDocumentFragment();
  for (const node of nodes) fragment.append(node);
  return fragment;
}

/** Inert: nothing in it loads or runs. */
export function parsed(html: string): HTMLElement {
  return new DOMParser().parseFromString(html, 'text/html').body;
}

export function hasBlocks(html: string): boolean {
  return /^<(p|[ou]l|h\d|blockquote|pre|table|hr)\b/.test(html);
}

/** How often each format stands in these elements. */
export function countFormats(roots: Element[]): number[] {
  const count = (selector: string): number =>
    roots.reduce((sum, root) => sum + root.querySelectorAll(selector).length + (root.closest(selector) ? 1 : 0), 0);
  return FORMATS.map(([, , kept]) => count(kept));
}

/** The formats of `html` of which the editor has no more than the `others` that were to stay. */
export function lostFormats(html: string, now: number[], others: number[]): string[] {
  const given = parsed(html);
  return FORMATS.flatMap(([name, selector], index) =>
    given.querySelector(selector) && (now[index] ?? 0) <= (others[index] ?? 0) ? name : [],
  );
}

/** How often each format stands in an editor, leaving aside what a range touches. */
export function countFormatsOutside(editor: Element, range: Range): number[] {
  return FORMATS.map(
    ([, , kept]) => [...editor.querySelectorAll(kept)].filter((each) => !range.intersectsNode(each)).length,
  );
}

export function textOfMarkup(body: HTMLElement): string {
  return plainText(body.childNodes);
}

export function textOfAll(editors: Element[]): string {
  return editors.map((editor) => new EditorText(editor).text).join('\n');
}
