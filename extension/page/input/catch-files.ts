// The page's half of `download`. What never passes the network in this tab is stopped here, before Chrome saves it:
// a link's `download`, a file made by script, and anything bound for a new window.
import { base64 } from '@scure/base';
import { PosternError } from '../../../actions/errors.ts';
import { NEW_WINDOW_EVENT, type Offer } from '../../shared/page-calls/download.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { baseTarget, opensNewTab } from '../dom/submission.ts';
import { closest } from '../dom/tree.ts';
import { resolveRef } from '../refs/refs.ts';
import { beforeDefault, isLink } from './background-tabs.ts';

type Caught = Offer & { blob?: Blob };
type NavigateEvent = Event & { downloadRequest: string | null; destination: { url: string } };

const CHUNK_BYTES = 3 * 256 * 1024;
/** A worker that died must not keep the owner from saving files. */
const LIFETIME_MS = 120_000;
const MADE_BY_SCRIPT = /^(blob|data):/;

let offers: Promise<Caught>[] = [];
let taken: Blob | undefined;
let wake: (() => void) | undefined;
let catching: { windows: AbortController; files: AbortController; frames: Element[] } | undefined;

/** The bytes are asked for at once, since pages revoke the address right after the click. */
async function madeAt(url: string, name?: string): Promise<Caught> {
  const blob = await fetch(url).then(
    (response) => response.blob(),
    () =>
      Promise.reject(
        new PosternError('not_reachable', 'The page withdrew the file that it had made.', { reason: 'no_file' }),
      ),
  );
  return { name, type: blob.type, size: blob.size, blob };
}

function offer(address: string, name?: string): boolean {
  const url = URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI).href : '';
  if (!MADE_BY_SCRIPT.test(url) && !url.startsWith('http')) return false;
  const caught = MADE_BY_SCRIPT.test(url) ? madeAt(url, name) : Promise.resolve({ url, name });
  caught.catch(() => undefined);
  offers.push(caught);
  wake?.();
  return true;
}

function onNavigate(event: Event): void {
  const { downloadRequest: name, destination } = event as NavigateEvent;
  const isFile = name !== null || MADE_BY_SCRIPT.test(destination.url);
  if (isFile && event.cancelable && offer(destination.url, name ?? undefined)) event.preventDefault();
}

function catchLink(event: Event, link: HTMLAnchorElement | HTMLAreaElement): void {
  const name = link.getAttribute('download') ?? undefined;
  if ((name !== undefined || opensNewTab(link.target || baseTarget())) && offer(link.href, name))
    event.preventDefault();
}

export function catchFiles(): void {
  for (const controller of [catching?.windows, catching?.files]) controller?.abort();
  const [windows, files] = [new AbortController(), new AbortController()];
  catching = { windows, files, frames: [] };
  const lasting = AbortSignal.any([files.signal, AbortSignal.timeout(LIFETIME_MS)]);
  const signal = AbortSignal.any([windows.signal, lasting]);
  const onClick = (event: Event): void => {
    const link = event.composedPath().find(isLink);
    if (link) beforeDefault(event, () => catchLink(event, link), signal);
  };
  const onNewWindow = (event: Event): void => {
    const address = String((event as CustomEvent).detail);
    if (address) offer(address);
    event.preventDefault();
  };
  // A form's answer in a new tab would be out of reach, so for this once it comes here.
  const onSubmit = ({ target: form }: Event): void => {
    const target = form instanceof HTMLFormElement && form.getAttribute('target');
    if (!target || !opensNewTab(target)) return;
    form.setAttribute('target', '_self');
    setTimeout(() => form.setAttribute('target', target));
  };
  addEventListener('submit', onSubmit, { capture: true, signal });
  addEventListener('click', onClick, { capture: true, signal });
  addEventListener(NEW_WINDOW_EVENT, onNewWindow, { signal });
  (globalThis as { navigation?: EventTarget }).navigation?.addEventListener('navigate', onNavigate, {
    signal: lasting,
  });
}

export function stopCatching(): Promise<void> | undefined {
  if (!catching) return undefined;
  const { windows, files, frames } = catching;
  windows.abort();
  taken = undefined;
  return new Promise((resolve) => {
    const end = ({ isTrusted }: Event): void => {
      if (!isTrusted) return;
      files.abort();
      offers = [];
      for (const frame of frames) frame.remove();
      resolve();
    };
    for (const type of ['pointerdown', 'keydown']) addEventListener(type, end, { capture: true, signal: files.signal });
  });
}

export function countOffers(): number {
  return offers.length;
}

export function dropOffers(): void {
  offers = [];
}

export async function nextOffer(_: undefined, signal: AbortSignal): Promise<Offer> {
  if (offers.length === 0) {
    await new Promise<void>((resolve) => {
      wake = resolve;
      signal.addEventListener('abort', () => resolve());
    });
  }
  signal.throwIfAborted();
  const { blob, ...facts } = (await offers.shift()) ?? {};
  taken = blob;
  return facts;
}

export async function offerChunk(offset: number): Promise<string> {
  if (!taken) throw new PosternError('stale_ref', 'The page no longer has the file.');
  return base64.encode(new Uint8Array(await taken.slice(offset, offset + CHUNK_BYTES).arrayBuffer()));
}

function addressShownBy(element: Element): string | undefined {
  if (element instanceof HTMLEmbedElement) return element.src;
  if (element instanceof HTMLObjectElement) return element.data;
  if (element instanceof HTMLIFrameElement) return element.contentDocument?.URL ?? element.src;
  return element instanceof HTMLImageElement && !closest(element, isLink) ? element.currentSrc : undefined;
}

export function offerSource({ ref, kind }: ParamsOf<'offerSource'>): boolean {
  if (!ref) return !document.contentType.includes('html') && offer(location.href);
  const element = resolveRef(ref);
  if (kind === 'shown') return offer(addressShownBy(element) || 'about:');
  const link = closest(element, isLink);
  const bare = (url: string): string => url.replace(/#.*/, '');
  return isLink(link) && bare(link.href) !== bare(location.href) && offer(link.href);
}

/** Requests an address from a frame that can run, show and save nothing. The worker takes the answer on its way. */
export function loadAside(url: string): void {
  const frame = Object.assign(document.createElement('iframe'), { sandbox: 'allow-same-origin', src: url });
  frame.style.setProperty('display', 'none', 'important');
  catching?.frames.push(frame);
  document.documentElement.append(frame);
}
