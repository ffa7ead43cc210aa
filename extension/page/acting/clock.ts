/** A tab that paints nothing has no frames, so no wait rests on them alone. */
const FRAME_LIMIT_MS = 100;

let probes = 0;

/** Unlike `setTimeout`, this uses up no timer ID. */
export function delay(ms: number): Promise<void> {
  return new Promise((resolve) => {
    AbortSignal.timeout(Math.max(0, Math.ceil(ms))).addEventListener('abort', () => resolve());
  });
}

export function nextFrame(limitMs = FRAME_LIMIT_MS): Promise<unknown> {
  return Promise.race([new Promise(requestAnimationFrame), delay(limitMs)]);
}

/** Returns once every task that is waiting has run, or a page that is never idle has had a frame's time. */
export function lull(): Promise<unknown> {
  return Promise.race([scheduler.postTask(() => undefined, { priority: 'background' }), delay(FRAME_LIMIT_MS)]);
}

/** How many timers this document has ever set. IDs count up, and all of a document's worlds share the counter. */
export function timersSet(): number {
  const id = Number(setTimeout(() => undefined));
  clearTimeout(id);
  return id - ++probes;
}
