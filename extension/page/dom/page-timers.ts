// Which of the page's timers are still to fire. Its own world tells of those that it saw being set, and any other may be due at any time.
import { ASK_TIMERS_EVENT, TIMERS_EVENT, type TimerReport } from '../../shared/page-protocol.ts';
import { lastTimerId, sleep, timersSet } from './timing.ts';

/** A moment in the page's setting of timers. */
export interface TimerMark {
  /** On the `performance.now()` clock. */
  at: number;
  /** Any later timer has a higher ID. */
  id: number;
  unseen: number;
}

const LOOK_EVERY_MS = 8;
/** A timer is set a little after its input, and fires late on a busy page. */
const SLACK_MS = 40;
const OVERDUE_MS = 400;
/** A line of timers that has gone on for longer is a blinking caret or a poll. */
const LAST_TURN_OF_DEBOUNCE = 1;

function report(): Pick<TimerReport, 'pending'> & { unseen: number } {
  let told: TimerReport | undefined;
  const hear = (event: Event): void => {
    told = (event as CustomEvent).detail;
  };
  addEventListener(TIMERS_EVENT, hear);
  dispatchEvent(new Event(ASK_TIMERS_EVENT));
  removeEventListener(TIMERS_EVENT, hear);
  const pending = Array.isArray(told?.pending) ? told.pending.filter(Boolean) : [];
  return { pending, unseen: timersSet() - (Number(told?.seen) || 0) };
}

export function markTimers(): TimerMark {
  return { unseen: report().unseen, id: lastTimerId(), at: performance.now() };
}

/** Whether a timer that was set since the mark may yet fire within `ms` of it. One that does not repeat has `debounceMs`. */
export function hasTimerSince({ at, id, unseen }: TimerMark, ms: number, debounceMs = ms): boolean {
  const [now, timers] = [performance.now(), report()];
  if (timers.unseen > unseen && now < at + ms) return true;
  const isDue = ({ root, turn, dueAt }: TimerReport['pending'][number]): boolean =>
    root > id && dueAt < at + SLACK_MS + (turn > LAST_TURN_OF_DEBOUNCE ? ms : debounceMs);
  return now < at + debounceMs + OVERDUE_MS && timers.pending.some(isDue);
}

/** The same for any timer at all, such as one that polls a field. */
export function hasTimer({ at }: TimerMark, ms: number): boolean {
  const { pending, unseen } = report();
  return performance.now() < at + ms && (unseen > 0 || pending.some(({ dueAt }) => dueAt < at + ms));
}

export async function waitWhile(holds: () => boolean): Promise<void> {
  while (holds()) await sleep(LOOK_EVERY_MS);
}
