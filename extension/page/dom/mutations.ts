// A mutation observer that enters shadow roots.
import { onShadowRoot } from './tree.ts';

const EVERYTHING: MutationObserverInit = { subtree: true, childList: true, attributes: true, characterData: true };

/** Watches the document and every shadow root met before or during the watch. Returns a function that stops it. */
export function watchMutations(listener: (records: MutationRecord[]) => void, what = EVERYTHING): () => void {
  const observer = new MutationObserver(listener);
  observer.observe(document, what);
  const stopAdding = onShadowRoot((root) => observer.observe(root, what));
  return () => {
    stopAdding();
    observer.disconnect();
  };
}
