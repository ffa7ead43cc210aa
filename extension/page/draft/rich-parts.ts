// Tells a formatted mail's own words from its signature and quote, wherever they stand.
import { plainText } from '../dom/plain-text.ts';
import { isBlock } from '../dom/tree.ts';
import { FORWARD_RULE, INTRO } from './plain-parts.ts';

/** The loose nodes before a quote that introduce it, such as "On Monday, Bob wrote:". */
export function introOf(kept: Element): ChildNode[] {
  const line: ChildNode[] = [];
  for (let at = kept.previousSibling; at && kept.matches('blockquote'); at = at.previousSibling) {
    const endsLine =
      at.nodeName === 'BR' ? line.length > 0 : at.nodeType === Node.ELEMENT_NODE && isBlock(at as Element);
    if (endsLine) break;
    line.unshift(at);
  }
  return INTRO.test(plainText(line)) ? line : [];
}

/** The nodes of an editor that are neither kept, nor the line that introduces a quote, nor in a forwarded message. */
export function ownNodesOf(surface: Element, kept: string | undefined): ChildNode[] {
  const own: ChildNode[] = [];
  const textOf = (node: Node): string => plainText([node]).trim();
  const visit = (parent: Element): boolean => {
    for (const node of parent.childNodes) {
      const element = node.nodeType === Node.ELEMENT_NODE ? (node as Element) : undefined;
      const isKept = kept && element?.matches(kept);
      const holdsKept = !isKept && kept && element?.querySelector(kept);
      if (element && (holdsKept || (!isKept && element.firstElementChild && FORWARD_RULE.test(textOf(node))))) {
        if (!visit(element)) return false;
      } else if (FORWARD_RULE.exec(textOf(node))?.index === 0 || (!isKept && /^--(\s*\n|$)/.test(textOf(node))))
        return false;
      else if (!isKept) own.push(node);
      else if (element) own.length -= introOf(element).length;
    }
    return true;
  };
  visit(surface);
  return own;
}
