import type { Args } from '../../../actions/catalog.ts';
import { messageOf, PosternError } from '../../../actions/errors.ts';
import type { Allowed } from '../../page/acting/intent.ts';
import type { Point } from '../../page/dom/boxes.ts';
import type { TabContext } from '../context.ts';
import { isDialogError } from '../debugger/dialogs.ts';
import { command, debuggerFor } from '../debugger/session.ts';
import { type Frame, frameOfRef } from '../frames/frames.ts';
import { pointInTab } from '../frames/geometry.ts';
import { pause } from '../loading/pause.ts';
import type { InputReply } from './aftermath.ts';
import { changeOf, describeUnderTerms } from './consent.ts';
import { fire, requireLanded } from './fire.ts';
import { LEFT_HELD, mouse, type Step } from './input.ts';
import { withAftermath } from './readying.ts';

/** Libraries start a drag only after the pointer has gone a little way. */
const START_PX = 12;
const STEPS = 6;
const ABANDON_MS = 1000;

function along(from: Point, to: Point, share: number): Point {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

async function allowDrag(context: TabContext, ends: [Frame, string][]): Promise<Allowed[]> {
  let allowed: Allowed[] = [];
  await context.authorize(async () => {
    const described = await Promise.all(
      ends.map(async ([frame, ref], index) => {
        const given = { ref, interaction: index === 0 ? 'drag' : 'drop' } as const;
        const { terms, answer } = await describeUnderTerms(context, frame, (terms) =>
          frame.call('describeIntent', { ...given, terms }),
        );
        return { intent: { ...given, terms }, description: answer };
      }),
    );
    allowed = described.map(({ intent, description }) => ({ ...intent, stakes: description.stakes }));
    const parts = described.map(({ description }) => description);
    const summary = `drag the ${parts.map(({ subject }) => subject).join(' onto the ')}`;
    return changeOf(ends[0]?.[0].origin ?? '', parts, { summary, values: [] });
  });
  return allowed;
}

/** Lets go where it was picked up, with no click. */
async function abandon({ tab }: TabContext, home: Point): Promise<void> {
  const steps: Step[] = [
    ['Input.cancelDragging', {}],
    mouse('mouseMoved', home, LEFT_HELD),
    mouse('mouseReleased', home, { button: 'left', clickCount: 0 }),
  ];
  for (const step of steps) await command(tab.chromeId, ...step).catch(() => undefined);
}

async function carry(
  context: TabContext,
  home: Point,
  locate: () => Promise<Point>,
  letGo: (at: Point) => Promise<void>,
): Promise<void> {
  const { send } = await debuggerFor(context);
  const moveTo = (point: Point): Promise<unknown> => {
    context.beforeInput();
    return send(...mouse('mouseMoved', point, LEFT_HELD));
  };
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
  const [source, target] = (await allowDrag(context, [
    [from, ref],
    [onto, to],
  ])) as [Allowed, Allowed];
  return withAftermath(context, from, async () => {
    await pointInTab(onto, await onto.call('locateDrop', { allowed: target, begun: false }));
    const aim = await from.call('aimGesture', source);
    const home = await pointInTab(from, aim);
    const grab = await fire(context, from, aim, 'grab');
    try {
      requireLanded(grab);
      const locate = async (): Promise<Point> =>
        pointInTab(onto, await onto.call('locateDrop', { allowed: target, begun: true }));
      await carry(context, home, locate, async (at) => {
        const { send } = await debuggerFor(context);
        await onto.call('watchDrop', target);
        context.beforeInput();
        await send(...mouse('mouseReleased', at, { button: 'left', clickCount: 1 }));
      });
    } catch (thrown) {
      if (isDialogError(thrown)) return;
      await Promise.race([abandon(context, home), pause(ABANDON_MS, context.signal)]);
      if (grab.result === 'blocked' || !(thrown instanceof PosternError)) throw thrown;
      throw new PosternError(thrown.code, `The drag was begun and then called off. ${messageOf(thrown)}`);
    }
    const refusal = await onto.call('endDrop').catch(() => undefined);
    if (refusal) throw new PosternError(refusal.code, refusal.cause);
  });
}
