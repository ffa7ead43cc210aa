// An element's computed style and clipping.
import { type Box, type Colour, EVERYWHERE, intersect, overlaps } from '../../shared/geometry.ts';
import { viewportBox } from '../dom/boxes.ts';
import { parseColour } from '../dom/colours.ts';

/** What an element's own styles, and those around it, leave to be seen of it. */
export interface LayoutInfo {
  readonly element: Element;
  readonly tag: string;
  readonly outer?: LayoutInfo;
  readonly style: CSSStyleDeclaration;
  readonly display: string;
  readonly position: string;
  /** With that of its ancestors multiplied in. */
  readonly opacity: number;
  /** Where its own box could be seen, after any scrolling that a person can do. */
  readonly bounds: Box;
  /** The same for what is inside it. */
  readonly innerBounds: Box;
  /** Where what is inside it shows now. */
  readonly clip: Box;
  readonly scrolls: boolean;
  /** It or an ancestor has the `inert` attribute. */
  readonly mayBeInert: boolean;
  /** Filled in on demand: where its own box lies. */
  box?: Box;
  /** Filled in on demand: the colour behind its text, leaving pictures aside. */
  background?: Colour | null;
  /** Filled in on demand: opaque boxes that may lie over its text. */
  occluders?: readonly LayoutInfo[];
  /** Itself or its nearest ancestor that is not placed by the ordinary flow. */
  positioned?: LayoutInfo;
}

/** Opacity at or below this shows nothing. */
export const FAINTEST = 0.05;
/** Text whose line is lower than this, in pixels, is a smudge. */
export const SMALLEST_TEXT = 4;
/** Nobody scrolls this far sideways past nothing. */
const FAR_RIGHT = 4000;
const LONGEST_FADE_MS = 3000;
const NEVER_DRAWN = new Set(['defs', 'symbol', 'mask', 'clipPath', 'pattern', 'marker', 'noscript']);

/** A dialog that is fading in counts as there: in a background tab its first frame may never be drawn. */
function isAppearing(element: Element): boolean {
  return element.getAnimations().some(({ effect, playState }) => {
    if (playState !== 'running' || !(effect instanceof KeyframeEffect)) return false;
    const frames = effect.getKeyframes();
    const fades = frames.some((frame) => 'opacity' in frame) && Number(frames.at(-1)?.opacity ?? 1) > FAINTEST;
    return fades && Number(effect.getComputedTiming().endTime) <= LONGEST_FADE_MS;
  });
}

function ownOpacity(element: Element, { opacity, filter }: CSSStyleDeclaration): number {
  if (opacity === '1' && filter === 'none') return 1;
  const blurred = Number(/blur\(([\d.]+)px/.exec(filter)?.[1] ?? 0) >= 8;
  const value = blurred ? 0 : Number(opacity) * Number(/opacity\(([\d.e-]+)\)/.exec(filter)?.[1] ?? 1);
  return value <= FAINTEST && isAppearing(element) ? 1 : value;
}

function pixels(length: string, whole: number): number {
  return length.endsWith('%') ? (Number.parseFloat(length) * whole) / 100 : Number.parseFloat(length);
}

function isCutToNothing(element: Element, clipPath: string): boolean {
  const [, shape, list = ''] = /^(\w+)\(([^()]*)\)/.exec(clipPath) ?? [];
  const { width, height } = element.getBoundingClientRect();
  if (shape === 'circle' || shape === 'ellipse') return pixels(list.split(' ')[0] ?? '', width) < 1;
  if (shape === 'polygon') {
    const corners = list.split(', ').map((corner) => corner.split(' '));
    return [0, 1].some(
      (axis) => new Set(corners.map((corner) => pixels(corner[axis] ?? '', axis ? height : width))).size === 1,
    );
  }
  if (shape !== 'inset' || width * height === 0) return false;
  const [top = '0', right = top, bottom = top, left = right] = list.replace(/ round .*/, '').split(' ');
  return (
    pixels(top, height) + pixels(bottom, height) >= height - 1 ||
    pixels(left, width) + pixels(right, width) >= width - 1
  );
}

function isClearMask(image: string): boolean {
  return (
    !image.includes('url(') &&
    (image.match(/rgba?\([^)]*\)/g)?.every((stop) => parseColour(stop)[3] <= FAINTEST) ?? false)
  );
}

function isClippedAway(element: Element, style: CSSStyleDeclaration, position: string): boolean {
  if (position === 'absolute' || position === 'fixed') {
    const [top = 0, right = Infinity, bottom = Infinity, left = 0] =
      style.clip.match(/-?[\d.]+|auto/g)?.map(Number) ?? [];
    if (right - left <= 1 || bottom - top <= 1) return true;
  }
  const { clipPath, maskImage } = style;
  return (clipPath !== 'none' && isCutToNothing(element, clipPath)) || (maskImage !== 'none' && isClearMask(maskImage));
}

