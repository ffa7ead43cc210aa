// Changes an editor's nodes directly, as a spelling correction does. The browser's own commands would also respace and
// restyle the text around the edit, and take longer for each line that they have already written.
import { closest, isBlock } from '../dom/tree.ts';
import { fragmentOf, lineBlocks, withTypedSpaces } from './markup.ts';

const MEDIA = 'img, video, audio, iframe, object, embed, canvas, svg, hr, input';
/** A new line inside one of these is a line break, and not a second one of them. */
const UNSPLIT = 'td, th, pre, blockquote, figcaption, summary';

const isText = (node: Node): node is Text => node.nodeType === Node.TEXT_NODE;

function elementOf(node: Node): Element {
  return isText(node) ? (node.parentElement as Element) : (node as Element);
}

function blockOf(editor: Element, node: Node): Element {
  return closest(elementOf(node), (at) => at === editor || isBlock(at)) ?? editor;
}

function keepsSpaces(node: Node): boolean {
  return getComputedStyle(elementOf(node)).whiteSpaceCollapse !== 'collapse';
}

function isEmpty(element: Element): boolean {
  return !element.textContent && !element.querySelector(`${MEDIA}, br`);
}

/** Whether the range holds something that the editor's text does not show, such as a picture with no description. */
export function holdsObject(range: Range): boolean {
  return range.cloneContents().querySelector(`:is(${MEDIA}):not(img[alt]:not([alt=""]), [aria-hidden=true])`) !== null;
}

export function isInOneBlock(editor: Element, { startContainer, endContainer }: Range): boolean {
  return blockOf(editor, startContainer) === blockOf(editor, endContainer);
}

/** Removes the wrappers that an edit has emptied, and keeps an empty line open. */
function tidy(editor: Element, node: Node): void {
  if (!editor.contains(node)) return;
  const block = blockOf(editor, node);
  for (let at = elementOf(node); at !== block && isEmpty(at); ) {
    const parent = at.parentElement as Element;
    at.remove();
    at = parent;
  }
  if (block !== editor && isEmpty(block)) block.append(editor.ownerDocument.createElement('br'));
}

/** Deletes a range, joins the blocks at its ends, and returns the text node and offset where it began. */
function clear(editor: Element, range: Range): [Text, number] {
  if (!isText(range.startContainer)) {
    const holder = editor.ownerDocument.createTextNode('');
    range.insertNode(holder);
    range.setStart(holder, 0);
  }
  const { startContainer, startOffset, endContainer } = range;
  const [first, last] = [blockOf(editor, startContainer), blockOf(editor, endContainer)];
  range.deleteContents();
  if (first !== last && !last.contains(first) && !first.matches('td, th') && !last.matches('td, th')) {
    const rest = fragmentOf(editor.ownerDocument, [...last.childNodes]);
    let outer = last;
    while (outer.parentElement !== editor && outer.parentElement?.childElementCount === 1) outer = outer.parentElement;
    if (rest.textContent || rest.querySelector(MEDIA)) {
      if (first.contains(last)) outer.before(rest);
      else first.append(rest);
    }
    (outer.contains(first) || outer.textContent ? last : outer).remove();
  }
  if (endContainer !== startContainer) tidy(editor, endContainer);
  return [startContainer as Text, startOffset];
}

/** The text of the same line on one side of a node. */
function textBeside(block: Element, node: Text, side: 'previousNode' | 'nextNode'): string {
  const walker = block.ownerDocument.createTreeWalker(block);
  walker.currentNode = node;
  for (let at = walker[side](); at; at = walker[side]()) {
    if (isText(at) && at.data) return at.data;
    if (at.nodeName === 'BR') break;
  }
  return '';
}

/** Where spaces collapse, a space at a seam of the edit shows only as a no-break one. */
function showSpaceAt(block: Element, node: Text, index: number): void {
  const { data } = node;
  if (data[index] !== ' ' || keepsSpaces(node)) return;
  const before = index > 0 ? data[index - 1] : textBeside(block, node, 'previousNode').at(-1);
  const isLast = index === data.length - 1 && !/^[^ \n]/.test(textBeside(block, node, 'nextNode'));
  if (!before || before === ' ' || isLast) node.replaceData(index, 1, '\u00a0');
}

