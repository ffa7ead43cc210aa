import { useRef, useState } from 'preact/hooks';
import type { OwnerView } from '../../shared/view.ts';
import { keyOf, type OutcomeCard } from './slots.ts';

interface Outcomes {
  outcomes: OutcomeCard[];
  dismiss(id: string): void;
}

/** An outcome stays until the owner dismisses it or, once it has been seen, until the next round of requests. */
export function useOutcomes({ cards, outcomes }: OwnerView): Outcomes {
  const [, redraw] = useState({});
  const page = useRef({
    kept: new Map<string, OutcomeCard>(),
    dismissed: new Set<string>(),
    waiting: cards.length,
  }).current;
  const { kept, dismissed } = page;

  for (const { id, result, isUnseen } of kept.values()) {
    const isListed = outcomes.some((entry) => entry.id === id);
    if (!result && !isListed) kept.delete(id);
    else if (result && page.waiting === 0 && cards.length > 0 && !(isUnseen && isListed)) dismissed.add(id);
  }
  page.waiting = cards.length;
  for (const entry of outcomes) kept.set(entry.id, { ...entry, kind: 'outcome' });
  for (const id of [...dismissed, ...cards.map(keyOf)]) kept.delete(id);

  function dismiss(id: string): void {
    dismissed.add(id);
    redraw({});
  }
  return { outcomes: [...kept.values()], dismiss };
}
