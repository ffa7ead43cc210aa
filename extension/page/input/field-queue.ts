// The worker sends several fields at once, to spare a trip for each. They are still filled one at a time, and each
// begins in the task that answered for the one before, so a dialog always belongs to the first that has no answer.
import type { QueuedField, QueuedRemainder } from '../../shared/page-calls/input.ts';
import { yieldToPage } from '../dom/timing.ts';
import { fillField } from './fill.ts';

let batch = { isOpen: false, lastAnswered: Promise.resolve() };

/** The rest of a batch is turned back after any field that is not simply done. */
export async function queueField(
  request: QueuedField,
  signal: AbortSignal,
  answered: Promise<void>,
): Promise<QueuedRemainder> {
  if (request.lapses === undefined) batch = { isOpen: true, lastAnswered: Promise.resolve() };
  const own = batch;
  const turn = own.lastAnswered;
  own.lastAnswered = answered;
  await turn;
  signal.throwIfAborted();
  if (request.lapses !== undefined && (!own.isOpen || Date.now() >= request.lapses)) return { needs: 'recheck' };
  try {
    const rest = await fillField(request, signal);
    if (rest.needs !== 'nothing') own.isOpen = false;
    // The page gets to answer this field, and the worker's word to stop gets through.
    else if (request.hasNext) await yieldToPage();
    return rest;
  } catch (thrown) {
    own.isOpen = false;
    throw thrown;
  }
}

export function recallFields(): void {
  batch.isOpen = false;
}
