// The far end of a drag.

import { PosternError } from '../../../actions/errors.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { InputFault } from '../../../actions/page-answers.ts';
import { encloses, intersect, type Point, pointIn } from '../../shared/geometry.ts';
import type { AllowedAction } from '../../shared/page-calls/input.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { viewportBox } from '../dom/boxes.ts';
import { isTextField } from '../dom/roles.ts';
import { nextFrame } from '../dom/timing.ts';
import { elementAt, inDocumentOrder } from '../dom/tree.ts';
import { hitTest, surfaceOf } from '../elements/hit-test.ts';
import { expectRemoval, peekRef, resolveRef, staleRef } from '../refs/refs.ts';
import { recheck, validityOf } from './action-facts.ts';
import { blockEvent, passes } from './hit-target-interceptor.ts';
import { FRAME, pointOf, reachPoint, scrollToPoint } from './points.ts';
import { scrollIntoSight, scrollToPlacement, unreachable } from './scroll-into-view.ts';

const PAST_MIDDLE = 0.15;
const WATCH_MS = 10_000;
/** In elements. */
const LARGEST_ITEM = 60;

let grabbed: Node | undefined;
let lastDragOver: Event | undefined;
let watch: { ended: AbortController; fault?: InputFault } | undefined;

/** Where to let go. Once a drag has begun, what is dragged may lie over the spot, so a cover is no fault. */
export async function locateDrop({ allowed, begun }: ParamsOf<'locateDrop'>): Promise<Point> {
  const { ref, at } = allowed;
  const element = resolveRef(ref);
  recheck(allowed, element);
  if (!begun) {
    watchDragOver();
    grabbed = undefined;
    const onGrab = (event: Event): void => {
      grabbed = event.target as Node;
      expectRemoval(ref, grabbed);
    };
    addEventListener('pointerdown', onGrab, { capture: true, once: true, signal: AbortSignal.timeout(WATCH_MS) });
    const point = await scrollIntoSight(element);
    return at ? reachPoint({ element, stillValid: validityOf(allowed, element) }, at) : point;
  }
  if (hitTest(element).state === 'offscreen') scrollToPlacement(element, 0);
  if (at && !isOverTarget({ ref, point: pointOf(element, at) })) scrollToPoint(element, at);
  await nextFrame();
  if (at) return pointOf(element, at);
  // A list makes room only once the pointer is past the middle of an item.
  const isNeighbour = grabbed && !element.contains(grabbed) && element.parentElement?.contains(grabbed);
  const share = grabbed && isNeighbour ? 0.5 + PAST_MIDDLE * -inDocumentOrder(grabbed, element) : 0.5;
  return pointIn(intersect(surfaceOf(element).getBoundingClientRect(), viewportBox()), share, share);
}

/** Only a drag of the browser's own has these. The page accepts a drop by cancelling the last. */
function watchDragOver(): void {
  lastDragOver = undefined;
  addEventListener(
    'dragover',
    (event) => {
      if (event.isTrusted) lastDragOver = event;
    },
    { capture: true, signal: AbortSignal.timeout(LIMITS.callMs) },
  );
}

/** An item of a list makes room for what is dragged over it, so anywhere in its list will do. */
export function isOverTarget({ ref, point }: ParamsOf<'isOverTarget'>): boolean {
  const element = peekRef(ref);
  if (!element) throw staleRef(ref);
  const target = surfaceOf(element);
  const { x, y } = point;
  if (elementAt(x, y)?.matches(FRAME)) throw unreachable(element, 'that point is on a frame', 'other_target');
  const isItem = (each: Element): boolean =>
    [each.previousElementSibling, each.nextElementSibling].some((other) => other?.localName === each.localName) &&
    each.getElementsByTagName('*').length <= LARGEST_ITEM;
  const item = [target, target.parentElement].find((each) => each && isItem(each));
  const spot = { left: x, right: x, top: y, bottom: y };
  return [target, item?.parentElement].some((each) => each && encloses(each.getBoundingClientRect(), spot));
}

/** Checks the target now, and again as the drop arrives. A list that sorts as it is dragged over may have moved it. */
export function watchDrop(allowed: AllowedAction): void {
  const element = resolveRef(allowed.ref);
  recheck(allowed, element);
  if (
    lastDragOver?.defaultPrevented === false &&
    !(element instanceof HTMLElement && (element.isContentEditable || isTextField(element)))
  ) {
    throw new PosternError('not_reachable', 'The page takes no drop there.', { reason: 'no_drop' });
  }
  const stillValid = validityOf(allowed, element);
  const current: NonNullable<typeof watch> = { ended: new AbortController() };
  const signal = AbortSignal.any([current.ended.signal, AbortSignal.timeout(WATCH_MS)]);
  let wasDropped = false;
  const onRelease = (event: Event): void => {
    if (!event.isTrusted || !(event instanceof MouseEvent)) return;
    const receiver = elementAt(event.clientX, event.clientY) ?? element;
    wasDropped ||= event.type === 'drop';
    if (event.type === 'dragend') {
      if (!wasDropped && (event as DragEvent).dataTransfer?.dropEffect === 'none')
        current.fault ??= {
          code: 'not_reachable',
          reason: 'no_drop',
          cause: 'The element was dragged there, but the page takes no drop there.',
        };
      return;
    }
    if (event.type !== 'mouseup' && !passes(() => stillValid(receiver))) {
      current.fault = {
        code: 'element_changed',
        cause: 'The target changed as the drop arrived, so the drop was held back.',
      };
    }
    if (current.fault) blockEvent(event);
  };
  for (const type of ['drop', 'pointerup', 'mouseup', 'dragend'])
    addEventListener(type, onRelease, { capture: true, signal });
  watch = current;
}

export async function endDrop(): Promise<InputFault | undefined> {
  await nextFrame();
  watch?.ended.abort();
  return watch?.fault;
}
