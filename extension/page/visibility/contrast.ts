// Contrast: whether text can be told from its background.
import { type Box, type Colour, encloses, type Point, pointIn } from '../../shared/geometry.ts';
import { blend, parseColour, standsOut, WHITE } from '../dom/colours.ts';
import { firstElementsIn } from '../dom/tree.ts';
import type { LayoutInfo } from './layout.ts';
import { FAINTEST, SMALLEST_TEXT } from './layout.ts';

const DARK_CANVAS: Colour = [18, 18, 18, 1];
const PICTURES = 'img, svg, video, canvas, picture, object, embed, iframe';
const SHAPES = 'rect, circle, ellipse, polygon, path';
const SHAPES_SEARCHED = 500;
const LEVELS_SEARCHED = 8;
const NEIGHBOURS_SEARCHED = 60;

let backdrop: Colour | null = WHITE;

/** A frame's document is transparent, so the document around it says what is behind. */
export function setBackdrop(colour: Colour | null): void {
  backdrop = colour;
}

function canvasColour({ style }: LayoutInfo): Colour | null {
  const schemes =
    style.colorScheme === 'normal'
      ? document.head?.querySelector<HTMLMetaElement>('meta[name=color-scheme]')?.content
      : style.colorScheme;
  const dark =
    schemes?.includes('dark') && (!schemes.includes('light') || matchMedia('(prefers-color-scheme: dark)').matches);
  return dark ? DARK_CANVAS : backdrop;
}

/** By background colours alone. Null where the document around this one has a picture. */
function colourBehind(layout: LayoutInfo): Colour | null {
  if (layout.background !== undefined) return layout.background;
  const own = parseColour(layout.style.backgroundColor);
  const behind = own[3] === 1 ? own : layout.outer ? colourBehind(layout.outer) : canvasColour(layout);
  layout.background = behind && own[3] > 0 && own[3] < 1 ? blend(own, behind) : behind;
  return layout.background;
}

/** Null where a picture or gradient leaves it unknown. */
export function backgroundOf(layout: LayoutInfo): Colour | null {
  for (let at: LayoutInfo | undefined = layout; at; at = at.outer) {
    if (at.style.backgroundImage !== 'none') return null;
    if (parseColour(at.style.backgroundColor)[3] === 1) break;
  }
  return colourBehind(layout);
}

function hasBackground({ backgroundImage, backgroundColor }: CSSStyleDeclaration, foreground?: Colour): boolean {
  const colour = parseColour(backgroundColor);
  return backgroundImage !== 'none' || (foreground ? standsOut(colour, 1, foreground) : colour[3] > 0);
}

function pseudoStyles(element: Element): CSSStyleDeclaration[] {
  return ['::before', '::after']
    .map((pseudo) => getComputedStyle(element, pseudo))
    .filter(({ content }) => content !== 'none');
}

/** A chart draws all its bars first and all its labels after, so the shape under a label is no neighbour of it. */
function liesOnShape({ ownerSVGElement }: SVGElement, { x, y }: Point, foreground: Colour): boolean {
  const shapes = [...(ownerSVGElement?.querySelectorAll(SHAPES) ?? [])].slice(0, SHAPES_SEARCHED);
  const under = shapes.findLast(
    (shape) =>
      encloses(shape.getBoundingClientRect(), { left: x, right: x, top: y, bottom: y }) &&
      getComputedStyle(shape).fill !== 'none',
  );
  const fill = under && getComputedStyle(under).fill;
  return fill !== undefined && (fill.startsWith('url') || standsOut(foreground, 1, parseColour(fill)));
}

