// What an action did to its own element that no line of a snapshot would show: a new look, or a new place.
import { redact } from '../dom/secrets.ts';
import { collapse, shorten } from '../dom/strings.ts';
import { closest, firstElementsIn, inDocumentOrder, parentOf } from '../dom/tree.ts';
import { isVisible, readableText } from '../visibility/index.ts';
import { describe, nameOf } from './names.ts';

/** `isListed` says whether the answer already has a line for an element. */
type Afterword = (isListed: (element: Element) => boolean) => string | undefined;

/** A fixed list, so that a class name cannot carry a message. */
const STATE_WORDS = /(?<![a-z])(active|selected|checked|marked|highlighted|starred|liked|done|completed)(?![a-z])/g;
const MOST_PARTS = 12;
const LONGEST_WORDS = 40;
const MOST_LEVELS = 4;
const PRESS_MS = 5000;
const HEADING = 'h1, h2, h3, h4, h5, h6, header, [role=heading]';

let pending: Afterword | undefined;

export function takeAfterword(...args: Parameters<Afterword>): string | undefined {
  const afterword = pending;
  pending = undefined;
  return afterword?.(...args);
}

function lookOf(element: Element): { states: Set<string>; marks: number; markup: string; paint: string } {
  const parts = [element, ...firstElementsIn(element, MOST_PARTS)];
  const classes = [parentOf(element), ...parts].map((part) => part?.getAttribute('class')).join(' ');
  const isMark = (part: Element): boolean => part.matches('svg, img, i') && isVisible(part);
  const { color, backgroundColor, textDecorationLine, fontWeight } = getComputedStyle(element);
  return {
    states: new Set(classes.toLowerCase().match(STATE_WORDS)),
    marks: parts.filter(isMark).length,
    markup: `${classes} ${element.getAttribute('style')}`,
    paint: [color, backgroundColor, textDecorationLine, fontWeight].join(),
  };
}

/** The look is taken once the pointer is there, so that what comes with the pointer does not count. */
export function reportLook(element: Element): void {
  pending = undefined;
  const onPress = (): void => {
    const before = lookOf(element);
    pending = (isListed) => {
      if (isListed(element) || !isVisible(element)) return undefined;
      const { states, marks, markup, paint } = lookOf(element);
      const [[gained], [lost]] = [states.difference(before.states), before.states.difference(states)];
      if (gained || lost) return `${describe(element)} ${gained ? `now looks ${gained}` : `no longer looks ${lost}`}`;
      // The focus alone changes how a control is painted, and not its markup.
      const isRepainted = markup !== before.markup && paint !== before.paint;
      if (marks === before.marks) return isRepainted ? `${describe(element)} looks different` : undefined;
      return `a mark has ${marks > before.marks ? 'appeared in' : 'gone from'} ${describe(element)}`;
    };
  };
  addEventListener('pointerdown', onPress, { capture: true, once: true, signal: AbortSignal.timeout(PRESS_MS) });
}

function wordsOf(element: Element | null): string {
  const words = element && redact(collapse(readableText(element)));
  return words ? JSON.stringify(shorten(words, LONGEST_WORDS)) : '';
}

/** A list is named by its label, or by the heading that stands before it. */
function listName(item: Element): string {
  let list = parentOf(item);
  for (let level = 0; list && level < MOST_LEVELS; level++, list = parentOf(list)) {
    if (list.matches('[aria-label], [aria-labelledby]')) return JSON.stringify(shorten(nameOf(list), LONGEST_WORDS));
    const first = list.parentElement?.firstElementChild ?? list;
    const isHeading = first !== list && (first.localName !== list.localName || first.className !== list.className);
    const heading =
      isHeading && wordsOf(list.previousElementSibling?.matches(HEADING) ? list.previousElementSibling : first);
    if (heading) return heading;
  }
  return '';
}

/** The whole item, where only its handle or its title was taken hold of. */
function itemOf(element: Element): Element {
  return (
    closest(element, (at) => at.matches('[draggable=true]:not(a, img), li, tr, [role=row], [role=listitem]')) ?? element
  );
}

function placeOf(item: Element): string {
  const [list, before, after] = [
    listName(item),
    wordsOf(item.previousElementSibling),
    wordsOf(item.nextElementSibling),
  ];
  return [list && `in ${list}`, before ? `after ${before}` : after && `before ${after}`].filter(Boolean).join(', ');
}

/** A framework may draw the item anew in its new list. */
function successorOf({ localName, textContent }: Element): Element | undefined {
  return textContent?.trim()
    ? [...document.getElementsByTagName(localName)].findLast(
        (each) => each.textContent === textContent && isVisible(each),
      )
    : undefined;
}

function offsetOf(element: Element): [number, number] {
  const [{ x, y }, outer] = [element.getBoundingClientRect(), (parentOf(element) ?? element).getBoundingClientRect()];
  return [Math.round(x - outer.x), Math.round(y - outer.y)];
}

export function reportPlace(element: Element): void {
  const item = itemOf(element);
  const [parent, place, [x, y]] = [item.parentElement, placeOf(item), offsetOf(element)];
  const siblings = [...(parent?.children ?? [])];
  pending = () => {
    const now = item.isConnected ? item : successorOf(item);
    if (!now || !isVisible(now)) return 'what was dragged is no longer shown';
    const [placeNow, left] = [placeOf(now), siblings.filter((each) => each.parentElement === parent)];
    const isReordered =
      now === item
        ? left.some((each, at) => at > 0 && inDocumentOrder(left[at - 1] as Element, each) > 0)
        : placeNow !== place;
    if (now.parentElement !== parent || isReordered) return `what was dragged is now ${placeNow || 'in another place'}`;
    if (left.length < siblings.length) return undefined;
    const [xNow, yNow] = now === item ? offsetOf(element) : [x, y];
    if (xNow !== x || yNow !== y) return `what was dragged has moved by ${xNow - x}, ${yNow - y} pixels`;
    return element.matches('canvas, svg') ? undefined : 'what was dragged is where it was';
  };
}
