// Whether text can be told from what is behind it.
import { type Box, encloses, pointIn } from './boxes.ts';
import { blend, type Colour, parseColour, standsOut } from './colours.ts';
import type { Sight } from './sight.ts';
import { firstElementsIn } from './tree.ts';

const WHITE: Colour = [255, 255, 255, 1];
const DARK_CANVAS: Colour = [18, 18, 18, 1];
const PICTURES = 'img, svg, video, canvas, picture, object, embed, iframe';
const LEVELS_SEARCHED = 8;
const NEIGHBOURS_SEARCHED = 60;

let backdrop: Colour | null = WHITE;

/** A frame's document is transparent, so the document around it says what is behind. */
export function setBackdrop(colour: Colour | null): void {
  backdrop = colour;
}

function canvasColour({ style }: Sight): Colour | null {
  const schemes =
    style.colorScheme === 'normal'
      ? document.head?.querySelector<HTMLMetaElement>('meta[name=color-scheme]')?.content
      : style.colorScheme;
  const dark =
    schemes?.includes('dark') && (!schemes.includes('light') || matchMedia('(prefers-color-scheme: dark)').matches);
  return dark ? DARK_CANVAS : backdrop;
}

/** By background colours alone. Null where the document around this one has a picture. */
function colourBehind(sight: Sight): Colour | null {
  if (sight.ground !== undefined) return sight.ground;
  const own = parseColour(sight.style.backgroundColor);
  const behind = own[3] === 1 ? own : sight.outer ? colourBehind(sight.outer) : canvasColour(sight);
  sight.ground = behind && own[3] > 0 && own[3] < 1 ? blend(own, behind) : behind;
  return sight.ground;
}

/** Null where a picture or gradient leaves it unknown. */
export function groundOf(sight: Sight): Colour | null {
  for (let at: Sight | undefined = sight; at; at = at.outer) {
    if (at.style.backgroundImage !== 'none') return null;
    if (parseColour(at.style.backgroundColor)[3] === 1) break;
  }
  return colourBehind(sight);
}

function hasBackground({ backgroundImage, backgroundColor }: CSSStyleDeclaration, ink?: Colour): boolean {
  const colour = parseColour(backgroundColor);
  return backgroundImage !== 'none' || (ink ? standsOut(colour, 1, ink) : colour[3] > 0);
}

function pseudoStyles(element: Element): CSSStyleDeclaration[] {
  return ['::before', '::after']
    .map((pseudo) => getComputedStyle(element, pseudo))
    .filter(({ content }) => content !== 'none');
}

/** Light text often lies on a picture or a panel that is its neighbour in the tree, and not its ancestor. */
function liesOnSomethingElse(sight: Sight, box: Box, ink: Colour): boolean {
  const { x, y } = pointIn(box);
  const isBehind = (element: Element): boolean =>
    encloses(element.getBoundingClientRect(), { left: x, right: x, top: y, bottom: y });
  const paints = (element: Element): boolean =>
    isBehind(element) && (element.matches(PICTURES) || hasBackground(getComputedStyle(element), ink));
  let at: Sight | undefined = sight;
  for (let level = 0; at && level < LEVELS_SEARCHED; level++, at = at.outer) {
    const { element, style } = at;
    if (pseudoStyles(element).some((pseudo) => pseudo.position !== 'static' && hasBackground(pseudo, ink))) return true;
    const ownChild = level === 0 && element.firstElementChild;
    if (ownChild && paints(ownChild)) return true;
    // The background that matched the ink hides all further out, if the text does lie on it.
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

function isDrawnAnotherWay(sight: Sight, ground: Colour | null): boolean {
  const { textShadow, webkitTextStrokeWidth, webkitTextStrokeColor } = sight.style;
  const outlines = [
    ...(textShadow.match(/\w+\([^)]*\)/g) ?? []),
    ...(webkitTextStrokeWidth === '0px' ? [] : [webkitTextStrokeColor]),
  ];
  if (outlines.map(parseColour).some((colour) => (ground ? standsOut(colour, 1, ground) : colour[3] > 0))) return true;
  for (let at: Sight | undefined = sight; at; at = at.outer) {
    if (at.style.backgroundClip.includes('text') || at.style.mixBlendMode === 'difference') return true;
  }
  return false;
}

/** `box` is where the text lies. */
export function isInkSeen(sight: Sight, box: Box): boolean {
  const { element, style, opacity } = sight;
  const isSvg = element instanceof SVGElement;
  if (isSvg && style.stroke !== 'none') return true;
  const paint = isSvg ? style.fill.replace('none', 'transparent') : style.webkitTextFillColor;
  const ink = parseColour(paint);
  const opaque = ink[3] * opacity > 0.05;
  const colour = colourBehind(sight);
  if (opaque && colour && standsOut(ink, opacity, colour)) return true;
  const ground = groundOf(sight);
  if (opaque && !ground) return true;
  return isDrawnAnotherWay(sight, ground) || (opaque && liesOnSomethingElse(sight, box, ink));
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
