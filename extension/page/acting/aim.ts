import { PosternError } from '../../../actions/errors.ts';
import type { Point } from '../dom/boxes.ts';
import { reach, surfaceOf } from '../dom/reach.ts';
import { isDisabled } from '../dom/state.ts';
import { nextFrame } from './clock.ts';
import { wake } from './presence.ts';
import { comeToRest } from './rest.ts';
import { place, reveal, unreachable } from './reveal.ts';

/** Where to send trusted input, in the viewport of the element's frame. */
export interface Aim extends Point {
  id: number;
  /** Holding the new-tab key is the only way to keep what this opens in the background. */
  withNewTabKey?: boolean;
  /** Set when the guard already stands, under this name. */
  shot?: string;
}

export interface Target {
  element: Element;
  /** Runs as the trusted event arrives, with the element that the event really goes to. False holds it back. */
  stillValid(receiver: Element): boolean;
}

let current: (Target & { id: number }) | undefined;

/** Actions on a tab run one at a time, so only the latest aim counts. */
export function takeAim(target: Target, point: Point): Aim {
  current = { ...target, id: (current?.id ?? 0) + 1 };
  return { id: current.id, ...point };
}

export function targetOf(id: number): Target {
  if (current?.id === id) return current;
  throw new PosternError('stale_ref', 'Another action has been aimed at this page since.');
}

export async function restingPoint(element: Element): Promise<Point> {
  // A frame that is off screen paints nothing, so it is scrolled to before any frame is waited for.
  const painted = wake();
  const wasOffscreen = reach(element).state === 'offscreen';
  if (wasOffscreen) place(element, 0);
  await painted;
  if (wasOffscreen) await nextFrame();
  await comeToRest(element);
  const before = surfaceOf(element).getBoundingClientRect();
  const point = await reveal(element);
  const after = surfaceOf(element).getBoundingClientRect();
  if (before.x === after.x && before.y === after.y) return point;
  // Scrolling sets things off: bars that slide in, rows that load.
  await nextFrame();
  await comeToRest(element);
  return reveal(element);
}

/** Brings the element clear and waits for it to rest. No input is sent. Throws `not_reachable` with the cause. */
export async function aimAt(element: Element, { stillValid }: Pick<Target, 'stillValid'>): Promise<Aim> {
  if (isDisabled(element)) throw unreachable(element, 'it is disabled');
  return takeAim({ element, stillValid }, await restingPoint(element));
}
