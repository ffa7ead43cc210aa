import type { TabContext } from '../context.ts';
import { type Frame, topFrame } from '../frames/frames.ts';
import { DocumentGone } from '../frames/port.ts';

/** Between a document's end and Chrome's naming the next one. */
const HANDOVER_MS = 20;

/** Runs `work` in the frame, and again in the tab's next document of the same origin whenever the page is left. */
export async function following<Result>(
  context: TabContext,
  start: Frame,
  work: (frame: Frame) => Promise<Result>,
): Promise<Result> {
  for (let frame = start; ; ) {
    try {
      return await work(frame);
    } catch (thrown) {
      if (!(thrown instanceof DocumentGone)) throw thrown;
      await new Promise((resolve) => setTimeout(resolve, HANDOVER_MS));
      frame = await topFrame(context);
      if (frame.origin !== start.origin) throw thrown;
    }
  }
}
