// Chrome acknowledges and drops input to a document that has not painted yet.
import { sleep } from '../lib/wait.ts';
import type { Frame } from './frame.ts';

const FIRST_FRAMES_MS = 500;
const CAPTURE_MS = 3000;

/** Starts the wait for a new document's first frames, so that it is over by the first action. */
export function startPaintingEarly(frame: Frame): void {
  const limit = performance.now() + FIRST_FRAMES_MS;
  const note = (): void => {
    frame.notes.isPainting ||= performance.now() < limit;
  };
  frame.call('startMonitor').then(note, () => undefined);
}

/**
 * A pop-up that was moved out of its own window before it was ever shown draws one frame a second and drops its input,
 * until a picture is taken of it. Call with the debugger attached.
 */
export async function ensurePainting(frame: Frame): Promise<void> {
  if (frame.notes.isPainting) return;
  const { chromeTab, signal } = frame.access;
  const isLate = sleep(FIRST_FRAMES_MS, signal).then(() => true);
  if (await Promise.race([frame.call('startMonitor'), isLate])) {
    const capture = chromeTab.debugger.send('Page.captureScreenshot', { format: 'jpeg', quality: 1 });
    await Promise.race([capture.catch(() => undefined), sleep(CAPTURE_MS, signal)]);
  }
  frame.notes.isPainting = true;
}
