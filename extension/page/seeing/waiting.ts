import type { Args } from '../../../actions/catalog.ts';
import { watchMutations } from '../dom/mutations.ts';
import { barrierOf } from '../dom/reach.ts';
import { peekRef, resolveRef, staleRef } from '../dom/refs.ts';
import { checkedOf, isDisabled } from '../dom/state.ts';

const SIGNS_OF_CHANGE = ['change', 'input', 'transitionend', 'animationend', 'load', 'toggle'];

export const waitingCalls = {
  /** Answers at the next sign that the document has changed. */
  nextChange: (_: undefined, signal: AbortSignal): Promise<void> =>
    new Promise((resolve) => {
      const over = new AbortController();
      const end = (): void => over.abort();
      const stop = watchMutations(end);
      over.signal.addEventListener('abort', () => resolve(stop()));
      signal.addEventListener('abort', end);
      for (const type of SIGNS_OF_CHANGE) document.addEventListener(type, end, { capture: true, signal: over.signal });
    }),

  /** A button is often renamed while it is busy, so only a check mark is read under the full fingerprint. */
  isInState({ ref, state }: { ref: string; state: NonNullable<Args<'wait'>['state']> }): boolean {
    const element = peekRef(ref);
    if (state === 'hidden') return !element || barrierOf(element) === 'hidden';
    if (!element) throw staleRef(ref);
    if (state === 'visible') return barrierOf(element) !== 'hidden';
    if (state === 'enabled' || state === 'disabled') return isDisabled(element) === (state === 'disabled');
    return checkedOf(resolveRef(ref)) === (state === 'checked');
  },
};
