import { useEffect, useState } from 'preact/hooks';

/** Longer than a double click, and than it takes to notice a change and hold back a finger. */
const ARMING_MS = 800;

/** False from the render in which `revision` changes until it has held still for a moment. Revision 0 is armed at once. */
export function useArmed(revision: number): boolean {
  const [armedRevision, setArmedRevision] = useState<number | null>(0);
  useEffect(() => {
    if (revision === 0) return undefined;
    let timer = setTimeout(setArmedRevision, ARMING_MS, revision);
    // A change made while the page was out of sight is new to the owner when they come back.
    function startOver(): void {
      clearTimeout(timer);
      setArmedRevision(null);
      timer = setTimeout(setArmedRevision, ARMING_MS, revision);
    }
    if (document.hidden) document.addEventListener('visibilitychange', startOver, { once: true });
    return () => {
      clearTimeout(timer);
      document.removeEventListener('visibilitychange', startOver);
    };
  }, [revision]);
  return armedRevision === revision;
}
