import type { RefObject } from 'preact';
import { useEffect, useState } from 'preact/hooks';

/** Whether any of the element is in the viewport of a page that is showing. */
export function useOnScreen(element: RefObject<Element | null>): boolean {
  const [isInViewport, setInViewport] = useState(false);
  const [isShowing, setShowing] = useState(!document.hidden);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => setInViewport(entries.at(-1)?.isIntersecting ?? false));
    if (element.current) observer.observe(element.current);
    const listening = new AbortController();
    document.addEventListener('visibilitychange', () => setShowing(!document.hidden), { signal: listening.signal });
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }, [element]);
  return isInViewport && isShowing;
}