function pageBounds(): Pick<LayoutInfo, 'innerBounds' | 'clip'> {
  const viewport = viewportBox();
  if (viewport.right === 0) return { innerBounds: EVERYWHERE, clip: viewport };
  const { documentElement: root, body } = document;
  const styles = [root, body ?? root].map((element) => getComputedStyle(element));
  const locked = styles.some(({ overflowX }) => overflowX === 'hidden' || overflowX === 'clip');
  const backwards = styles.some(({ direction, writingMode }) => direction === 'rtl' || writingMode === 'vertical-rl');
  const [across, down] = [scrollX + (body?.scrollLeft ?? 0), scrollY + (body?.scrollTop ?? 0)];
  const [near, far] = locked ? [0, 0] : [Math.abs(across), Infinity];
  // A page that locks vertical scrolling mostly does so behind a dialog, so its lower part is not hidden.
  const innerBounds = {
    left: -(backwards ? far : near),
    top: -down,
    right: viewport.right + (backwards ? near : far),
    bottom: Infinity,
  };
  return { innerBounds, clip: viewport };
}

/** A positioned box escapes the clipping of ancestors that do not contain it. */
function containerBounds(
  element: Element,
  position: string,
  outer: LayoutInfo,
): Pick<LayoutInfo, 'innerBounds' | 'clip'> {
  if ((position !== 'absolute' && position !== 'fixed') || !(element instanceof HTMLElement)) return outer;
  const container = element.offsetParent;
  if (position === 'fixed' && !container) {
    const viewport = viewportBox();
    return { innerBounds: viewport.right === 0 ? EVERYWHERE : viewport, clip: viewport };
  }
  let around = outer;
  while (around.outer && around.element !== container && around.position === 'static') around = around.outer;
  const { innerBounds, clip } = around;
  if (innerBounds.right !== Infinity && innerBounds.left !== -Infinity) return around;
  return {
    innerBounds: intersect(innerBounds, { ...EVERYWHERE, left: -FAR_RIGHT, right: clip.right + FAR_RIGHT }),
    clip,
  };
}

const isScrolling = (overflow: string): boolean => overflow === 'auto' || overflow === 'scroll';

function clipped(layout: LayoutInfo, overflow: string): LayoutInfo {
  const { element, style, bounds } = layout;
  const [overflowX = '', overflowY = overflowX] = overflow.split(' ');
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const port = {
    ...EVERYWHERE,
    ...(overflowX !== 'visible' && { left, right }),
    ...(overflowY !== 'visible' && { top, bottom }),
  };
  const innerBounds = intersect(bounds, port);
  const shows = overlaps(bounds, port, 1);
  const spareX = isScrolling(overflowX) && shows ? element.scrollWidth - element.clientWidth : 0;
  const spareY = isScrolling(overflowY) && shows ? element.scrollHeight - element.clientHeight : 0;
  // A reversed flow scrolls towards negative offsets, so allow for either end.
  const reversed = (spareX > 0 || spareY > 0) && (style.direction === 'rtl' || style.flexDirection.endsWith('reverse'));
  if (spareX > 0)
    Object.assign(innerBounds, { left: left - (reversed ? spareX : element.scrollLeft), right: right + spareX });
  if (spareY > 0)
    Object.assign(innerBounds, { top: top - (reversed ? spareY : element.scrollTop), bottom: bottom + spareY });
  return { ...layout, innerBounds, clip: intersect(layout.clip, port), scrolls: spareX > 1 || spareY > 1 };
}

export function isFolded({ tag, element }: LayoutInfo): boolean {
  return tag === 'details' && element instanceof HTMLDetailsElement && !element.open;
}

/** Returns undefined when neither the element nor anything inside it can be seen. */
export function layoutOf(element: Element, outer: LayoutInfo | undefined): LayoutInfo | undefined {
  const style = getComputedStyle(element);
  const { display } = style;
  const tag = element.localName;
  if (display === 'none' || display === '' || NEVER_DRAWN.has(tag)) return undefined;
  if (outer && isFolded(outer) && tag !== 'summary') return undefined;
  const hasBox = display !== 'contents';
  const position = hasBox ? style.position : 'static';
  const opacity = (outer?.opacity ?? 1) * (hasBox ? ownOpacity(element, style) : 1);
  if (opacity <= FAINTEST || (hasBox && isClippedAway(element, style, position))) return undefined;
  const { innerBounds, clip } = outer ? containerBounds(element, position, outer) : pageBounds();
  const layout: LayoutInfo = {
    element,
    tag,
    outer,
    style,
    display,
    position,
    opacity,
    bounds: innerBounds,
    innerBounds,
    clip,
    scrolls: false,
    mayBeInert: outer?.mayBeInert || element.hasAttribute('inert'),
    box: undefined,
    background: undefined,
    occluders: undefined,
    positioned: outer?.positioned,
  };
  if (position !== 'static') layout.positioned = layout;
  if (!hasBox || display === 'inline' || !outer) return layout;
  if (style.contentVisibility === 'hidden') return undefined;
  if (tag === 'input' || tag === 'img') return layout;
  let { overflow } = style;
  if (overflow === 'visible' && /paint|strict|content/.test(style.contain)) overflow = 'clip';
  return overflow === 'visible' || isViewportBody(element, outer) ? layout : clipped(layout, overflow);
}

/** The body's overflow applies to the viewport, unless the root has its own. */
function isViewportBody(element: Element, outer: LayoutInfo): boolean {
  return (
    element === document.body &&
    (outer.style.overflow === 'visible' || !isScrolling(getComputedStyle(element).overflowY))
  );
}

export function isInline({ display, position }: LayoutInfo): boolean {
  return (display === 'inline' || display === 'contents' || display.startsWith('ruby')) && position !== 'absolute';
}
