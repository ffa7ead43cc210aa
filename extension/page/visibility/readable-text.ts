// The one walker for the text that a person can read.
import { shownData } from '../dom/echoes.ts';
import { isMarkedSecret, redact } from '../dom/secrets.ts';
import { collapse } from '../dom/strings.ts';
import { childrenOf } from '../dom/tree.ts';
import { isInline, type LayoutInfo } from './layout.ts';
import { layoutCache } from './layout-cache.ts';

/** A run of readable text with a box or a line of its own. */
export interface Block {
  text: string;
  /** Its first text node. */
  start: Text;
  /** It shares a line with the block before it, as a table's cell or a badge does. */
  beside: boolean;
}

type Edge = 'line' | 'beside';

function edgeOf(layout: LayoutInfo): Edge | undefined {
  if (layout.element.localName === 'br') return 'line';
  if (isInline(layout)) return undefined;
  return /^(inline|table-cell)/.test(layout.display) ? 'beside' : 'line';
}

/** What a person can read in `root`, in order, without the parts that `skips` names. */
export function blocksOf(root: Element, skips: (element: Element) => boolean = () => false): Block[] {
  const layouts = layoutCache();
  const blocks: Block[] = [];
  let open: Block | undefined;
  let beside = false;
  const pending: (Edge | undefined | [Node, LayoutInfo | undefined])[] = [[root, undefined]];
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
      const layout = outer ? layouts.within(node, outer) : layouts.of(node);
      if (!layout || isMarkedSecret(node) || skips(node)) continue;
      pending.push(edgeOf(layout));
      for (const child of childrenOf(node).toReversed()) pending.push([child, layout]);
      pending.push(edgeOf(layout));
    } else if (node instanceof Text && !/\S/.test(node.data)) {
      if (open) open.text += ' ';
    } else if (node instanceof Text && layouts.isReadable(node, outer)) {
      const lines = outer?.style.whiteSpaceCollapse === 'collapse' ? [shownData(node)] : shownData(node).split('\n');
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

/** The readable text of an element, a line for each block. */
export function readableText(root: Element): string {
  return linesOf(blocksOf(root))
    .map(({ text }) => redact(text))
    .join('\n');
}
