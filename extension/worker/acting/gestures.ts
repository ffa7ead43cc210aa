import type { Args } from '../../../actions/catalog.ts';
import type { Aim } from '../../page/acting/aim.ts';
import type { TabContext } from '../context.ts';
import { debuggerFor } from '../debugger/session.ts';
import { frameOfRef } from '../frames/frames.ts';
import { acceptFiring, type InputReply, withAftermath } from './aftermath.ts';
import { allow } from './consent.ts';
import { fire, requireInReach, underGuard } from './fire.ts';
import { keySteps } from './input.ts';

const VERBS = { click: 'click', double: 'double-click', context: 'right-click', hover: 'point at' };

export async function activate(context: TabContext, { ref, gesture = 'click' }: Args<'activate'>): Promise<InputReply> {
  const frame = await frameOfRef(context, ref);
  const allowed = await allow(
    context,
    frame,
    { ref, interaction: gesture },
    (subject) => `${VERBS[gesture]} ${subject}`,
  );
  const aim = (): Promise<Aim> => frame.call('aimGesture', allowed);
  await debuggerFor(context);
  // Aiming sends no input, so it goes on while the tab is readied. A frame must first be brought into view.
  const early = frame.parent ? undefined : aim();
  early?.catch(() => undefined);
  return withAftermath(context, frame, async () => {
    acceptFiring(await fire(context, frame, await (early ?? aim()), gesture));
  });
}

export async function press(context: TabContext, { ref, key }: Args<'press'>): Promise<InputReply> {
  const frame = await frameOfRef(context, ref);
  const allowed = await allow(context, frame, { ref, interaction: { key } }, (subject) => `press ${key} on ${subject}`);
  return withAftermath(context, frame, async () => {
    await requireInReach(frame, ref);
    context.beforeInput();
    const aim = await frame.call('aimKey', allowed);
    acceptFiring(await underGuard(context, frame, aim, 'key', [keySteps(key)]));
  });
}
