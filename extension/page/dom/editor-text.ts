// An editable element's text as it was typed, and the place in the DOM of each of its characters.
import { EDITOR_FILLER } from '../../../actions/invisible.ts';
import { NOT_TEXT } from './plain-text.ts';

export type Place = [node: Node, offset: number];

/** A run of the text: part of a text node, a `<br>` or a picture, or, with no node, the end of a block. */
interface Piece {
  at: number;
  length: number;
  node?: Node;
  offset: number;
}

const PLACEHOLDER = ':is([aria-hidden=true], [data-slate-placeholder]):not([contenteditable=true])';
const ONLY_FILLER = new RegExp(`^${EDITOR_FILLER}+$`);
/** Where spaces collapse, the browser types one that would not show as a no-break space. */
const TYPED_SPACE = /(?<![^ \u00a0])\u00a0|\u00a0(?![^ \u00a0])/g;

function placeBefore(node: Node): Place {
  const parent = node.parentNode as ParentNode;
  return [parent, Array.prototype.indexOf.call(parent.childNodes, node)];
}

/** One line for each block and `<br>`. The editor's own placeholders are left out. */
export class EditorText {
  readonly text: string;
  /** `keeps` turned some text down. */
  hasDropped = false;
  readonly #pieces: Piece[] = [];
  readonly #parts: string[] = [];
  #length = 0;
  /** A collapsed space counts only if something follows it on its line. */
  #space?: Place;

  constructor(
    private readonly editor: Element,
    private readonly keeps?: (text: Text) => boolean,
  ) {
    this.#walkChildren(editor, getComputedStyle(editor));
    this.text = this.#parts.join('').replace(/\n$/, '');
  }

  /** A collapsed range leans on the character before it, as a caret does, unless it `leansForward`. */
  rangeOf(from: number, to: number, leansForward = false): Range {
    const isLineStart = from === 0 || this.text[from - 1] === '\n';
    const start = from < to || isLineStart || leansForward ? this.#before(from) : this.#after(from - 1);
    const range = this.editor.ownerDocument.createRange();
    range.setStart(...start);
    range.setEnd(...(from < to ? this.#after(to - 1) : start));
    return range;
  }

  #pieceAt(index: number): Piece | undefined {
    return this.#pieces.find(({ at, length }) => index >= at && index < at + length);
  }

  #before(index: number): Place {
    const piece = this.#pieceAt(index);
    if (!piece?.node) return index > 0 ? this.#end(index - 1) : [this.editor, 0];
    const { node, offset, at } = piece;
    return node.nodeType === Node.TEXT_NODE ? [node, offset + index - at] : placeBefore(node);
  }

  #after(index: number): Place {
    return this.text[index] === '\n' ? this.#before(index + 1) : this.#end(index);
  }

  #end(index: number): Place {
    const [node, offset] = this.#before(index);
    return [node, this.#pieceAt(index)?.node ? offset + 1 : offset];
  }

  get #isAtLineStart(): boolean {
    return this.#parts.at(-1)?.endsWith('\n') ?? true;
  }

  #add(text: string, node?: Node, offset = 0): void {
    const space = this.#space;
    this.#space = undefined;
    if (space && text !== '\n') this.#add(' ', ...space);
    this.#pieces.push({ at: this.#length, length: text.length, node, offset });
    this.#parts.push(text);
    this.#length += text.length;
  }

  #endLine(): void {
    if (!this.#isAtLineStart) this.#add('\n');
  }

  #addText(node: Text, collapses: boolean): void {
    const { data } = node;
    if (ONLY_FILLER.test(data)) return;
    if (this.keeps && /\S/.test(data) && !this.keeps(node)) {
      this.hasDropped = true;
      return;
    }
    const runs = collapses ? /([ \t\r\n]+)|[^ \t\r\n\ufeff]+(?: [^ \t\r\n\ufeff]+)*/g : /[^\ufeff]+/g;
    for (const { 0: run, 1: spaces, index } of data.matchAll(runs)) {
      if (!spaces) this.#add(collapses ? run.replace(TYPED_SPACE, ' ') : run, node, index);
      else if (!this.#isAtLineStart) this.#space ??= [node, index];
    }
  }

  // The nodes may belong to an editor's frame, where `instanceof` does not work.
  #walkChildren(parent: Element, style: CSSStyleDeclaration): void {
    const collapses = style.whiteSpaceCollapse === 'collapse';
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node.nodeType === Node.TEXT_NODE) this.#addText(node as Text, collapses);
      else if (node.nodeType === Node.ELEMENT_NODE) this.#walk(node as Element);
    }
  }

  #walk(element: Element): void {
    const tag = element.localName;
    if (element.matches(NOT_TEXT) || (element.hasAttributes() && element.matches(PLACEHOLDER))) return;
    const alt = tag === 'img' && element.getAttribute('alt');
    if (tag === 'br' || alt) this.#add(alt || '\n', element);
    if (!element.firstChild && tag !== 'hr') return;
    const style = getComputedStyle(element);
    const isBlock = !/^(inline|contents|ruby|none)/.test(style.display);
    if (isBlock) this.#endLine();
    this.#walkChildren(element, style);
    if (isBlock) this.#endLine();
  }
}
