// Which elements have listeners. Only the page's own world can see them, and `worker/platform/page-world.ts` watches there.
import { ASK_LISTENERS_EVENT, LISTENERS_EVENT, type ListenerKind } from '../../shared/page-protocol.ts';
import { domCached } from './dom-cache.ts';

const ALL_KINDS = 4;
const LARGEST_ICON = 64;
/** In elements. */
const LARGEST_DRAWING = 60;
const NONE: ReadonlySet<ListenerKind> = new Set();
const known = new WeakMap<EventTarget, ReadonlySet<ListenerKind>>();

export function watchListeners(): void {
  const note = (event: Event): void => {
    event.stopImmediatePropagation();
    const kinds = String((event as CustomEvent).detail)
      .trim()
      .split(' ') as ListenerKind[];
    // A framework's root listens for everything, on behalf of all inside it.
    known.set(event.composedPath()[0] as EventTarget, kinds.length < ALL_KINDS ? new Set(kinds) : NONE);
  };
  addEventListener(LISTENERS_EVENT, note, true);
}

/** The page's script runs meanwhile, so call it outside `withDomCache`. */
export function updateListeners(): void {
  dispatchEvent(new Event(ASK_LISTENERS_EVENT));
}

export function listenersOf(element: Element): ReadonlySet<ListenerKind> {
  return known.get(element) ?? NONE;
}

export function hearsPress(element: Element): boolean {
  return listenersOf(element).has('press') || element.hasAttribute('onclick');
}

/** A drawing, and not an icon, that takes the clicks on its shapes for them. */
export function listensForShapes(svg: Element): boolean {
  const isDrawing = svg instanceof SVGSVGElement && hearsPress(svg) && svg.clientWidth > LARGEST_ICON;
  return isDrawing && !svg.getElementsByTagName('*')[LARGEST_DRAWING];
}

/** A list that sorts, or that takes its items' clicks for them. Its words are its items', and not its name. */
export function listensForItems(list: Element): boolean {
  return (hearsPress(list) || listenersOf(list).has('drop')) && holdsItems(list);
}

/** Each item asks, and the answer takes a look at them all. */
const holdsItems = domCached((list: Element): boolean => {
  const kinds = listenersOf(list);
  const first = list.firstElementChild;
  if (!first) return false;
  if (listensForShapes(list)) return true;
  // An inline handler is mostly a card's own, unless what it holds has no words to name it by.
  if (kinds.size === 0 && (list.childElementCount < 2 || list.textContent.trim())) return false;
  if (list.matches('[draggable=true], [role], li, tr, svg *') || getComputedStyle(list).cursor === 'pointer')
    return false;
  if (kinds.has('drop') || list.matches('ul, ol')) return true;
  if (!first.nextElementSibling)
    return list.clientHeight > 2 * first.getBoundingClientRect().height && first.clientHeight > 0;
  const isAlike = ({ localName, classList }: Element): boolean =>
    localName === first.localName && classList[0] === first.classList[0];
  return (
    [...list.children].every(isAlike) &&
    ![...list.childNodes].some((node) => node instanceof Text && /\S/.test(node.data))
  );
});
