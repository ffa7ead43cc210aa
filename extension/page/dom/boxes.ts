// Measures boxes in this document.
import type { Box } from '../../shared/geometry.ts';
import { domCachedValue } from './dom-cache.ts';

/** A copy, since each read of a `DOMRect` is a call into the browser. */
export function boxOf(thing: Element | Range): Box {
  const { left, top, right, bottom } = thing.getBoundingClientRect();
  return { left, top, right, bottom };
}

/** Without the scroll bars. */
export const viewportBox = domCachedValue((): Readonly<Box> => {
  const { width = innerWidth, height = innerHeight, scale = 1 } = visualViewport ?? {};
  return { left: 0, top: 0, right: width * scale, bottom: height * scale };
});
