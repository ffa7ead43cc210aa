// Controls that show only while the pointer is over their row.
import { withDomCache } from '../dom/dom-cache.ts';
import { hasHoverEffect } from '../dom/hover-styles.ts';
import { closest, parentOf } from '../dom/tree.ts';
import { type LayoutCache, layoutCache } from '../visibility/index.ts';
import { findSurface } from './hit-test.ts';

/** In elements. Anything larger is a menu, which the agent opens by pointing at it. */
const LARGEST_GROUP = 40;
const MOST_LEVELS = 6;

/** Whether this very element is hidden, in a way that the pointer undoes. */
export function showsOnHover(element: Element, layouts: LayoutCache): boolean {
  const { display, opacity, visibility } = getComputedStyle(element);
  const effect =
    display === 'none'
      ? 'display'
      : Number(opacity) < 0.1
        ? 'opacity'
        : visibility === 'visible'
          ? 'place'
          : 'visibility';
  return hasHoverEffect(element, effect) && !element.getElementsByTagName('*')[LARGEST_GROUP] && !layouts.box(element);
}

/** The part of a row that comes with the pointer, if a hidden control is in one and nothing else hides it. */
export function hoverGroupOf(control: Element, layouts: LayoutCache): Element | undefined {
  let at: Element | undefined = control;
  for (let level = 0; at && level < MOST_LEVELS; level++, at = parentOf(at)) {
    if (showsOnHover(at, layouts)) return layouts.of(parentOf(at) ?? at) && at;
    if (getComputedStyle(at).display === 'none') return undefined;
  }
  return undefined;
}

/** What the pointer must be on for a hidden control to show. */
export function hoverTargetOf(control: Element): Element | undefined {
  return withDomCache(() => {
    const layouts = layoutCache();
    const group = !findSurface(control, layouts) && hoverGroupOf(control, layouts);
    return group ? closest(group, (at) => at !== group && findSurface(at, layouts) !== undefined) : undefined;
  });
}
