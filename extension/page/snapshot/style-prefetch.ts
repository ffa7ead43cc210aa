// Chromium answers a run of like questions about twice as fast as it answers them mixed. So before a walk enters the
// next rows of a long list, their styles are read in one go, then their boxes. It only warms the cache.
import { childrenOf } from '../dom/tree.ts';
import { generatedIn } from '../elements/generated-content.ts';
import type { LayoutCache, LayoutInfo } from '../visibility/index.ts';

export const PREFETCHED_ROWS = 24;
const MOST_ELEMENTS = 600;
const CONTROL_TAGS = new Set(['a', 'button', 'input']);

export function prefetchStyles(rows: readonly Node[], parent: LayoutInfo, layouts: LayoutCache): void {
  const texts: [Text, LayoutInfo][] = [];
  const layoutInfos: LayoutInfo[] = [];
  const take = (nodes: readonly Node[], outer: LayoutInfo): void => {
    for (const node of nodes) {
      if (layoutInfos.length >= MOST_ELEMENTS) return;
      const layout = node instanceof Element ? layouts.within(node, outer) : undefined;
      if (layout) layoutInfos.push(layout);
      else if (node instanceof Text && /\S/.test(node.data)) texts.push([node, outer]);
    }
  };
  take(rows, parent);
  for (let done = 0; done < layoutInfos.length && layoutInfos.length < MOST_ELEMENTS; ) {
    const level = layoutInfos.slice(done);
    const children = level.map(({ element }) => childrenOf(element));
    for (let index = 0; index < level.length; index++, done++) take(children[index] ?? [], level[index] as LayoutInfo);
  }
  for (const { tag, element } of layoutInfos) if (CONTROL_TAGS.has(tag)) layouts.ownBox(element);
  layouts.measure(texts);
  for (const { tag, element } of layoutInfos)
    if ((tag === 'a' || tag === 'button') && !element.hasAttribute('aria-label')) generatedIn(element);
}
