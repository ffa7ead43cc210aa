// Keeps `window.open` from taking the owner's focus.
import { WINDOW_OPEN_EVENT } from '../../../shared/page-protocol.ts';
import type { Frame } from '../../core/frame.ts';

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
export function divertWindowOpen({ access: { chromeTab }, documentId, notes }: Frame): Promise<unknown> {
  notes.windowOpenWrapped ??= chromeTab.runInPage(documentId, wrapWindowOpen, WINDOW_OPEN_EVENT).catch(() => undefined);
  return notes.windowOpenWrapped;
}