function writeLine(editor: Element, node: Text, offset: number, line: string): void {
  const isSpaced = keepsSpaces(node) || !line.includes('\t');
  node.insertData(offset, keepsSpaces(node) ? line : line.replace(/(?<= ) /g, '\u00a0'));
  const block = blockOf(editor, node);
  if (!isSpaced) (block as HTMLElement).style.whiteSpace = 'pre-wrap';
  const end = offset + line.length;
  for (const index of new Set([offset - 1, offset, end - 1, end])) showSpaceAt(block, node, index);
}

/** Writes lines at a place in a text node. Returns the node in which the last begins. */
function breakLine(editor: Element, node: Text, offset: number, between: string[]): Text {
  const page = editor.ownerDocument;
  const block = blockOf(editor, node);
  const rest = node.splitText(offset);
  if (block === editor || block.matches(UNSPLIT)) {
    const shown = (line: string): string => (keepsSpaces(node) ? line : withTypedSpaces(line));
    const lines = between.flatMap((line) => [page.createTextNode(shown(line)), page.createElement('br')]);
    rest.before(page.createElement('br'), fragmentOf(page, lines));
    return rest;
  }
  const next = block.cloneNode() as Element;
  next.removeAttribute('id');
  let moved: Node = rest;
  for (let at: Node = rest; ; ) {
    const parent = at.parentNode as Element;
    const copy = parent === block ? next : (parent.cloneNode() as Element);
    const following: Node[] = [];
    for (let sibling = at.nextSibling; sibling; sibling = sibling.nextSibling) following.push(sibling);
    copy.append(moved, fragmentOf(page, following));
    if (parent === block) break;
    [at, moved] = [parent, copy];
  }
  const tag = block.matches('p, li') ? block.localName : 'div';
  block.after(fragmentOf(page, between.length > 0 ? lineBlocks(page, between.join('\n'), tag) : []), next);
  return rest;
}

/** A line break at the very end of a block draws no line unless another follows it. */
function openLastLine(editor: Element, node: Text): void {
  const block = blockOf(editor, node);
  const rest = editor.ownerDocument.createRange();
  rest.selectNodeContents(block);
  rest.setStartBefore(node);
  const isLast = !rest.toString() && !rest.cloneContents().querySelector(`${MEDIA}, br`);
  if (isLast && node.previousSibling?.nodeName === 'BR') node.after(editor.ownerDocument.createElement('br'));
}

/** Puts text in place of a range, and the caret after it. It takes the look of the text where the range begins. */
export function replaceRange(editor: Element, range: Range, text: string): void {
  const [start, offset] = clear(editor, range);
  const [first = '', ...more] = text.split('\n');
  const last = more.pop();
  const end = last === undefined ? start : breakLine(editor, start, offset, more);
  writeLine(editor, start, offset, first);
  if (last !== undefined) {
    writeLine(editor, end, 0, last);
    openLastLine(editor, end);
  }
  editor.ownerDocument.getSelection()?.collapse(end, last?.length ?? offset + first.length);
  for (const node of new Set([start, end])) tidy(editor, node);
}

/** As `replaceRange`, for formatted text. */
export function replaceWithNodes(editor: Element, range: Range, nodes: DocumentFragment): void {
  const [start, offset] = clear(editor, range);
  const rest = start.splitText(offset);
  rest.before(nodes);
  editor.ownerDocument.getSelection()?.collapse(rest, 0);
}

/** Text that is added beside a link is no part of it. */
export function stepOutOfLink(editor: Element, range: Range, side: 'start' | 'end'): void {
  const link = elementOf(range.startContainer).closest('a, [contenteditable=false]');
  if (!link || link === editor || !editor.contains(link)) return;
  if (side === 'start') range.setStartBefore(link);
  else range.setStartAfter(link);
  range.collapse(true);
}

/** All of an editor's content, whatever the look of what was there. */
export function replaceContent(editor: Element, text: string): void {
  const page = editor.ownerDocument;
  if (
    !editor.matches('div, body, section, article, main') ||
    editor.getAttribute('contenteditable') === 'plaintext-only'
  ) {
    const range = page.createRange();
    editor.replaceChildren();
    range.selectNodeContents(editor);
    replaceRange(editor, range, text);
    return;
  }
  const lines = lineBlocks(page, text, editor.firstElementChild?.localName === 'p' ? 'p' : 'div');
  editor.replaceChildren(fragmentOf(page, lines));
  const last = lines.at(-1) as Element;
  page.getSelection()?.collapse(last, last.textContent ? 1 : 0);
}
