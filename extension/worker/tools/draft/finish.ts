// `draft`'s `finish`: saving a draft, or discarding it with the copy that was saved.
import type { Finish } from '../../../../actions/tools/drafting.ts';
import type { ComposerId } from '../../../shared/page-calls/sites.ts';
import type { TabContext } from '../../core/context.ts';
import type { Frame } from '../../core/frame.ts';
import { topFrame } from '../../core/frames.ts';
import { DocumentGone } from '../../platform/page-port.ts';
import { load } from '../navigate/navigate.ts';

interface Finished {
  saved?: boolean;
  discarded?: boolean;
  note?: string;
}

function trueIfLeft(thrown: unknown): true {
  if (thrown instanceof DocumentGone) return true;
  throw thrown;
}

async function removeCopy(
  context: TabContext,
  origin: string,
  { profile }: ComposerId,
  address: string,
): Promise<boolean> {
  await load(context, address);
  const frame = await topFrame(context);
  return frame.origin === origin && context.input.call(frame, 'removeSavedCopy', { profile }).catch(trueIfLeft);
}

export async function finish(context: TabContext, frame: Frame, id: ComposerId, how: Finish): Promise<Finished> {
  const copy = how === 'discard' ? await frame.call('savedCopyOf', id) : undefined;
  const finishing = context.input.call(frame, 'finishDraft', { ...id, how });
  // Leaving the page is how some composers close.
  const isDone = await (id.profile.composer[how]?.notice ? finishing : finishing.catch(trueIfLeft));
  if (how === 'save') {
    const note = 'The site showed no sign of saving, which is usual only for a saved draft that has not changed.';
    return { saved: isDone, note: isDone ? undefined : note };
  }
  if (!isDone) return { discarded: false, note: 'The composer is still open.' };
  if (!copy || (copy.address && (await removeCopy(context, frame.origin, id, copy.address))))
    return { discarded: true };
  return { discarded: false, note: 'The composer is closed, but its saved copy may still be among the drafts.' };
}
