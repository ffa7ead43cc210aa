// Works out, between a document and its parent, which element holds a frame.
import { handleOf } from '../dom/handles.ts';
import { descendants } from '../dom/tree.ts';
import { isFrameElement } from './frames.ts';

const GREETING_MS = 1000;

function holderOf(child: MessageEventSource | null | undefined): string | undefined {
  const holds = (element: Element): boolean => isFrameElement(element) && element.contentWindow === child;
  const holder = [...document.querySelectorAll('iframe, frame')].find(holds) ?? descendants(document).find(holds);
  return holder && handleOf(holder);
}

export function ownOrigin(): string {
  return origin;
}

/** -1 for a frame in a shadow root, which its parent does not count. */
export function indexInParent(): number {
  for (let index = 0; index < parent.length; index++) if (parent[index] === window) return index;
  return -1;
}

export function frameAtIndex(index: number): string | undefined {
  return holderOf(window[index]);
}

export function greetParent(token: string): void {
  parent.postMessage(token, '*');
}

export function frameThatGreets(token: string): Promise<string | undefined> {
  return new Promise((resolve) => {
    const signal = AbortSignal.timeout(GREETING_MS);
    signal.addEventListener('abort', () => resolve(undefined));
    const hear = (event: MessageEvent): void => {
      if (!event.isTrusted || event.data !== token) return;
      event.stopImmediatePropagation();
      resolve(holderOf(event.source));
    };
    addEventListener('message', hear, { capture: true, signal });
  });
}
