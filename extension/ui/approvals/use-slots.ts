import { useEffect, useRef, useState } from 'preact/hooks';
import { arrange, disarmed, firstSlots, type Shown, type Slot } from './slots.ts';

interface Layout {
  slots: Slot[];
  /** Lets this card's place close up once its request has ended. */
  release(key: string): void;
}

/** While the pointer is on the page, a request that ends by itself leaves a gap. `above` is whatever tops the list. */
export function useSlots(cards: Shown[], above: string | undefined): Layout {
  const [released, setReleased] = useState<ReadonlySet<string>>(new Set());
  const [isPointerHere, setPointerHere] = useState(false);
  const last = useRef({ slots: firstSlots(cards), above });

  useEffect(() => {
    const { documentElement: page } = document;
    const listening = new AbortController();
    page.addEventListener('pointermove', () => setPointerHere(true), { signal: listening.signal });
    page.addEventListener('pointerleave', () => setPointerHere(false), { signal: listening.signal });
    return () => listening.abort();
  }, []);

  const before = last.current.above === above ? last.current.slots : disarmed(last.current.slots);
  const slots = arrange(
    before,
    cards,
    ({ key, card }) => card.kind !== 'outcome' && isPointerHere && !released.has(key),
  );
  last.current = { slots, above };

  useEffect(() => {
    const waiting = [...released].filter((key) =>
      slots.some((slot) => slot.key === key && slot.card.kind !== 'outcome'),
    );
    if (waiting.length < released.size) setReleased(new Set(waiting));
  });

  return { slots, release: (key) => setReleased((keys) => new Set(keys).add(key)) };
}
