import type { Progress } from '../../actions/wire/method.ts';
import { printableLine } from '../text.ts';

export interface ProgressReporter {
  progress(update: Progress): void;
  stop(): void;
}

/** What to say of a call that is taking a while and has reported nothing. */
export function waitingMessage(tool: string): string {
  if (tool === 'send') return 'Waiting for the owner to press "Approve and send" in Postern';
  if (tool === 'handoff') return 'Waiting for the owner to step in';
  return 'Waiting for the page or the owner';
}

export function describeProgress({ message, done, total }: Progress): string {
  return printableLine(done !== undefined && total ? `${message} (${Math.floor((100 * done) / total)}%)` : message);
}
