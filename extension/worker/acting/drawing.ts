import type { TabContext } from '../context.ts';
import { command } from '../debugger/session.ts';
import { ByDocument } from '../frames/by-document.ts';
import type { Frame } from '../frames/frames.ts';
import { pause } from '../loading/pause.ts';

const FIRST_FRAMES_MS = 500;
const CAPTURE_MS = 3000;
const drawing = new ByDocument<true>();

/** Starts the wait for a new document's first frames, so that it is over by the first action. */
export function wakeEarly(frame: Frame): void {
  const limit = performance.now() + FIRST_FRAMES_MS;
  frame.call('wake').then(
    () => performance.now() < limit && drawing.set(frame.documentId, true),
    () => undefined,
  );
}

/**
 * A pop-up that was moved out of its own window before it was ever shown draws one frame a second and drops its input,
 * until a picture is taken of it. Call with the debugger attached.
 */
export async function ensureDrawing({ tab, signal }: TabContext, frame: Frame): Promise<void> {
  if (drawing.has(frame.documentId)) return;
  const isLate = pause(FIRST_FRAMES_MS, signal).then(() => true);
  if (await Promise.race([frame.call('wake'), isLate])) {
    const capture = command(tab.chromeId, 'Page.captureScreenshot', { format: 'jpeg', quality: 1 });
    await Promise.race([capture.catch(() => undefined), pause(CAPTURE_MS, signal)]);
  }
  drawing.set(frame.documentId, true);
}
