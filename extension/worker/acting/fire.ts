import { messageOf, PosternError } from '../../../actions/errors.ts';
import type { Aim } from '../../page/acting/aim.ts';
import type { Gesture, Verdict } from '../../page/acting/guard.ts';
import type { Allowed } from '../../page/acting/intent.ts';
import type { Point } from '../../page/dom/boxes.ts';
import type { TabContext } from '../context.ts';
import { isDialogError, unlessBlocked } from '../debugger/dialogs.ts';
import { command, debuggerFor } from '../debugger/session.ts';
import { Frame } from '../frames/frame.ts';
import { pointInTab } from '../frames/geometry.ts';
import { isConnected, portTo } from '../frames/port.ts';
import { ensureDrawing } from './drawing.ts';
import { gestureSteps, type PointerGesture, type Step } from './input.ts';

export type Firing =
  | { result: 'landed' }
  /** Proof that the control got nothing. */
  | { result: 'blocked'; error: PosternError }
  | { result: 'unknown'; reason: string; error: PosternError };

/** How often a frame may be found to have moved before the aim is given up. */
const MOST_SHIFTS = 60;
const LAST_WORD_MS = 300;

export function ancestorsOf({ parent }: Frame): Frame[] {
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

function unknown(reason: string, code: 'outcome_unknown' | 'element_changed' = 'outcome_unknown'): Firing {
  return { result: 'unknown', reason, error: new PosternError(code, reason) };
}

function firingOf({ got, fault }: Verdict): Firing {
  if (got === 'all') return { result: 'landed' };
  if (!fault)
    return unknown(
      `The input was sent, but ${got === 'part' ? 'only its start' : 'nothing'} was seen to reach the element.`,
    );
  if (got === 'nothing') {
    const message = `As the input arrived, ${fault.cause}. It was held back, and the element got nothing.`;
    return { result: 'blocked', error: new PosternError(fault.code, message) };
  }
  const message = `The element got the start of the input, and then ${fault.cause}. The rest was held back.`;
  return unknown(message, fault.code === 'element_changed' ? fault.code : 'outcome_unknown');
}

/** A point of a frame in the tab, once the frames around it have stopped moving and have been painted where they are. */
async function steadyPoint(frame: Frame, point: Point): Promise<Point> {
  const top = ancestorsOf(frame).at(-1);
  if (!top) return point;
  let last = await pointInTab(frame, point);
  for (let shifts = 0; shifts < MOST_SHIFTS; shifts++) {
    await top.call('awaitPaint');
    const now = await pointInTab(frame, point);
    if (Math.hypot(now.x - last.x, now.y - last.y) < 1) return now;
    last = now;
  }
  throw new PosternError('not_reachable', 'The frame that holds the element keeps moving.');
}

/** The news that a click has closed its tab can overtake the page's word that the click arrived. */
function verdictOn(frame: Frame, shot: string): Promise<Verdict> {
  const { visit } = frame;
  const late = new AbortController();
  const giveUp = (): void => void setTimeout(() => late.abort(visit.signal.reason), LAST_WORD_MS);
  visit.signal.addEventListener('abort', giveUp, { once: true });
  return new Frame({ ...visit, signal: late.signal }, frame).call('awaitVerdict', shot);
}

/**
 * Sends input once, with a guard in the element's document and in each one around it. Each batch of steps goes out
 * together, since Chrome would hold a lone pointer move until the next frame.
 */
export async function underGuard(
  context: TabContext,
  frame: Frame,
  aim: Aim,
  gesture: Gesture,
  batches: Step[][],
): Promise<Firing> {
  const { chromeId } = context.tab;
  await ensureDrawing(context, frame.top);
  const shot = aim.shot ?? crypto.randomUUID();
  const around = ancestorsOf(frame);
  const lift = (): Promise<Verdict[]> => Promise.all([frame, ...around].map((each) => liftGuard(each, shot)));
  const posted = [
    aim.shot ?? frame.call('postGuard', { shot, gesture, aim: aim.id }),
    ...around.map((each) => each.call('postGuard', { shot, gesture })),
  ];
  const verdict = verdictOn(frame, shot);
  verdict.catch(() => undefined);

  const dispatch = (steps: Step[]): Promise<unknown> => {
    context.beforeInput();
    return Promise.all(steps.map((step) => command(chromeId, ...step)));
  };
  let sent: Promise<unknown>;
  try {
    await Promise.all(posted);
    const [first = [], ...rest] = batches;
    sent = rest.reduce((before, steps) => before.then(() => dispatch(steps)), dispatch(first));
  } catch (thrown) {
    void lift();
    throw thrown;
  }

  // The guards stay until Chrome has delivered everything, however long a dialog or a busy page makes that take.
  const lifted = sent.then(lift, lift);
  try {
    const seen = await verdict;
    if (seen.got === 'all') {
      // Only a key's verdict can still change, so for the rest it is enough that the lifting has been ordered.
      const ended = gesture === 'key' ? lifted : sent.then(() => []);
      const [final] = await unlessBlocked(chromeId, context.signal, ended).catch(() => []);
      return firingOf(final?.fault ? final : seen);
    }
    const caught = (await unlessBlocked(chromeId, context.signal, lifted)).find(({ fault }) => fault)?.fault;
    return firingOf({ got: seen.got, fault: seen.fault ?? caught });
  } catch (interruption) {
    const reason = `The input was sent, but not seen to arrive whole. ${messageOf(interruption)}`;
    return isDialogError(interruption) ? { result: 'unknown', reason, error: interruption } : unknown(reason);
  }
}

/** Goes ahead when the action has ended or a dialog is open, since a guard left standing would hold back the owner's input. */
async function liftGuard(frame: Frame, shot: string): Promise<Verdict> {
  const call = { name: 'liftGuard', params: shot };
  try {
    if (!isConnected(frame.documentId)) return { got: 'nothing' };
    const port = await portTo(frame.visit.tab.chromeId, frame.documentId);
    return (await port.ask(call, new AbortController().signal)) as Verdict;
  } catch {
    return { got: 'nothing' };
  }
}

/** One trusted gesture at what `aimAt` found. It throws only before any input has gone out. */
export async function fire(
  context: TabContext,
  frame: Frame,
  aim: Aim,
  gesture: PointerGesture = 'click',
): Promise<Firing> {
  await debuggerFor(context);
  const at = await steadyPoint(frame, aim);
  return underGuard(context, frame, aim, gesture, [gestureSteps(gesture, at, aim.withNewTabKey)]);
}

/** Aims at the element of a ref, and fires. With no frames to steady, aiming and guarding take one trip to the page. */
export async function aimAndFire(
  context: TabContext,
  frame: Frame,
  allowed: Allowed,
  gesture: PointerGesture,
): Promise<Firing> {
  if (frame.parent) return fire(context, frame, await frame.call('aimGesture', allowed), gesture);
  const shot = crypto.randomUUID();
  try {
    return await fire(context, frame, await frame.call('aimAndGuard', { allowed, shot, gesture }), gesture);
  } catch (thrown) {
    void liftGuard(frame, shot);
    throw thrown;
  }
}

/** Throws unless the element got the input. */
export function requireLanded(firing: Firing): void {
  if (firing.result !== 'landed') throw firing.error;
}

export async function click(context: TabContext, frame: Frame, aim: Aim): Promise<void> {
  requireLanded(await fire(context, frame, aim));
}

/** For input that needs no pointer: the element must still be where a person could get at it through the frames. */
export async function requireInReach(frame: Frame, ref: string): Promise<void> {
  if (frame.parent) await pointInTab(frame, await frame.call('revealRef', ref));
}