/** Light text often lies on a picture or a panel that is its neighbour in the tree, and not its ancestor. */
function liesOnSomethingElse(layout: LayoutInfo, box: Box, foreground: Colour): boolean {
  const { x, y } = pointIn(box);
  if (layout.element instanceof SVGElement && liesOnShape(layout.element, { x, y }, foreground)) return true;
  const isBehind = (element: Element): boolean =>
    encloses(element.getBoundingClientRect(), { left: x, right: x, top: y, bottom: y });
  const paints = (element: Element): boolean =>
    isBehind(element) && (element.matches(PICTURES) || hasBackground(getComputedStyle(element), foreground));
  let at: LayoutInfo | undefined = layout;
  for (let level = 0; at && level < LEVELS_SEARCHED; level++, at = at.outer) {
    const { element, style } = at;
    if (pseudoStyles(element).some((pseudo) => pseudo.position !== 'static' && hasBackground(pseudo, foreground)))
      return true;
    const ownChild = level === 0 && element.firstElementChild;
    if (ownChild && paints(ownChild)) return true;
    // The background that matched the text hides all further out, if the text does lie on it.
    if (parseColour(style.backgroundColor)[3] === 1)
      return element !== document.body && at.outer !== undefined && !isBehind(element);
    const beside = [
      element.previousElementSibling?.previousElementSibling,
      element.previousElementSibling,
      element.nextElementSibling,
      element.parentElement?.firstElementChild,
    ];
    for (const neighbour of beside) {
      if (!neighbour || neighbour === element) continue;
      const inner = neighbour.getElementsByTagName('*');
      if (paints(neighbour)) return true;
      for (let index = 0; index < NEIGHBOURS_SEARCHED && inner[index]; index++)
        if (paints(inner[index] as Element)) return true;
    }
  }
  return false;
}

function isDrawnAnotherWay(layout: LayoutInfo, background: Colour | null): boolean {
  const { textShadow, webkitTextStrokeWidth, webkitTextStrokeColor } = layout.style;
  const outlines = [
    ...(textShadow.match(/\w+\([^)]*\)/g) ?? []),
    ...(webkitTextStrokeWidth === '0px' ? [] : [webkitTextStrokeColor]),
  ];
  if (outlines.map(parseColour).some((colour) => (background ? standsOut(colour, 1, background) : colour[3] > 0)))
    return true;
  for (let at: LayoutInfo | undefined = layout; at; at = at.outer) {
    if (at.style.backgroundClip.includes('text') || at.style.mixBlendMode === 'difference') return true;
  }
  return false;
}

/** `box` is where the text lies. */
export function hasContrast(layout: LayoutInfo, box: Box): boolean {
  const { element, style, opacity } = layout;
  const isSvg = element instanceof SVGElement;
  if (isSvg && style.stroke !== 'none') return true;
  const paint = isSvg ? style.fill.replace('none', 'transparent') : style.webkitTextFillColor;
  const foreground = parseColour(paint);
  const opaque = foreground[3] * opacity > FAINTEST;
  const colour = colourBehind(layout);
  if (opaque && colour && standsOut(foreground, opacity, colour)) return true;
  const background = backgroundOf(layout);
  if (opaque && !background) return true;
  return isDrawnAnotherWay(layout, background) || (opaque && liesOnSomethingElse(layout, box, foreground));
}

/** Whether an element with no text to show still draws something, such as an icon. */
export function drawsSomething(element: Element): boolean {
  if (element.matches(`${PICTURES}, input, select, textarea`) || element.querySelector(PICTURES)) return true;
  return [element, ...firstElementsIn(element, 8)].some((part) => {
    const style = getComputedStyle(part);
    return (
      hasBackground(style) || style.borderWidth !== '0px' || style.maskImage !== 'none' || pseudoStyles(part).length > 0
    );
  });
}

/** An icon that floats or is positioned gives its element no size. */
export function hasSizedPseudo(element: Element): boolean {
  return pseudoStyles(element).some(
    ({ width, height, opacity, visibility }) =>
      [width, height].every((side) => Number.parseFloat(side) > 2) &&
      Number(opacity) > FAINTEST &&
      visibility === 'visible',
  );
}

/** For text that has no box to measure, such as a pseudo-element's. */
export function isFaint({ fontSize, opacity, color, visibility }: CSSStyleDeclaration): boolean {
  return (
    Number.parseFloat(fontSize) < SMALLEST_TEXT ||
    Number(opacity) * parseColour(color)[3] <= FAINTEST ||
    visibility !== 'visible'
  );
}
