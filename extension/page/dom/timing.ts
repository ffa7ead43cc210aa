// Waiting for time, frames and conditions.
import { watchMutations } from './mutations.ts';

/** A tab that paints nothing has no frames, so no wait rests on them alone. */
const FRAME_LIMIT_MS = 100;

let ownTimers = 0;
let ownFrames = 0;

/** Unlike `setTimeout`, this uses up no timer ID. */
export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => {
    AbortSignal.timeout(Math.max(0, Math.ceil(ms))).addEventListener('abort', () => resolve());
  });
}

export function nextFrame(limitMs = FRAME_LIMIT_MS): Promise<unknown> {
  ownFrames++;
  return Promise.race([new Promise(requestAnimationFrame), sleep(limitMs)]);
}

/** Returns once every task that is waiting has run, or a page that is never idle has had a frame's time. */
export function yieldToPage(): Promise<unknown> {
  return Promise.race([scheduler.postTask(() => undefined, { priority: 'background' }), sleep(FRAME_LIMIT_MS)]);
}

/** IDs count up, and all of a document's worlds share the counter. */
export function lastTimerId(): number {
  const id = Number(setTimeout(() => undefined));
  clearTimeout(id);
  ownTimers++;
  return id;
}

/** How many timers the page has ever set. */
export function timersSet(): number {
  return lastTimerId() - ownTimers;
}

/** How many animation frames the page has ever asked for. Their IDs count up too. */
export function framesRequested(): number {
  const id = requestAnimationFrame(() => undefined);
  cancelAnimationFrame(id);
  return id - ++ownFrames;
}

/** Field values, styles and other frames change without a mutation here. */
const POLL_MS = 25;

/** The first value that `probe` gives, or undefined once `ms` have passed. Rejects when the signal aborts. */
export function waitFor<Found>(
  probe: () => Found | false | undefined,
  signal: AbortSignal,
  ms?: number,
): Promise<Found | undefined> {
  return new Promise((resolve, reject) => {
    const deadline = performance.now() + (ms ?? Number.POSITIVE_INFINITY);
    const timer = setInterval(check, POLL_MS);
    ownTimers++;
    const stopWatching = watchMutations(check);
    function stop(): void {
      clearInterval(timer);
      stopWatching();
    }
    function check(): void {
      try {
        signal.throwIfAborted();
        const found = probe();
        if (!found && performance.now() < deadline) return;
        resolve(found || undefined);
      } catch (thrown) {
        reject(thrown);
      }
      stop();
    }
    check();
  });
}

export function parsed(): Promise<unknown> | undefined {
  if (document.readyState !== 'loading') return undefined;
  return new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve, { once: true }));
}
