import type { Args } from '../../../actions/catalog.ts';
import type { TabContext } from '../context.ts';
import { frameOfRef } from '../frames/frames.ts';
import { acceptFiring, type InputReply } from './aftermath.ts';
import { allow } from './consent.ts';
import { aimAndFire, requireInReach, underGuard } from './fire.ts';
import { keySteps } from './input.ts';
import { onceAllowed } from './readying.ts';

const VERBS = { click: 'click', double: 'double-click', context: 'right-click', hover: 'point at' };

export async function activate(context: TabContext, { ref, gesture = 'click' }: Args<'activate'>): Promise<InputReply> {
  const frame = await frameOfRef(context, ref);
  const allowing = allow(context, frame, { ref, interaction: gesture }, (subject) => `${VERBS[gesture]} ${subject}`);
  return onceAllowed(context, frame, allowing, async (allowed) => {
    acceptFiring(await aimAndFire(context, frame, allowed, gesture));
  });
}

export async function press(context: TabContext, { ref, key }: Args<'press'>): Promise<InputReply> {
  const frame = await frameOfRef(context, ref);
  const allowing = allow(context, frame, { ref, interaction: { key } }, (subject) => `press ${key} on ${subject}`);
  return onceAllowed(context, frame, allowing, async (allowed) => {
    await requireInReach(frame, ref);
    context.beforeInput();
    const aim = await frame.call('aimKey', allowed);
    acceptFiring(await underGuard(context, frame, aim, 'key', [keySteps(key)]));
  });
}
