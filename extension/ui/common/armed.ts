import { useEffect, useState } from 'preact/hooks';

/** Longer than a double click, and than it takes to notice a change and hold back a finger. */
const ARMING_MS = 800;

/** False from the render in which `revision` changes, until it has held still, in sight, for a moment. 0 is armed. */
export function useArmed(revision: number): boolean {
  const [armedRevision, setArmedRevision] = useState(0);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    function count(): void {
      clearTimeout(timer);
      if (!document.hidden) timer = setTimeout(() => setArmedRevision(revision), ARMING_MS);
    }
    count();
    document.addEventListener('visibilitychange', count);
    return () => {
      clearTimeout(timer);
      document.removeEventListener('visibilitychange', count);
    };
  }, [revision]);
  return armedRevision === revision;
}
