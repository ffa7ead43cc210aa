// Waits for the page to stop changing after input.
import { nextFrame, timersSet } from '../dom/timing.ts';
import { incarnation } from '../refs/refs.ts';
import { activeSince, passingAnimations, startMonitor } from './activity-monitor.ts';

/** How long the timers that an action set off are given to fire. */
const TIMER_GRACE_MS = 120;
/** A page that never stops changing is reported as it stands. */
const RESTLESS_MS = 400;

let lastInput = { at: 0, timers: 0, life: 0 };

/** Call as input begins, so that `waitForDomIdle` can tell what it set off. */
export function noteInput(): void {
  lastInput = { at: performance.now(), timers: timersSet(), life: incarnation() };
}

function inputSetTimer(): boolean {
  return timersSet() > lastInput.timers;
}

export function sinceInput(): number {
  return performance.now() - lastInput.at;
}

/** Returns after a frame in which nothing changed. A page that set no timer has nothing more to wait for. */
export async function waitForDomIdle(_params: undefined, signal: AbortSignal): Promise<{ rerouted: boolean }> {
  const limit = performance.now() + RESTLESS_MS;
  await startMonitor();
  for (let busy = true; busy && performance.now() < limit && !signal.aborted; ) {
    const began = performance.now();
    await nextFrame();
    const awaitsTimer = sinceInput() < TIMER_GRACE_MS && inputSetTimer();
    busy = awaitsTimer || activeSince(began) || passingAnimations().length > 0;
  }
  return { rerouted: incarnation() !== lastInput.life };
}
