import type { ProgressToken, ServerNotification } from '@modelcontextprotocol/server';
import { describeProgress, type ProgressReporter, waitingMessage } from '../calls/progress.ts';

const HEARTBEAT_MS = 2000;

/** Passes on the bridge's progress, and repeats the latest while a call waits, so that no client thinks it hung. */
export function reportProgress(
  tool: string,
  progressToken: ProgressToken,
  notify: (notification: ServerNotification) => Promise<void>,
): ProgressReporter {
  let message = waitingMessage(tool);
  // MCP wants a number that only grows, and one call can have several phases.
  let count = 0;
  const send = (): void => {
    notify({ method: 'notifications/progress', params: { progressToken, progress: ++count, message } }).catch(() => {});
  };
  const heartbeat = setInterval(send, HEARTBEAT_MS);
  return {
    progress(update): void {
      message = describeProgress(update);
      send();
    },
    stop: () => clearInterval(heartbeat),
  };
}
