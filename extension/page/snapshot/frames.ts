// Frames from the page's side: which element holds which document, and where that document is drawn.
import { PosternError } from '../../../actions/errors.ts';
import type { Point } from '../../shared/geometry.ts';
import type { ContentBox } from '../../shared/page-calls/snapshot.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { handleOf, resolveHandle } from '../dom/handles.ts';
import { descendants, elementAt } from '../dom/tree.ts';
import { coverCause, reasonOf, unreachableCause } from '../elements/hit-test.ts';

export type FrameElement = HTMLIFrameElement | HTMLFrameElement;

export function isFrameElement(element: Element): element is FrameElement {
  return element instanceof HTMLIFrameElement || element instanceof HTMLFrameElement;
}

function frameAt(handle: string): Element {
  const element = resolveHandle(handle);
  if (!element) throw new PosternError('stale_ref', 'The frame is no longer on the page.');
  return element;
}

/** Where the frame's document is drawn, inside border and padding. */
export function contentBox(element: Element): ContentBox {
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

/** A point of the frame's document as a point of this one, after scrolling it clear if need be. */
export function pointThroughFrame({ handle, point }: ParamsOf<'pointThroughFrame'>): Point {
  const element = frameAt(handle);
  let cause = unreachableCause(element);
  for (const block of cause ? [] : ([undefined, 'nearest', 'center', 'start', 'end'] as const)) {
    if (block) element.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
    if (block === 'center') scrollBy({ top: outerPoint(element, point).y - innerHeight / 2, behavior: 'instant' });
    const outer = outerPoint(element, point);
    const hit = elementAt(outer.x, outer.y);
    if (hit === element) return outer;
    cause = hit ? coverCause(hit) : cause;
  }
  throw new PosternError('not_reachable', `The frame that holds it cannot be reached: ${cause ?? 'out of view'}.`, {
    reason: reasonOf(cause),
  });
}

export function frameContentBox(handle: string): ContentBox {
  return contentBox(frameAt(handle));
}

/** The origin that each frame element points at. */
export function frameTargets(): { handle: string; origin: string }[] {
  return [...descendants(document).filter(isFrameElement)]
    .filter(({ src }) => URL.canParse(src))
    .map((element) => ({ handle: handleOf(element), origin: new URL(element.src).origin }));
}

export function revealFrame(handle: string): void {
  frameAt(handle).scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
}
