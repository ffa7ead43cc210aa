// Chrome refuses the debugger while another extension has a frame in the tab. Such a frame is parked, not removed: its
// extension would put a removed one straight back, and a parked one can be given back whole.
import { watchMutations } from '../dom/mutations.ts';
import { sleep } from '../dom/timing.ts';
import { descendants } from '../dom/tree.ts';

/** An extension that undoes the parking as often as this has won, rather than the two of them freezing the page. */
const MOST_PARKINGS = 20;
/** Chrome ends the debugger's session this soon after a frame has arrived, however quickly that was parked. */
const DETACH_MS = 300;
const REATTACH_MS = 3000;
const FOCUS_EVENTS = ['focus', 'focusin', 'blur', 'focusout'];

const parked = new Map<HTMLIFrameElement, { display: string; priority: string }>();
/** Parked, but the empty document has not come yet. */
const emptying = new Set<HTMLIFrameElement>();
let parkings = new WeakMap<Element, number>();
let parkedAt = -Infinity;
/** The element that had the focus when a frame was last parked. */
let suppressed: Element | null = null;
/** Where one frame has come, more will, and some of them while the debugger is away. */
let stopWatching: (() => void) | undefined;

/**
 * The tab loses its focus with the debugger and regains it on the next attach. A password manager would answer that with
 * a new frame, for ever, so nobody is told of either.
 */
function suppressFocusEvent(event: Event): void {
  if (!event.isTrusted || event.target !== suppressed) return;
  if (document.activeElement === suppressed) event.stopImmediatePropagation();
  else suppressed = null;
}

function isForeign(element: Element): element is HTMLIFrameElement {
  if (!(element instanceof HTMLIFrameElement) || element.hasAttribute('srcdoc')) return false;
  return element.src.startsWith('chrome-extension://') && !element.src.startsWith(chrome.runtime.getURL(''));
}

/** On a busy machine the frame's own load can be too far along to be stopped, and then it is the parking that is dropped. */
function hasEscaped(frame: HTMLIFrameElement): boolean {
  return frame.contentWindow !== null && frame.contentDocument === null;
}

function onLoad({ target }: Event): void {
  const frame = target as HTMLIFrameElement;
  if (!emptying.delete(frame)) return;
  parkedAt = performance.now();
  // A sandboxed frame cannot be looked into even when it is empty, so it is parked again only if Chrome still refuses.
  if (hasEscaped(frame) && !frame.hasAttribute('sandbox')) park(frame);
}

function parkIfForeign(element: Element): void {
  if (isForeign(element)) park(element);
}

function park(element: HTMLIFrameElement): void {
  const times = parkings.get(element) ?? 0;
  if (times >= MOST_PARKINGS) return;
  parkings.set(element, times + 1);
  const { style } = element;
  if (!parked.has(element))
    parked.set(element, { display: style.display, priority: style.getPropertyPriority('display') });
  // `srcdoc` wins over `src`, so the frame unloads and keeps its address.
  element.srcdoc = '';
  emptying.add(element);
  element.addEventListener('load', onLoad);
  style.setProperty('display', 'none', 'important');
  parkedAt = performance.now();
  suppressed = document.activeElement;
  stopWatching ??= watchMutations(parkArrivals);
  for (const type of FOCUS_EVENTS) addEventListener(type, suppressFocusEvent, true);
}

export function parkForeignFrames(): void {
  for (const frame of parked.keys()) if (hasEscaped(frame)) park(frame);
  for (const element of descendants(document)) parkIfForeign(element);
}

/** Returns once a frame that has just arrived has cost the debugger its session, and the worker has attached again. */
export async function waitForReattach(): Promise<void> {
  const isUnsettled = (): boolean => document.hidden || [...emptying].some(({ isConnected }) => isConnected);
  while (performance.now() < parkedAt + (isUnsettled() ? REATTACH_MS : DETACH_MS)) await sleep(DETACH_MS / 6);
}

/** Runs before a new frame has loaded. */
export function parkArrivals(records: MutationRecord[]): void {
  const searched = new Set<Node>();
  for (const { target, addedNodes, attributeName } of records) {
    if (attributeName === 'src' || attributeName === 'srcdoc') parkIfForeign(target as Element);
    for (const node of addedNodes) {
      if (!(node instanceof Element) || searched.has(node)) continue;
      // The parser reports every element on its own, after the one around it.
      for (const element of [node, ...descendants(node)]) {
        searched.add(element);
        parkIfForeign(element);
      }
    }
  }
}

export function unparkForeignFrames(): void {
  stopWatching?.();
  for (const [frame, { display, priority }] of parked) {
    frame.removeAttribute('srcdoc');
    frame.style.setProperty('display', display, priority);
  }
  parked.clear();
  emptying.clear();
  stopWatching = undefined;
  suppressed = null;
  parkings = new WeakMap();
}
