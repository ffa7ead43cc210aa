import { type ComponentChild, h, type VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { Revealed } from '../common/text.tsx';
import { type Block, blocksOf, type Range } from './formatting.ts';

interface FormattedProps {
  text: string;
  markup?: string;
  /** Where like messages differ from this one. */
  marks?: Range[];
}

function linesOf(text: string, { start, end, spans }: Block, marks: Range[]): VNode {
  const styled = spans.filter(({ emphasis }) => emphasis.length > 0);
  const inner = [...styled, ...marks]
    .flatMap((range) => [range.start, range.end])
    .filter((at) => at > start && at < end);
  const cuts = [...new Set([start, ...inner])].sort((one, other) => one - other);
  const runs = cuts.map((from, index) => {
    const covers = (range: Range): boolean => range.start <= from && from < range.end;
    const tags = [...(styled.find(covers)?.emphasis ?? []), ...(marks.some(covers) ? ['ins'] : [])];
    const run = <Revealed text={text.slice(from, cuts[index + 1] ?? end)} />;
    return tags.reduce<ComponentChild>((child, tag) => h(tag, null, child), run);
  });
  return (
    <div class="exact" dir="auto">
      {runs}
    </div>
  );
}

function treeOf(blocks: Block[], depth: number, draw: (block: Block) => VNode): ComponentChild[] {
  const groups: Block[][] = [];
  for (const block of blocks) {
    const last = groups.at(-1);
    if (last && last[0]?.path[depth] === block.path[depth]) last.push(block);
    else groups.push([block]);
  }
  return groups.map((group) => {
    const container = group[0]?.path[depth];
    return container
      ? h(container.tag as 'ol', { start: container.start }, treeOf(group, depth + 1, draw))
      : group.map(draw);
  });
}

/** A message's text, with Postern's own elements for its lists, emphasis and quotes. */
export function Formatted({ text, markup, marks = [] }: FormattedProps): VNode {
  const blocks = useMemo(() => blocksOf(text, markup), [text, markup]);
  if (text === '') return <span class="muted">(empty)</span>;
  return <div class="formatted">{treeOf(blocks, 0, (block) => linesOf(text, block, marks))}</div>;
}
