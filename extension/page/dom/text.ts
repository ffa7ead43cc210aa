import { isSecret, redact } from './secrets.ts';
import type { Sight } from './sight.ts';
import { childrenOf } from './tree.ts';
import { openEye } from './visibility.ts';

/** One space for each run of ASCII white space, as the browser draws it. */
export function collapse(text: string): string {
  return text.replace(/[ \t\n\r\f]{2,}|[\t\n\r\f]/g, ' ').trim();
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}

/** The form in which `find` and `wait` compare text. */
export function comparable(text: string): string {
  return text.normalize('NFC').replace(/\s+/g, ' ').trim().toLowerCase();
}

/** Unlike `isInline`, this takes an inline block to be part of its line. */
export function isBlock(element: Element): boolean {
  return !/^(inline|contents|ruby)/.test(getComputedStyle(element).display);
}

export function isInline({ display, position }: Sight): boolean {
  return (display === 'inline' || display === 'contents' || display.startsWith('ruby')) && position !== 'absolute';
}

/** The text that a person can read in an element, a line for each block. Field values are not part of it. */
export function visibleText(root: Element, eye = openEye()): string {
  const parts: string[] = [];
  const pending: (string | [Node, Sight | undefined])[] = [[root, undefined]];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (typeof next === 'string') {
      parts.push(next);
      continue;
    }
    const [node, outer] = next;
    if (node instanceof Text) {
      if (!/\S/.test(node.data)) parts.push(' ');
      else if (eye.canRead(node, outer))
        parts.push(outer?.style.whiteSpaceCollapse === 'collapse' ? node.data.replaceAll('\n', ' ') : node.data);
    } else if (node instanceof Element) {
      const sight = outer ? eye.sightWithin(node, outer) : eye.sight(node);
      if (!sight || (node.hasAttribute('autocomplete') && isSecret(node))) continue;
      const edge =
        node.localName === 'br' ? '\n' : isInline(sight) ? '' : /^(inline|table-cell)/.test(sight.display) ? ' ' : '\n';
      parts.push(edge);
      pending.push(edge);
      for (const child of childrenOf(node).toReversed()) pending.push([child, sight]);
    }
  }
  return parts
    .join('')
    .split('\n')
    .map((line) => redact(collapse(line)))
    .filter(Boolean)
    .join('\n');
}
