// What Postern keeps running in a document while the debugger is attached to its tab, and at no other time.
import { watchMutations } from '../dom/mutations.ts';
import { nextFrame } from './clock.ts';
import { outlastIntrusion, parkArrivals, unparkForeignFrames } from './foreign-frames.ts';

const FIRST_FRAME_MS = 1500;

interface Presence {
  painted: Promise<unknown>;
  stop(): void;
}

let presence: Presence | undefined;
let stirredAt: number | undefined;
const restyledAt = new WeakMap<Node, number>();

function stir(): void {
  stirredAt = performance.now();
}

function begin(): Presence {
  const listening = new AbortController();
  const options = { capture: true, passive: true, signal: listening.signal };
  const stopWatching = watchMutations((records) => {
    stir();
    for (const { attributeName, target } of records)
      if (attributeName === 'style') restyledAt.set(target, stirredAt ?? 0);
    parkArrivals(records);
  });
  addEventListener('scroll', stir, options);
  // A tab goes back to being hidden when the debugger leaves, however that came about.
  addEventListener('visibilitychange', () => document.hidden && end(), options);
  stirredAt = undefined;
  return {
    painted: nextFrame(FIRST_FRAME_MS).then(() => nextFrame(FIRST_FRAME_MS)),
    stop() {
      stopWatching();
      listening.abort();
    },
  };
}

function end(): void {
  presence?.stop();
  presence = undefined;
}

/** Settles once the document has painted twice. Before that, Chrome acknowledges input and drops it. */
export async function wake(): Promise<void> {
  presence ??= begin();
  // Losing the debugger meanwhile ends the presence.
  await outlastIntrusion();
  presence ??= begin();
  await presence.painted;
}

export function standDown(): void {
  end();
  unparkForeignFrames();
}

/** Whether anything changed or scrolled after this moment on the `performance.now()` clock. */
export function stirredSince(moment: number): boolean {
  return stirredAt !== undefined && stirredAt >= moment;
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
  await wake();
  await nextFrame();
  await nextFrame();
}
