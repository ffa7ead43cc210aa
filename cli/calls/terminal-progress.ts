import type { Progress } from '../../actions/wire/method.ts';
import { describeProgress, type ProgressReporter, waitingMessage } from './progress.ts';

const QUIET_MS = 1500;
const ERASE_LINE = '\r\x1b[K';

/** Progress on stderr: one line that is rewritten on a terminal, or, when `always`, a line for each change. */
export function showProgress(tool: string, always = false): ProgressReporter | undefined {
  const { stderr } = process;
  if (!stderr.isTTY && !always) return undefined;
  let shown = '';
  const progress = (update: Progress): void => {
    clearTimeout(quiet);
    const line = describeProgress(update);
    if (line !== shown) stderr.write(stderr.isTTY ? ERASE_LINE + line.slice(0, stderr.columns - 1) : `${line}\n`);
    shown = line;
  };
  const quiet = setTimeout(progress, QUIET_MS, { message: waitingMessage(tool) });
  const stop = (): void => {
    clearTimeout(quiet);
    if (shown && stderr.isTTY) stderr.write(ERASE_LINE);
  };
  return { progress, stop };
}
