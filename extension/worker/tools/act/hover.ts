// Reaches a control that shows only while the pointer is over its row.
import { PosternError } from '../../../../actions/errors.ts';
import type { TabContext } from '../../core/context.ts';
import { unlessBlocked } from '../../core/dialogs.ts';
import type { Frame } from '../../core/frame.ts';
import { steadyPoint } from '../../core/frame-geometry.ts';
import { mouse } from '../../core/input-events.ts';

/** `aim` must have sent no input when it finds the element hidden. It is tried again with the pointer on the row. */
export async function withHover<Result>(
  context: TabContext,
  frame: Frame,
  ref: string,
  aim: () => Promise<Result>,
): Promise<Result> {
  try {
    return await aim();
  } catch (thrown) {
    const isHidden = thrown instanceof PosternError && thrown.failure.details?.reason === 'hidden';
    const point = isHidden && (await frame.call('locateHover', ref));
    if (!point) throw thrown;
    await unlessBlocked(context, context.input.command(...mouse('mouseMoved', await steadyPoint(frame, point))));
    await frame.call('waitForDomIdle');
    return aim();
  }
}
