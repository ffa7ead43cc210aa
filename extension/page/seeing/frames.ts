// Frames from the page's side: which element holds which document, and where that document is drawn.
import { PosternError } from '../../../actions/errors.ts';
import type { Box, Point } from '../dom/boxes.ts';
import { handleOf, resolveHandle } from '../dom/handles.ts';
import { barrierOf, coverCause } from '../dom/reach.ts';
import { descendants, elementAt } from '../dom/tree.ts';

export type FrameElement = HTMLIFrameElement | HTMLFrameElement;

const GREETING_MS = 1000;

export function isFrameElement(element: Element): element is FrameElement {
  return element instanceof HTMLIFrameElement || element instanceof HTMLFrameElement;
}

function holderOf(child: MessageEventSource | null | undefined): string | undefined {
  const holds = (element: Element): boolean => isFrameElement(element) && element.contentWindow === child;
  const holder = [...document.querySelectorAll('iframe, frame')].find(holds) ?? descendants(document).find(holds);
  return holder && handleOf(holder);
}

function frameAt(handle: string): Element {
  const element = resolveHandle(handle);
  if (!element) throw new PosternError('stale_ref', 'The frame is no longer on the page.');
  return element;
}

/** Where the frame's document is drawn, inside border and padding, and how much larger than its own pixels. */
export function contentBox(element: Element): Box & { scaleX: number; scaleY: number } {
  const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
  const { offsetWidth, offsetHeight } = element as HTMLElement;
  const [scaleX, scaleY] = [width / offsetWidth || 1, height / offsetHeight || 1];
  const style = getComputedStyle(element);
  const edge = (side: string): number =>
    Number.parseFloat(style.getPropertyValue(`border-${side}-width`)) +
    Number.parseFloat(style.getPropertyValue(`padding-${side}`));
  return {
    left: left + edge('left') * scaleX,
    top: top + edge('top') * scaleY,
    right: right - edge('right') * scaleX,
    bottom: bottom - edge('bottom') * scaleY,
    scaleX,
    scaleY,
  };
}

function outerPoint(element: Element, { x, y }: Point): Point {
  const { left, top, scaleX, scaleY } = contentBox(element);
  return { x: left + x * scaleX, y: top + y * scaleY };
}

export const frameCalls = {
  ownOrigin: (): string => origin,

  /** -1 for a frame in a shadow root, which its parent does not count. */
  indexInParent(): number {
    for (let index = 0; index < parent.length; index++) if (parent[index] === window) return index;
    return -1;
  },

  frameAtIndex: (index: number): string | undefined => holderOf(window[index]),

  greetParent: (token: string): void => parent.postMessage(token, '*'),

  frameThatGreets: (token: string): Promise<string | undefined> =>
    new Promise((resolve) => {
      const signal = AbortSignal.timeout(GREETING_MS);
      signal.addEventListener('abort', () => resolve(undefined));
      const hear = (event: MessageEvent): void => {
        if (!event.isTrusted || event.data !== token) return;
        event.stopImmediatePropagation();
        resolve(holderOf(event.source));
      };
      addEventListener('message', hear, { capture: true, signal });
    }),

  /** A point of the frame's document as a point of this one, after scrolling it clear if need be. */
  pointThroughFrame({ handle, point }: { handle: string; point: Point }): Point {
    const element = frameAt(handle);
    let cause = barrierOf(element);
    for (const block of cause ? [] : ([undefined, 'nearest', 'center', 'start', 'end'] as const)) {
      if (block) element.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
      if (block === 'center') scrollBy({ top: outerPoint(element, point).y - innerHeight / 2, behavior: 'instant' });
      const outer = outerPoint(element, point);
      const hit = elementAt(outer.x, outer.y);
      if (hit === element) return outer;
      cause = hit ? coverCause(hit) : (cause ?? 'out of view');
    }
    throw new PosternError('not_reachable', `The frame that holds it cannot be reached: ${cause}.`);
  },

  frameContentBox: (handle: string): ReturnType<typeof contentBox> => contentBox(frameAt(handle)),

  /** The origin that each frame element points at. */
  frameTargets: (): { handle: string; origin: string }[] =>
    [...descendants(document).filter(isFrameElement)]
      .filter(({ src }) => URL.canParse(src))
      .map((element) => ({ handle: handleOf(element), origin: new URL(element.src).origin })),

  frameBarrier: (handle: string): string | undefined => barrierOf(frameAt(handle)),

  revealFrame: (handle: string): void =>
    frameAt(handle).scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' }),
};
