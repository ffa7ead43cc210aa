// Left alone, Chrome answers some clicks by putting something in front of the owner: a new tab, or its own menu.
import { PRINT_EVENT, WINDOW_OPEN_EVENT } from '../../shared/page-protocol.ts';
import { baseTarget, opensNewTab, type Submission, submissionOf } from '../dom/submission.ts';
import { closest } from '../dom/tree.ts';
import { firstAddress } from './form-hold.ts';

/** A page may open a tab for about this long after a click. */
const ACTIVATION_MS = 5000;

/** Calls back after the page's last handler for an event that is being captured, unless one prevented its default. */
export function beforeDefault(event: Event, intervene: () => void, signal: AbortSignal): void {
  const listener = (passing: Event): void => {
    const isLast = event.cancelBubble || event.currentTarget === window;
    if (passing === event && isLast && !event.defaultPrevented) intervene();
  };
  for (const node of event.composedPath()) node.addEventListener(event.type, listener, { signal });
}

export function isLink(node: unknown): node is HTMLAnchorElement | HTMLAreaElement {
  return (node instanceof HTMLAnchorElement || node instanceof HTMLAreaElement) && node.hasAttribute('href');
}

/** Chrome honours the new-tab key on a scripted click when it comes from an extension's world. */
function openBehind(href: string, rel: string, referrerPolicy: string): void {
  const link = Object.assign(document.createElement('a'), { href: firstAddress(href), rel, referrerPolicy });
  link.dispatchEvent(new MouseEvent('click', { ctrlKey: true, metaKey: true }));
}

/** With a modifier Chrome would open a window, or save the page. */
function isModified({ shiftKey, altKey, ctrlKey, metaKey }: MouseEvent): boolean {
  return shiftKey || altKey || ctrlKey || metaKey;
}

function divertLink(event: MouseEvent, link: HTMLAnchorElement | HTMLAreaElement): void {
  const isPage = link.protocol.startsWith('http') && !link.hasAttribute('download');
  if (!isPage || !(isModified(event) || opensNewTab(link.target || baseTarget()))) return;
  event.preventDefault();
  openBehind(link.href, link.rel, link.referrerPolicy);
}

function submitInPlace(event: MouseEvent, { form, submitter, window }: Submission): void {
  if (!isModified(event) || opensNewTab(window)) return;
  event.preventDefault();
  HTMLFormElement.prototype.requestSubmit.call(form, submitter as HTMLElement);
}

function divertWindowOpen(event: Event): void {
  const [features = '', address = ''] = String((event as CustomEvent).detail).split('\n');
  const url = URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI) : undefined;
  if (event.defaultPrevented || !url?.protocol.startsWith('http')) return;
  event.preventDefault();
  openBehind(url.href, features.replaceAll(',', ' '), '');
}

/** The page's handlers see an ordinary click; only the browser's own answer to it is changed. */
export function keepInBackground(element: Element, signal: AbortSignal): void {
  const options = { capture: true, signal };
  const lingering = { signal: AbortSignal.timeout(ACTIVATION_MS) };
  addEventListener(WINDOW_OPEN_EVENT, (event) => divertWindowOpen(event), lingering);
  addEventListener(PRINT_EVENT, (event) => event.preventDefault(), lingering);
  const onClick = (event: MouseEvent): void => {
    const link = event.composedPath().find(isLink) ?? (event.isTrusted ? closest(element, isLink) : undefined);
    if (isLink(link)) beforeDefault(event, () => divertLink(event, link), signal);
    const submission = isModified(event) && event.target instanceof Element && submissionOf(event.target, 'click');
    if (submission) beforeDefault(event, () => submitInPlace(event, submission), signal);
  };
  addEventListener('click', onClick, options);
  addEventListener('contextmenu', (event) => beforeDefault(event, () => event.preventDefault(), signal), options);
}
