// The `activate` and `press` tools.
import type { Args } from '../../../../actions/catalog.ts';
import type { TabContext } from '../../core/context.ts';
import { requireInReach } from '../../core/frame-geometry.ts';
import { frameOfRef } from '../../core/frames.ts';
import { acceptInput, type InputReply } from './action-result.ts';
import { allow } from './describe-change.ts';
import { onceAllowed } from './prepare-tab.ts';

const VERBS = { click: 'click', double: 'double-click', context: 'right-click', hover: 'point at' };

export async function activate(context: TabContext, { ref, gesture = 'click' }: Args<'activate'>): Promise<InputReply> {
  const frame = await frameOfRef(context, ref);
  const allowing = allow(context, [[frame, { ref, interaction: gesture }]], (it) => `${VERBS[gesture]} ${it}`);
  return onceAllowed(context, frame, allowing, async ([allowed]) => {
    acceptInput(await context.input.gestureOn(frame, allowed, gesture));
  });
}

export async function press(context: TabContext, { ref, key }: Args<'press'>): Promise<InputReply> {
  const frame = await frameOfRef(context, ref);
  const allowing = allow(context, [[frame, { ref, interaction: { key } }]], (it) => `press ${key} on ${it}`);
  return onceAllowed(context, frame, allowing, async ([allowed]) => {
    await requireInReach(frame, ref);
    const actionPoint = await context.input.call(frame, 'prepareKey', allowed);
    acceptInput(await context.input.press(frame, actionPoint, key));
  });
}
