// Actionability: an element is enabled, stable and hit by a click before it gets input.
import { PosternError } from '../../../actions/errors.ts';
import type { ActionPoint } from '../../../actions/page-answers.ts';
import type { Point } from '../../shared/geometry.ts';
import { nextFrame } from '../dom/timing.ts';
import { isDisabled } from '../elements/field-state.ts';
import { hitTest, surfaceOf } from '../elements/hit-test.ts';
import { startMonitor } from './activity-monitor.ts';
import { scrollIntoReach, scrollToPlacement, unreachable } from './scroll-into-view.ts';
import { waitForStable } from './stability.ts';

export interface ActionTarget {
  element: Element;
  /** Runs as the trusted event arrives, with the element that the event really goes to. False holds it back. */
  stillValid(receiver: Element): boolean;
}

let current: (ActionTarget & { id: number }) | undefined;

/** Actions on a tab run one at a time, so only the latest target counts. */
export function registerTarget(target: ActionTarget, point: Point): ActionPoint {
  current = { ...target, id: (current?.id ?? 0) + 1 };
  return { id: current.id, ...point };
}

export function targetOf(id: number): ActionTarget {
  if (current?.id === id) return current;
  throw new PosternError('stale_ref', 'Another action has been aimed at this page since.');
}

export async function stablePoint(element: Element): Promise<Point> {
  // A frame that is off screen paints nothing, so it is scrolled to before any frame is waited for.
  const painted = startMonitor();
  const wasOffscreen = hitTest(element).state === 'offscreen';
  if (wasOffscreen) scrollToPlacement(element, 0);
  await painted;
  if (wasOffscreen) await nextFrame();
  await waitForStable(element);
  const before = surfaceOf(element).getBoundingClientRect();
  const point = await scrollIntoReach(element);
  const after = surfaceOf(element).getBoundingClientRect();
  if (before.x === after.x && before.y === after.y) return point;
  // Scrolling sets things off: bars that slide in, rows that load.
  await nextFrame();
  await waitForStable(element);
  return scrollIntoReach(element);
}

/** Brings the element clear and waits for it to rest. No input is sent. Throws `not_reachable` with the cause. */
export async function waitForActionable(
  element: Element,
  { stillValid }: Pick<ActionTarget, 'stillValid'>,
): Promise<ActionPoint> {
  if (isDisabled(element)) throw unreachable(element, 'it is disabled', 'disabled');
  return registerTarget({ element, stillValid }, await stablePoint(element));
}
