import { isSecret, redact } from '../dom/secrets.ts';
import type { Sight } from '../dom/sight.ts';
import { isEditor } from '../dom/state.ts';
import { collapse, isInline } from '../dom/text.ts';
import { childrenOf } from '../dom/tree.ts';
import { openEye } from '../dom/visibility.ts';

/** A run of visible text with a box or a line of its own. */
export interface Block {
  text: string;
  /** Its first text node. */
  start: Text;
  /** It shares a line with the block before it, as a table's cell or a badge does. */
  beside: boolean;
}

type Edge = 'line' | 'beside';

/** What is typed into a field is its value, and not something that the page says. */
export function holdsValue(element: Element): boolean {
  return (
    element.matches('textarea, select') ||
    isEditor(element) ||
    (element.hasAttribute('autocomplete') && isSecret(element))
  );
}

function edgeOf(sight: Sight): Edge | undefined {
  if (sight.element.localName === 'br') return 'line';
  if (isInline(sight)) return undefined;
  return /^(inline|table-cell)/.test(sight.display) ? 'beside' : 'line';
}

/** What a person can read in `root`, in order, without the parts that `skips` names. */
export function blocksOf(root: Element, skips: (element: Element) => boolean = () => false): Block[] {
  const eye = openEye();
  const blocks: Block[] = [];
  let open: Block | undefined;
  let beside = false;
  const pending: (Edge | undefined | [Node, Sight | undefined])[] = [[root, undefined]];
  while (pending.length > 0) {
    const next = pending.pop();
    if (!next) continue;
    if (typeof next === 'string') {
      open = undefined;
      beside &&= next === 'beside';
      continue;
    }
    const [node, outer] = next;
    if (node instanceof Element) {
      const sight = outer ? eye.sightWithin(node, outer) : eye.sight(node);
      if (!sight || holdsValue(node) || skips(node)) continue;
      pending.push(edgeOf(sight));
      for (const child of childrenOf(node).toReversed()) pending.push([child, sight]);
      pending.push(edgeOf(sight));
    } else if (node instanceof Text && !/\S/.test(node.data)) {
      if (open) open.text += ' ';
    } else if (node instanceof Text && eye.textBox(node, outer)) {
      const lines = outer?.style.whiteSpaceCollapse === 'collapse' ? [node.data] : node.data.split('\n');
      for (const [index, text] of lines.entries()) {
        if (index > 0 || !open) {
          open = { text: '', start: node, beside: beside && index === 0 };
          blocks.push(open);
        }
        open.text += text;
      }
      beside = true;
    }
  }
  return blocks.map((block) => ({ ...block, text: redact(collapse(block.text)) })).filter(({ text }) => text);
}

/** Joins the blocks that share a line. */
export function linesOf(blocks: readonly Block[]): Block[] {
  const lines: Block[] = [];
  for (const block of blocks) {
    const last = lines.at(-1);
    if (last && block.beside) last.text += ` ${block.text}`;
    else lines.push({ ...block });
  }
  return lines;
}
