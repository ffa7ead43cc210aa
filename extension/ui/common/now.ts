import { useEffect, useState } from 'preact/hooks';

const TICK_MS = 15_000;

/** The time, fresh enough for a count of minutes. */
export function useNow(): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick((tick) => tick + 1), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  return Date.now();
}
