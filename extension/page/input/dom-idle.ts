// Waits for the page to stop changing after input.

import { nextFrame, timersSet } from '../dom/timing.ts';
import { incarnation, settleRoute } from '../refs/routes.ts';
import { activeSince, grewSince, passingAnimations, startMonitor } from './activity-monitor.ts';

/** How long the timers that an action set off are given to fire. */
const TIMER_GRACE_MS = 120;
/** A page that never stops changing is reported as it stands. */
const RESTLESS_MS = 400;
/** Menus wait for about this long to see whether the pointer stays. */
const MENU_DELAY_MS = 650;

let isMenuExpected = false;
let lastInput = { at: 0, timers: 0, life: 0, graceMs: 0 };

/** Call as input begins, so that `waitForDomIdle` can tell what it set off. */
export function noteInput(): void {
  const graceMs = isMenuExpected ? MENU_DELAY_MS : TIMER_GRACE_MS;
  isMenuExpected = false;
  settleRoute();
  lastInput = { at: performance.now(), timers: timersSet(), life: incarnation(), graceMs };
}

/** The next input may open something only after a delay. */
export function expectMenu(): void {
  isMenuExpected = true;
}

function inputSetTimer(): boolean {
  return timersSet() > lastInput.timers;
}

export function sinceInput(): number {
  return performance.now() - lastInput.at;
}

/** Returns after a frame in which nothing changed. A page that set no timer has nothing more to wait for. */
export async function waitForDomIdle(_params: undefined, signal: AbortSignal): Promise<{ rerouted: boolean }> {
  const limit = Math.max(performance.now(), lastInput.at + lastInput.graceMs - TIMER_GRACE_MS) + RESTLESS_MS;
  await startMonitor();
  for (let busy = true; busy && performance.now() < limit && !signal.aborted; ) {
    const began = performance.now();
    await nextFrame();
    const graceMs =
      grewSince(lastInput.at) || activeSince(lastInput.at + TIMER_GRACE_MS) ? TIMER_GRACE_MS : lastInput.graceMs;
    busy = (sinceInput() < graceMs && inputSetTimer()) || activeSince(began) || passingAnimations().length > 0;
  }
  return { rerouted: incarnation() !== lastInput.life };
}
