// The page's part in `wait`.
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { watchMutations } from '../dom/mutations.ts';
import { checkedOf, isDisabled } from '../elements/field-state.ts';
import { unreachableCause } from '../elements/hit-test.ts';
import { peekRef, resolveRef, staleRef } from '../refs/refs.ts';

const SIGNS_OF_CHANGE = ['change', 'input', 'transitionend', 'animationend', 'load', 'toggle'];

/** Answers at the next sign that the document has changed. */
export function nextChange(_: undefined, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const over = new AbortController();
    const end = (): void => over.abort();
    const stop = watchMutations(end);
    over.signal.addEventListener('abort', () => resolve(stop()));
    signal.addEventListener('abort', end);
    for (const type of SIGNS_OF_CHANGE) document.addEventListener(type, end, { capture: true, signal: over.signal });
  });
}

/** A button is often renamed while it is busy, so only a check mark is read under the full fingerprint. */
export function isInState({ ref, state }: ParamsOf<'isInState'>): boolean {
  const element = peekRef(ref);
  if (state === 'hidden') return !element || unreachableCause(element) === 'hidden';
  if (!element) throw staleRef(ref);
  if (state === 'visible') return unreachableCause(element) !== 'hidden';
  if (state === 'enabled' || state === 'disabled') return isDisabled(element) === (state === 'disabled');
  return checkedOf(resolveRef(ref)) === (state === 'checked');
}
