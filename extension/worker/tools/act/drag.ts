// The `drag` tool.

import type { Args } from '../../../../actions/catalog.ts';
import { PosternError } from '../../../../actions/errors.ts';
import type { Point } from '../../../shared/geometry.ts';
import type { ActionRequest, AllowedAction } from '../../../shared/page-calls/input.ts';
import type { TabContext } from '../../core/context.ts';
import { readyDebugger } from '../../core/debugger.ts';
import { isDialogError, unlessBlocked } from '../../core/dialogs.ts';
import type { Frame } from '../../core/frame.ts';
import { pointInTab } from '../../core/frame-geometry.ts';
import { frameOfRef } from '../../core/frames.ts';
import { LEFT_HELD, mouse } from '../../core/input-events.ts';
import { sleep } from '../../lib/wait.ts';
import type { InputReply } from './action-result.ts';
import { allow, pointValue } from './describe-change.ts';
import { withHover } from './hover.ts';
import { withPreparedTab } from './prepare-tab.ts';

/** Libraries start a drag only after the pointer has gone a little way. */
const START_PX = 12;
const STEPS = 6;
const LAST_STEP_PX = 3;
const MOST_APPROACHES = 3;
const ABANDON_MS = 1000;
const NO_DROP_NEXT = 'Drag it onto the list itself, or onto an item in it.';

type Move = (point: Point) => Promise<unknown>;

function along(from: Point, to: Point, share: number): Point {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/** A page that draws, or sets a value, follows the whole path. */
function pathWithin(home: Point, goal: Point): Point[] {
  return Array.from({ length: STEPS }, (_, step) => along(home, goal, (step + 1) / STEPS));
}

/** It jumps, since a list that the pointer crossed on the way could keep the item. */
async function carryOnto(moveTo: Move, home: Point, onto: Frame, target: AllowedAction): Promise<Point> {
  // The drag begins before anything scrolls, while the pointer is still over what it took hold of.
  for (const share of [0.5, 1]) await moveTo({ x: home.x + START_PX * share, y: home.y + (START_PX * share) / 2 });
  for (let attempt = 0; attempt < MOST_APPROACHES; attempt++) {
    const point = await onto.call('locateDrop', { allowed: target, begun: true });
    const goal = await pointInTab(onto, point);
    await moveTo(along(goal, home, Math.min(1, LAST_STEP_PX / Math.hypot(goal.x - home.x, goal.y - home.y))));
    await moveTo(goal);
    await onto.call('awaitPaint');
    await moveTo(goal);
    if (await onto.call('isOverTarget', { ref: target.ref, point })) return goal;
  }
  throw new PosternError('not_reachable', 'Its target keeps moving away.', { reason: 'moving' });
}

export async function drag(context: TabContext, { ref, to, at, to_at }: Args<'drag'>): Promise<InputReply> {
  const [from, onto] = await Promise.all([frameOfRef(context, ref), frameOfRef(context, to)]);
  const isWithin = ref === to;
  if (from.origin !== onto.origin) throw new PosternError('invalid_request', 'A drag stays on one site.');
  if (isWithin && !at && !to_at)
    throw new PosternError('invalid_request', 'A drag within one element needs `at` or `to_at`.');
  const grabs: [Frame, Omit<ActionRequest, 'sitePolicy'>] = [from, { ref, interaction: 'drag', at }];
  const phrase = (what: string, where: string): string =>
    isWithin ? `drag within ${what}` : `drag ${what} onto ${where}`;
  const points = [...pointValue('From', at), ...pointValue('To', to_at)];
  const [source, target = source] = await allow(
    context,
    [grabs, [onto, { ref: to, interaction: 'drop', at: to_at }]],
    phrase,
    points,
  );
  const moveTo: Move = (point) =>
    unlessBlocked(context, context.input.command(...mouse('mouseMoved', point, LEFT_HELD)));
  const locate = async (): Promise<Point> =>
    pointInTab(onto, await onto.call('locateDrop', { allowed: target, begun: false }));
  return withPreparedTab(context, from, async () => {
    let goal = await locate();
    const actionPoint = await withHover(context, from, ref, () => from.call('prepareGesture', source));
    const home = await pointInTab(from, actionPoint);
    // The element may follow the pointer, so a point in it is fixed before it is taken hold of.
    if (isWithin) goal = await pointInTab(onto, await onto.call('locateDrop', { allowed: target, begun: true }));
    const grab = await context.input.gesture(from, actionPoint, 'grab');
    try {
      if (grab.got !== 'all') throw grab.error;
      await readyDebugger(context);
      if (isWithin) for (const point of pathWithin(home, goal)) await moveTo(point);
      else goal = await carryOnto(moveTo, home, onto, target);
      await readyDebugger(context);
      await onto.call('watchDrop', target);
      await unlessBlocked(
        context,
        context.input.command(...mouse('mouseReleased', goal, { button: 'left', clickCount: 1 })),
      );
    } catch (thrown) {
      if (isDialogError(thrown)) return;
      await Promise.race([context.input.cancelDrag(home), sleep(ABANDON_MS, context.signal)]);
      if (grab.got === 'nothing' || !(thrown instanceof PosternError)) throw thrown;
      const { details } = thrown.failure;
      const next = details?.reason === 'no_drop' ? NO_DROP_NEXT : undefined;
      throw new PosternError(thrown.code, `The drag was begun and then called off. ${thrown.message}`, {
        details,
        next,
      });
    }
    const refusal = await onto.call('endDrop').catch(() => undefined);
    if (refusal) throw new PosternError(refusal.code, refusal.cause, { reason: refusal.reason });
  });
}
