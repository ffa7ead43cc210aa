// The only entry to this folder. There are three levels of "visible", and each includes the one before:
//   rendered   has a box, and is not `visibility: hidden`. Cheap, and true of much that nobody can see.
//   visible    a person could see it after scrolling: it is not clipped, transparent or off the page.
//   readable   its text is also large enough, contrasts with its background, and is not occluded.
// Whether a click would land on it is a hit test's question: see `elements/hit-test.ts`.
import { layoutCache } from './layout-cache.ts';
import { blocksOf } from './readable-text.ts';

export { backgroundOf, drawsSomething, hasSizedPseudo, isFaint, setBackdrop } from './contrast.ts';
export { isInline, type LayoutInfo } from './layout.ts';
export { type LayoutCache, layoutCache } from './layout-cache.ts';
export { hasOpaqueBackground, isCoveredNow } from './occlusion.ts';
export { type Block, blocksOf, linesOf, readableText } from './readable-text.ts';

/** The only level that works on another document's element. `opaque` also rules out `opacity: 0`. */
export function isRendered(element: Element, { opaque }: { opaque?: boolean } = {}): boolean {
  return element.checkVisibility({ visibilityProperty: true, opacityProperty: opaque });
}

export function isVisible(element: Element): boolean {
  return element.isConnected && layoutCache().box(element) !== undefined;
}

/** An element with no text, such as a message that is only a picture, need only be visible. */
export function isReadable(element: Element): boolean {
  return isVisible(element) && (!element.textContent?.trim() || blocksOf(element).length > 0);
}
