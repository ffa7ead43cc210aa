// The worker orders several fields at once, to spare a trip for each. They are still filled one at a time, and each
// begins in the task that answered for the one before, so a dialog always belongs to the first that has no answer.
import { lull } from './clock.ts';
import { type FieldOrder, fillField, type Remainder } from './fill.ts';

export interface QueuedOrder extends FieldOrder {
  /** Set on all but the first of a batch: when the check of the owner's consent is too old to go by. */
  lapses?: number;
  hasNext: boolean;
}

/** `reorder`: nothing was done, and the worker must check again before it asks again. */
export type QueuedRemainder = Remainder | { needs: 'reorder' };

let batch = { isOpen: false, lastAnswered: Promise.resolve() };

/** The rest of a batch is turned back after any field that is not simply done. */
export async function queueField(
  order: QueuedOrder,
  signal: AbortSignal,
  answered: Promise<void>,
): Promise<QueuedRemainder> {
  if (order.lapses === undefined) batch = { isOpen: true, lastAnswered: Promise.resolve() };
  const own = batch;
  const turn = own.lastAnswered;
  own.lastAnswered = answered;
  await turn;
  signal.throwIfAborted();
  if (order.lapses !== undefined && (!own.isOpen || Date.now() >= order.lapses)) return { needs: 'reorder' };
  try {
    const rest = await fillField(order, signal);
    if (rest.needs !== 'nothing') own.isOpen = false;
    // The page gets to answer this field, and the worker's word to stop gets through.
    else if (order.hasNext) await lull();
    return rest;
  } catch (thrown) {
    own.isOpen = false;
    throw thrown;
  }
}

export function recallFields(): void {
  batch.isOpen = false;
}
