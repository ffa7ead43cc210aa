// Keeps `window.open` from taking the owner's focus.
import { NEW_WINDOW_EVENT } from '../../../shared/page-calls/download.ts';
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

/** Runs in the page's own world. Outside a `download` or a `draft` nobody takes the offers, and both work as ever. */
function wrapNewWindows(eventName: string): void {
  const isTaken = (address: unknown): boolean =>
    !dispatchEvent(new CustomEvent(eventName, { detail: String(address ?? ''), cancelable: true }));
  window.open = new Proxy(window.open, {
    apply(open, self, args) {
      const isFrame = /^_(self|top|parent)$/.test(args[1]) || (args[1] && window.frames[args[1]]);
      if (isFrame || !isTaken(args[0])) return Reflect.apply(open, self, args);
      // A page often opens a blank window, and sends it to the file once it has the address.
      const nothing = (): void => undefined;
      const place = Object.defineProperty({ assign: isTaken, replace: isTaken }, 'href', { set: isTaken });
      const document = window.document.implementation.createHTMLDocument();
      const stub = { closed: false, focus: nothing, blur: nothing, close: nothing, document };
      return Object.defineProperty(stub, 'location', { get: () => place, set: isTaken });
    },
  });
  HTMLAnchorElement.prototype.click = new Proxy(HTMLAnchorElement.prototype.click, {
    apply(click, link: HTMLAnchorElement, args) {
      const isUnseen = !link.isConnected && link.target === '_blank' && !link.hasAttribute('download');
      return isUnseen && isTaken(link.href) ? undefined : Reflect.apply(click, link, args);
    },
  });
}

/** Lets Postern's world take the address of any new window, which then does not open. */
export function offerNewWindows({ access: { chromeTab }, documentId, notes }: Frame): Promise<unknown> {
  notes.newWindowsWrapped ??= chromeTab.runInPage(documentId, wrapNewWindows, NEW_WINDOW_EVENT);
  return notes.newWindowsWrapped;
}
