// Waiting. Both reject with the signal's reason if that aborts first.
import type { Emitter } from './emitter.ts';

/** Resolves to whether the condition came to hold in time. It is tried now, and at each event. */
export function until(holds: () => unknown, events: Emitter[], ms: number, signal?: AbortSignal): Promise<boolean> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    if (holds()) return resolve(true);
    const end = (isMet: boolean): void => {
      clearTimeout(timer);
      for (const stop of stops) stop();
      signal?.removeEventListener('abort', abort);
      if (signal?.aborted) reject(signal.reason);
      else resolve(isMet);
    };
    const abort = (): void => end(false);
    const timer = setTimeout(abort, ms);
    const stops = events.map((each) => each.on(() => holds() && end(true)));
    signal?.addEventListener('abort', abort);
  });
}

export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  await until(() => false, [], ms, signal);
}
