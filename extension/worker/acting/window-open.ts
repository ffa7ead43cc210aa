import { WINDOW_OPEN_EVENT } from '../../page/acting/window-open-event.ts';
import { ByDocument } from '../frames/by-document.ts';
import type { Frame } from '../frames/frames.ts';

const wrapped = new ByDocument<Promise<unknown>>();

/**
 * Runs in the page's own world. A plain request for a new tab is offered to Postern first, which takes it only during
 * an action. One that names its window, sizes it or leaves it blank needs the real window, and is passed on.
 */
function wrapWindowOpen(eventName: string): void {
  window.open = new Proxy(window.open, {
    apply(open, self, args) {
      const [address, name, features] = [0, 1, 2].map((index) => String(args[index] ?? ''));
      const isPlain =
        address && /^(_blank)?$/i.test(name ?? '') && /^(no(opener|referrer)|[\s,])*$/i.test(features ?? '');
      const offer = new CustomEvent(eventName, { detail: `${features}\n${address}`, cancelable: true });
      if (!isPlain || dispatchEvent(offer)) return Reflect.apply(open, self, args);
      const nothing = (): void => undefined;
      return features ? null : { closed: false, focus: nothing, blur: nothing, close: nothing, postMessage: nothing };
    },
  });
}

/** Chrome puts whatever `window.open` makes in front of the owner, and has no switch against that. */
export function divertWindowOpen({ visit, documentId }: Frame): Promise<unknown> {
  const target = { tabId: visit.tab.chromeId, documentIds: [documentId] };
  const wrapping =
    wrapped.get(documentId) ??
    chrome.scripting
      .executeScript({
        target,
        world: 'MAIN',
        injectImmediately: true,
        func: wrapWindowOpen,
        args: [WINDOW_OPEN_EVENT],
      })
      .catch(() => undefined);
  wrapped.set(documentId, wrapping);
  return wrapping;
}
