import { watchMutations } from '../dom/mutations.ts';

/** Field values, styles and other frames change without a mutation here. */
const POLL_MS = 25;

/** The first value that `probe` gives, or nothing once `ms` have passed. Rejects when the signal aborts. */
export function waitFor<Found>(
  probe: () => Found | false | undefined,
  signal: AbortSignal,
  ms?: number,
): Promise<Found | undefined> {
  return new Promise((resolve, reject) => {
    const deadline = performance.now() + (ms ?? Number.POSITIVE_INFINITY);
    const timer = setInterval(look, POLL_MS);
    const stopWatching = watchMutations(look);
    function stop(): void {
      clearInterval(timer);
      stopWatching();
    }
    function look(): void {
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
    look();
  });
}

export async function pause(signal: AbortSignal, ms: number): Promise<void> {
  await waitFor(() => false, signal, ms);
}

export function parsed(): Promise<unknown> | undefined {
  if (document.readyState !== 'loading') return undefined;
  return new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve, { once: true }));
}
