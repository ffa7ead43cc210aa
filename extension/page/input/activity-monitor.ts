// Monitors a document's mutations and scrolling while the debugger is attached to its tab, and at no other time.
import { watchMutations } from '../dom/mutations.ts';
import { nextFrame } from '../dom/timing.ts';
import { parkArrivals, unparkForeignFrames, waitForReattach } from './foreign-frames.ts';

const FIRST_FRAME_MS = 1500;

interface Monitor {
  painted: Promise<unknown>;
  stop(): void;
}

let monitor: Monitor | undefined;
let activeAt: number | undefined;
let grewAt = -Infinity;
const restyledAt = new WeakMap<Node, number>();

function noteActivity(): void {
  activeAt = performance.now();
}

function begin(): Monitor {
  const listening = new AbortController();
  const options = { capture: true, passive: true, signal: listening.signal };
  const stopWatching = watchMutations((records) => {
    noteActivity();
    for (const { attributeName, target } of records)
      if (attributeName === 'style') restyledAt.set(target, activeAt ?? 0);
    if (records.some(({ addedNodes }) => [...addedNodes].some((node) => node instanceof Element)))
      grewAt = performance.now();
    parkArrivals(records);
  });
  addEventListener('scroll', noteActivity, options);
  // A tab goes back to being hidden when the debugger leaves, however that came about.
  addEventListener('visibilitychange', () => document.hidden && end(), options);
  activeAt = undefined;
  return {
    painted: nextFrame(FIRST_FRAME_MS).then(() => nextFrame(FIRST_FRAME_MS)),
    stop() {
      stopWatching();
      listening.abort();
    },
  };
}

function end(): void {
  monitor?.stop();
  monitor = undefined;
}

/** Settles once the document has painted twice. Before that, Chrome acknowledges input and drops it. */
export async function startMonitor(): Promise<void> {
  monitor ??= begin();
  // Losing the debugger meanwhile stops the monitor.
  await waitForReattach();
  monitor ??= begin();
  await monitor.painted;
}

export function stopMonitor(): void {
  end();
  unparkForeignFrames();
}

/** Whether anything changed or scrolled after this moment on the `performance.now()` clock. */
export function activeSince(moment: number): boolean {
  return activeAt !== undefined && activeAt >= moment;
}

/** Whether an element was added after that moment. */
export function grewSince(moment: number): boolean {
  return grewAt >= moment;
}

/** Whether a script has set this element's own style after that moment. */
export function restyledSince(element: Element, moment: number): boolean {
  return (restyledAt.get(element) ?? -Infinity) >= moment;
}

/** The running animations and transitions that will end by themselves. */
export function passingAnimations(): Animation[] {
  return document
    .getAnimations()
    .filter(({ playState, effect }) => playState === 'running' && Number.isFinite(effect?.getComputedTiming().endTime));
}

/** Chrome routes input between frames by what was last painted. */
export async function awaitPaint(): Promise<void> {
  await startMonitor();
  await nextFrame();
  await nextFrame();
}
