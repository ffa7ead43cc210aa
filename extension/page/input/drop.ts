// The far end of a drag.
import type { InputFault } from '../../../actions/page-answers.ts';
import type { Point } from '../../shared/geometry.ts';
import type { AllowedAction } from '../../shared/page-calls/input.ts';
import type { ParamsOf } from '../../shared/page-protocol.ts';
import { nextFrame } from '../dom/timing.ts';
import { elementAt } from '../dom/tree.ts';
import { hitTest, surfaceOf } from '../elements/hit-test.ts';
import { resolveRef } from '../refs/refs.ts';
import { recheck, validityOf } from './action-facts.ts';
import { blockEvent, passes } from './hit-target-interceptor.ts';
import { scrollIntoReach, scrollToPlacement } from './scroll-into-view.ts';

const WATCH_MS = 10_000;

let watch: { ended: AbortController; fault?: InputFault } | undefined;

/** Where to let go. Once a drag has begun, what is dragged may lie over the spot, so a cover is no fault. */
export async function locateDrop({ allowed, begun }: ParamsOf<'locateDrop'>): Promise<Point> {
  const element = resolveRef(allowed.ref);
  recheck(allowed, element);
  if (!begun) return scrollIntoReach(element);
  if (hitTest(element).state === 'offscreen') scrollToPlacement(element, 0);
  await nextFrame();
  const { left, top, right, bottom } = surfaceOf(element).getBoundingClientRect();
  const middle = (from: number, to: number, limit: number): number => (Math.max(from, 0) + Math.min(to, limit)) / 2;
  return { x: middle(left, right, innerWidth), y: middle(top, bottom, innerHeight) };
}

/** Checks the target now, and again as the drop arrives. A list that sorts as it is dragged over may have moved it. */
export function watchDrop(allowed: AllowedAction): void {
  const element = resolveRef(allowed.ref);
  recheck(allowed, element);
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
