// What the worker needs to know of a document around a send.
import type { DocumentFacts } from '../../../actions/page-answers.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { soleValue } from '../profile/selectors.ts';

export function navigationEntry(): PerformanceNavigationTiming | undefined {
  return performance.getEntriesByType('navigation')[0] as PerformanceNavigationTiming | undefined;
}

export function documentFacts({ id }: ParamsOf<'documentFacts'>): DocumentFacts {
  // `timeOrigin` drifts from the wall clock while the machine sleeps.
  const loadedAt = Math.min(performance.timeOrigin, Date.now() - performance.now());
  return { loadedAt, protocol: navigationEntry()?.nextHopProtocol ?? '', draftId: soleValue(id, document) };
}

/** The worker looks at the answer on its way. */
export async function requestIcon({ url, withinMs }: ParamsOf<'requestIcon'>): Promise<void> {
  const signal = AbortSignal.timeout(withinMs);
  await fetch(url, { mode: 'same-origin', cache: 'no-store', signal }).catch(() => undefined);
}

/** Returns at the next press of a key or a button. */
export function awaitInput(_params: undefined, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    for (const type of ['pointerdown', 'keydown']) {
      addEventListener(type, ({ isTrusted }) => isTrusted && resolve(), { capture: true, signal });
    }
  });
}
