// Waits for the page to stop changing after input.

import { hasTimerSince, markTimers, type TimerMark } from '../dom/page-timers.ts';
import { framesRequested, nextFrame, timersSet } from '../dom/timing.ts';
import { incarnation, settleRoute } from '../refs/routes.ts';
import { activeSince, grewSince, passingAnimations, startMonitor } from './activity-monitor.ts';

/** How long the timers that an action set off are given to fire. */
const TIMER_GRACE_MS = 120;
/** A page that never stops changing is reported as it stands. */
const RESTLESS_MS = 400;
/** Menus wait for about this long to see whether the pointer stays. */
const MENU_DELAY_MS = 650;

let isMenuExpected = false;
let lastInput = { at: 0, id: 0, unseen: 0, timers: 0, life: 0, graceMs: 0 };

/** Call as input begins, so that `waitForDomIdle` can tell what it set off. */
export function noteInput(): void {
  const graceMs = isMenuExpected ? MENU_DELAY_MS : TIMER_GRACE_MS;
  isMenuExpected = false;
  settleRoute();
  lastInput = { ...markTimers(), timers: timersSet(), life: incarnation(), graceMs };
}

/** The next input may open something only after a delay. */
export function expectMenu(): void {
  isMenuExpected = true;
}

export function lastInputMark(): TimerMark {
  return lastInput;
}

/** Once something has opened, a menu's longer time is over. */
function graceNow(): number {
  return grewSince(lastInput.at) || activeSince(lastInput.at + TIMER_GRACE_MS) ? TIMER_GRACE_MS : lastInput.graceMs;
}

/** Returns after a frame in which nothing changed. It also waits for the timers and frames that the input set off. */
export async function waitForDomIdle(_params: undefined, signal: AbortSignal): Promise<{ rerouted: boolean }> {
  const limit = Math.max(performance.now(), lastInput.at + lastInput.graceMs - TIMER_GRACE_MS) + RESTLESS_MS;
  await startMonitor();
  for (let busy = true; busy && performance.now() < limit && !signal.aborted; ) {
    const began = performance.now();
    // What a timer sets off may be drawn only in the frame after.
    const [hadTimer, frames] = [hasTimerSince(lastInput, graceNow()), framesRequested()];
    await nextFrame();
    const isInGrace = performance.now() < lastInput.at + graceNow();
    // A menu's delay can hide behind anything that a timer starts.
    const mayOpenMenu = lastInput.graceMs === MENU_DELAY_MS && timersSet() > lastInput.timers;
    const isWorking = isInGrace && (mayOpenMenu || framesRequested() > frames);
    busy =
      hadTimer ||
      isWorking ||
      hasTimerSince(lastInput, graceNow()) ||
      activeSince(began) ||
      passingAnimations().length > 0;
  }
  return { rerouted: incarnation() !== lastInput.life };
}
