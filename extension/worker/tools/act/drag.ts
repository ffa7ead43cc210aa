// The `drag` tool.

import type { Args } from '../../../../actions/catalog.ts';
import { messageOf, PosternError } from '../../../../actions/errors.ts';
import type { Point } from '../../../shared/geometry.ts';
import type { ActionRequest } from '../../../shared/page-calls/input.ts';
import type { TabContext } from '../../core/context.ts';
import { readyDebugger } from '../../core/debugger.ts';
import { isDialogError, unlessBlocked } from '../../core/dialogs.ts';
import type { Frame } from '../../core/frame.ts';
import { pointInTab } from '../../core/frame-geometry.ts';
import { frameOfRef } from '../../core/frames.ts';
import { LEFT_HELD, mouse } from '../../core/input-events.ts';
import { sleep } from '../../lib/wait.ts';
import type { InputReply } from './action-result.ts';
import { allow } from './describe-change.ts';
import { withPreparedTab } from './prepare-tab.ts';

/** Libraries start a drag only after the pointer has gone a little way. */
const START_PX = 12;
const STEPS = 6;
const ABANDON_MS = 1000;

function along(from: Point, to: Point, share: number): Point {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

async function carry(
  context: TabContext,
  home: Point,
  locate: () => Promise<Point>,
  letGo: (at: Point) => Promise<void>,
): Promise<void> {
  await readyDebugger(context);
  const moveTo = (point: Point): Promise<unknown> =>
    unlessBlocked(context, context.input.command(...mouse('mouseMoved', point, LEFT_HELD)));
  // The drag begins before anything scrolls, while the pointer is still over what it took hold of.
  for (const share of [0.5, 1]) await moveTo({ x: home.x + START_PX * share, y: home.y + (START_PX * share) / 2 });
  const goal = await locate();
  for (let step = 1; step <= STEPS; step++) await moveTo(along(home, goal, step / STEPS));
  await moveTo(goal);
  await letGo(goal);
}

export async function drag(context: TabContext, { ref, to }: Args<'drag'>): Promise<InputReply> {
  const [from, onto] = await Promise.all([frameOfRef(context, ref), frameOfRef(context, to)]);
  if (ref === to || from.origin !== onto.origin) {
    throw new PosternError('invalid_request', 'A drag goes from one element to another on the same site.');
  }
  const grabs: [Frame, Omit<ActionRequest, 'sitePolicy'>] = [from, { ref, interaction: 'drag' }];
  const phrase = (what: string, where: string): string => `drag ${what} onto ${where}`;
  const [source, target = source] = await allow(context, [grabs, [onto, { ref: to, interaction: 'drop' }]], phrase);
  return withPreparedTab(context, from, async () => {
    await pointInTab(onto, await onto.call('locateDrop', { allowed: target, begun: false }));
    const actionPoint = await from.call('prepareGesture', source);
    const home = await pointInTab(from, actionPoint);
    const grab = await context.input.gesture(from, actionPoint, 'grab');
    try {
      if (grab.got !== 'all') throw grab.error;
      const locate = async (): Promise<Point> =>
        pointInTab(onto, await onto.call('locateDrop', { allowed: target, begun: true }));
      await carry(context, home, locate, async (at) => {
        await readyDebugger(context);
        await onto.call('watchDrop', target);
        await unlessBlocked(
          context,
          context.input.command(...mouse('mouseReleased', at, { button: 'left', clickCount: 1 })),
        );
      });
    } catch (thrown) {
      if (isDialogError(thrown)) return;
      await Promise.race([context.input.cancelDrag(home), sleep(ABANDON_MS, context.signal)]);
      if (grab.got === 'nothing' || !(thrown instanceof PosternError)) throw thrown;
      throw new PosternError(thrown.code, `The drag was begun and then called off. ${messageOf(thrown)}`);
    }
    const refusal = await onto.call('endDrop').catch(() => undefined);
    if (refusal) throw new PosternError(refusal.code, refusal.cause);
  });
}
