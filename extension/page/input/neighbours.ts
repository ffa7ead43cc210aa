// The blocks around a field, noted before an edit so that harm to them is seen after it.
import { isEditor } from '../dom/roles.ts';
import { isSecret, redact } from '../dom/secrets.ts';
import { collapse, shorten } from '../dom/strings.ts';
import { inDocumentOrder } from '../dom/tree.ts';
import { drawsOnlyPart, isSetAsCode } from '../elements/field-text.ts';
import { isRendered, isVisible } from '../visibility/index.ts';

const EDITABLE = '[contenteditable]:not([contenteditable=false])';
const PARAGRAPH = 'p, h1, h2, h3, h4, h5, h6, li';
const BLOCK = `:is(${PARAGRAPH}, ul, ol, blockquote, pre, table, figure, img, hr):not([role=alert], [role=status], [aria-live])`;
const OBJECT = 'img, hr, video, iframe';
const MOST_NAMED = 3;

function contentOf(block: Element): string {
  const objects = [block, ...block.querySelectorAll(OBJECT)].filter((each) => each.matches(OBJECT));
  const text = block.textContent.replace(/[\u200b\ufeff]/g, '').replaceAll('\u00a0', ' ');
  return text.trim() + objects.map(({ localName }) => `[${localName}]`).join('');
}

export interface Harm {
  /** How many blocks were changed or removed. */
  count: number;
  /** How the first few began. Page content. */
  words: string;
}

export class Neighbours {
  readonly #root: ParentNode;
  /** Those whose children are blocks of the same document as the field. */
  readonly #containers: Element[] = [];
  readonly #before: Map<Element, string>;
  readonly #ownContent: string;
  /** An editor of code is drawn anew as it scrolls, and a notebook takes away the cells that are out of view. */
  readonly #passing: Set<Element>;

  constructor(private readonly field: Element) {
    this.#root = field.getRootNode() as ParentNode;
    for (let at = field.parentElement; at?.isContentEditable; at = at.parentElement) this.#containers.push(at);
    if (field.matches(PARAGRAPH) && field.parentElement) this.#containers.push(field.parentElement);
    this.#ownContent = contentOf(field);
    this.#before = new Map(this.#blocks().map((block) => [block, contentOf(block)]));
    const isInNotebook = isSetAsCode(field);
    const mayPass = (block: Element): boolean =>
      isEditor(block) && (drawsOnlyPart(block) || (isInNotebook && isSetAsCode(block)));
    this.#passing = new Set([...this.#before.keys()].filter(mayPass));
  }

  #blocks(): Element[] {
    const editors = [...this.#root.querySelectorAll(EDITABLE)].filter((each) => !each.querySelector(EDITABLE));
    const siblings = this.#containers
      .flatMap((container) => [...container.children])
      .filter(
        (each) => (each.matches(BLOCK) || (each as HTMLElement).isContentEditable) && !each.querySelector(EDITABLE),
      );
    const isApart = (block: Element): boolean => !block.contains(this.field) && !this.field.contains(block);
    return [...new Set([...editors, ...siblings])].filter(isApart);
  }

  /** A block that the page drew anew with the same content is neither lost nor new. */
  #compare(): { lost: Element[]; added: Element[] } {
    const now = new Map(this.#blocks().map((block) => [block, contentOf(block)]));
    const fresh = Map.groupBy(
      [...now].filter(([block, content]) => content && content !== this.#before.get(block)),
      ([, content]) => content,
    );
    const own = contentOf(this.field);
    const lost = [...this.#before].flatMap(([block, content]) => {
      const current = now.get(block);
      if (!content || current === content || fresh.get(content)?.pop()) return [];
      const isMirror = content === this.#ownContent && current === own;
      const isRedrawn =
        this.#passing.has(block) && (current === undefined || content.length > 200 || drawsOnlyPart(block));
      // Text beside the field that nobody can edit, such as a count of words, may follow it.
      const isCaption = block.isConnected && current !== '' && !(block as HTMLElement).isContentEditable;
      return isMirror || isRedrawn || isCaption ? [] : block;
    });
    const added = [...fresh.values()].flat().flatMap(([block]) => (this.#before.get(block) ? [] : block));
    return { lost, added };
  }

  /** The field, if it is still there, and the blocks that have appeared since, in order. */
  withNewBlocks(): Element[] {
    const added = this.#compare().added.filter(
      (block) => isRendered(block) && (block as HTMLElement).isContentEditable,
    );
    return [...(this.field.isConnected ? [this.field] : []), ...added].sort(inDocumentOrder);
  }

  harm(): Harm | undefined {
    const { lost } = this.#compare();
    if (lost.length === 0) return undefined;
    const named = lost.slice(0, MOST_NAMED).map((block) => {
      const isHidden = block.isConnected && (isSecret(block) || (contentOf(block) && !isVisible(block)));
      const began = isHidden
        ? 'a hidden block'
        : JSON.stringify(shorten(redact(collapse(this.#before.get(block) ?? '')), 60));
      return `${block.isConnected ? 'changed' : 'removed'} ${began}`;
    });
    const more = lost.length > MOST_NAMED ? `, and ${lost.length - MOST_NAMED} more` : '';
    return { count: lost.length, words: named.join(', ') + more };
  }
}
