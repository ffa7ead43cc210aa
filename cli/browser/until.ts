import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 25;
const PATIENCE_MS = 30_000;

type Nothing = false | undefined | null | '' | 0;

/** Polls until `probe` returns something truthy. `what` completes "Timed out waiting for …". */
export async function until<Found>(
  probe: () => Found | Nothing | Promise<Found | Nothing>,
  what: string,
  withinMs = PATIENCE_MS,
): Promise<Found> {
  const deadline = performance.now() + withinMs;
  for (;;) {
    const found = await probe();
    if (found) return found;
    if (performance.now() > deadline) throw new Error(`Timed out waiting for ${what}.`);
    await sleep(POLL_MS);
  }
}
