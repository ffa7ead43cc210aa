// Watches for a site's notices.

import { watchMutations } from '../dom/mutations.ts';
import { nodesIn } from '../dom/tree.ts';
import { readableText } from '../visibility/index.ts';
import { findAll } from './selectors.ts';

/** Text that was in the page before, even if it was out of the document when a later watch began. */
const oldText = new WeakSet<Node>();

function textsIn(node: Node): Node[] {
  return node.nodeType === Node.TEXT_NODE ? [node] : nodesIn(node, NodeFilter.SHOW_TEXT);
}

/** Marks the notices now in the page, hidden ones too, as ones that can never count. */
export function noteOldNotices(selector: string | undefined): void {
  for (const text of findAll(document, selector).flatMap(textsIn)) oldText.add(text);
}

/** Tells text that the page makes from now on from text that it only moves or shows again. */
export class Notices {
  readonly #made = new WeakSet<Node>();
  readonly stop = watchMutations((records) => this.#note(records), {
    subtree: true,
    childList: true,
    characterData: true,
    characterDataOldValue: true,
  });

  #note(records: MutationRecord[]): void {
    for (const { type, target, oldValue, addedNodes, removedNodes } of records) {
      if (type === 'characterData' && oldValue !== target.nodeValue) this.#made.add(target);
      for (const text of [...removedNodes].flatMap(textsIn)) if (!this.#made.has(text)) oldText.add(text);
      for (const text of [...addedNodes].flatMap(textsIn)) if (!oldText.has(text)) this.#made.add(text);
    }
  }

  isFresh(text: Node): boolean {
    return this.#made.has(text);
  }

  /** The readable text of a match, all of which was made during the watch. Its container may be old. */
  freshText(selector: string | undefined, pattern = ''): string | undefined {
    const isFresh = (element: Element): boolean => {
      const texts = textsIn(element).filter((text) => text.nodeValue?.trim());
      return texts.length > 0 && texts.every((text) => this.#made.has(text));
    };
    const texts = findAll(document, selector).filter(isFresh).map(readableText);
    return texts.find((text) => text && new RegExp(pattern, 'u').test(text));
  }
}
