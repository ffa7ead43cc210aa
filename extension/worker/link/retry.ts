// When to try the bridge again.
import { LIMITS } from '../../../actions/limits.ts';
import { sleep } from '../lib/wait.ts';

const ALARM = 'link';
const FIRST_PAUSE_MS = 100;
/** Short enough that the call which starts a bridge finds the browser there. */
const LONGEST_PAUSE_MS = 1000;
const REFUSED_PAUSE_MS = 15_000;

/** Brings the worker back if Chrome stops it. */
export async function wakeWhilePaired(paired: boolean): Promise<void> {
  if (paired) await chrome.alarms.create(ALARM, { periodInMinutes: 0.5 });
  else await chrome.alarms.clear(ALARM);
}

/** Chrome delays a WebSocket by up to five seconds after a run of failed ones, so a plain request asks first. */
export async function isListening(url: string): Promise<boolean> {
  const signal = AbortSignal.timeout(LIMITS.handshakeMs);
  return fetch(url, { method: 'HEAD', mode: 'no-cors', cache: 'no-store', credentials: 'omit', signal }).then(
    () => true,
    () => false,
  );
}

export async function backOff(failures: number, refused: boolean): Promise<void> {
  const pauseMs = refused ? REFUSED_PAUSE_MS : Math.min(FIRST_PAUSE_MS * (failures + 1), LONGEST_PAUSE_MS);
  await sleep(pauseMs);
  // Any call to Chrome restarts the worker's idle timer. A browser that was refused can sleep until the alarm.
  if (!refused) await chrome.runtime.getPlatformInfo();
}
