// What the owner's card shows of a control: what it would act on, and a picture of it.
import type { ParamsOf } from '../../../shared/page-protocol.ts';
import type { Preview, TabContext } from '../../core/context.ts';
import { readyDebugger } from '../../core/debugger.ts';
import type { Frame } from '../../core/frame.ts';
import { revealFrame } from '../../core/frame-geometry.ts';
import { sleep } from '../../lib/wait.ts';
import { pictureAround } from '../observe/screenshot.ts';

/** The card does without a picture that takes longer. */
const PICTURE_MS = 2500;

export async function previewOf(
  context: TabContext,
  frame: Frame,
  action: ParamsOf<'previewAction'>,
): Promise<Preview> {
  await readyDebugger(context);
  await revealFrame(frame);
  const { stake, handle, binding } = await frame.call('previewAction', action);
  const { frameId, documentId } = frame;
  const link = stake.link && context.tab.secrets.mask(stake.link);
  const picture: Preview['picture'] = () =>
    Promise.race([pictureAround(context, action.ref), sleep(PICTURE_MS, context.signal)]).then(
      (taken) => taken ?? undefined,
      () => undefined,
    );
  return { stake: { ...stake, link }, control: { frameId, documentId, handle }, binding, picture };
}
