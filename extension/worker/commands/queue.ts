import { PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';

/** For each busy tab, those that wait for their turn. */
const waiting = new Map<string, (() => void)[]>();

function turnAfter(line: (() => void)[], signal: AbortSignal): Promise<void> {
  if (line.length >= LIMITS.queuedPerTab) {
    throw new PosternError('too_large', 'Too many calls are waiting on this tab.', {
      next: 'Let the earlier calls finish first.',
    });
  }
  return new Promise((resolve, reject) => {
    const leave = (): void => {
      line.splice(line.indexOf(start), 1);
      reject(signal.reason);
    };
    const start = (): void => {
      signal.removeEventListener('abort', leave);
      resolve();
    };
    line.push(start);
    signal.addEventListener('abort', leave, { once: true });
  });
}

/** Runs the work of one tab one at a time, in order. Work that is aborted while it waits never starts. */
export async function inTurn<Result>(tab: string, signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
  signal.throwIfAborted();
  const line = waiting.get(tab);
  if (line) await turnAfter(line, signal);
  else waiting.set(tab, []);
  try {
    return await work();
  } finally {
    const next = waiting.get(tab)?.shift();
    if (next) next();
    else waiting.delete(tab);
  }
}
