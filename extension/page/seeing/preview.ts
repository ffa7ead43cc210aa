// Chromium answers a run of like questions about twice as fast as it answers them mixed. So before a walk enters the
// next rows of a long list, their styles are read in one go, then their boxes. The eye remembers; nothing is decided here.
import { generatedIn } from '../dom/generated.ts';
import type { Sight } from '../dom/sight.ts';
import { childrenOf } from '../dom/tree.ts';
import type { Eye } from '../dom/visibility.ts';

export const PREVIEWED_ROWS = 24;
const MOST_ELEMENTS = 600;
const CONTROL_TAGS = new Set(['a', 'button', 'input']);

export function preview(rows: readonly Node[], parent: Sight, eye: Eye): void {
  const texts: [Text, Sight][] = [];
  const sights: Sight[] = [];
  const take = (nodes: readonly Node[], outer: Sight): void => {
    for (const node of nodes) {
      if (sights.length >= MOST_ELEMENTS) return;
      const sight = node instanceof Element ? eye.sightWithin(node, outer) : undefined;
      if (sight) sights.push(sight);
      else if (node instanceof Text && /\S/.test(node.data)) texts.push([node, outer]);
    }
  };
  take(rows, parent);
  for (let done = 0; done < sights.length && sights.length < MOST_ELEMENTS; ) {
    const level = sights.slice(done);
    const children = level.map(({ element }) => childrenOf(element));
    for (let index = 0; index < level.length; index++, done++) take(children[index] ?? [], level[index] as Sight);
  }
  for (const { tag, element } of sights) if (CONTROL_TAGS.has(tag)) eye.ownBox(element);
  eye.measure(texts);
  for (const { tag, element } of sights)
    if ((tag === 'a' || tag === 'button') && !element.hasAttribute('aria-label')) generatedIn(element);
}
