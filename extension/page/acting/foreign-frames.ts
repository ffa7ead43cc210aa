// Chrome refuses the debugger while another extension has a frame in the tab. Such a frame is parked, not removed: its
// extension would put a removed one straight back, and a parked one can be given back whole.
import { descendants } from '../dom/tree.ts';

/** An extension that undoes the parking as often as this has won, rather than the two of them freezing the page. */
const MOST_PARKINGS = 20;

const parked = new Map<HTMLIFrameElement, { display: string; priority: string }>();
let parkings = new WeakMap<Element, number>();

function isForeign(element: Element): element is HTMLIFrameElement {
  if (!(element instanceof HTMLIFrameElement) || element.hasAttribute('srcdoc')) return false;
  return element.src.startsWith('chrome-extension://') && !element.src.startsWith(chrome.runtime.getURL(''));
}

function park(element: Element): void {
  if (!isForeign(element)) return;
  const times = parkings.get(element) ?? 0;
  if (times >= MOST_PARKINGS) return;
  parkings.set(element, times + 1);
  const { style } = element;
  if (!parked.has(element))
    parked.set(element, { display: style.display, priority: style.getPropertyPriority('display') });
  // `srcdoc` wins over `src`, so the frame unloads and keeps its address.
  element.srcdoc = '';
  style.setProperty('display', 'none', 'important');
}

export function parkForeignFrames(): void {
  for (const element of descendants(document)) park(element);
}

/** Runs before a new frame has begun to load, so the debugger never sees it. */
export function parkArrivals(records: MutationRecord[]): void {
  const searched = new Set<Node>();
  for (const { target, addedNodes, attributeName } of records) {
    if (attributeName === 'src' || attributeName === 'srcdoc') park(target as Element);
    for (const node of addedNodes) {
      if (!(node instanceof Element) || searched.has(node)) continue;
      // The parser reports every element on its own, after the one around it.
      for (const element of [node, ...descendants(node)]) {
        searched.add(element);
        park(element);
      }
    }
  }
}

export function unparkForeignFrames(): void {
  for (const [frame, { display, priority }] of parked) {
    frame.removeAttribute('srcdoc');
    frame.style.setProperty('display', display, priority);
  }
  parked.clear();
  parkings = new WeakMap();
}
