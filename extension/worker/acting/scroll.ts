import type { Args } from '../../../actions/catalog.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { ReplyTo } from '../../../actions/reply.ts';
import type { Direction, Scrolled } from '../../page/acting/scroll.ts';
import type { TabContext } from '../context.ts';
import { debuggerFor } from '../debugger/session.ts';
import { allFrames, type Frame, frameOfRef, topFrame } from '../frames/frames.ts';
import { pointInTab } from '../frames/geometry.ts';
import { awaitFetches, timeLeft } from '../loading/arrival.ts';
import { watching } from '../loading/tab-watch.ts';
import { changesReply } from '../seeing/changes.ts';
import { ancestorsOf } from './fire.ts';

/** Where a document has nothing to scroll, the frames around a ref are tried, or those inside the page. */
async function scrollFirst(
  context: TabContext,
  frame: Frame,
  direction: Direction,
  ref?: string,
): Promise<Scrolled | undefined> {
  for (const each of ref ? [frame, ...ancestorsOf(frame)] : await allFrames(frame)) {
    context.beforeInput();
    const scrolled = await each.call('scrollBy', { ref: each === frame ? ref : undefined, direction });
    if (scrolled) return scrolled;
  }
  return undefined;
}

export async function scroll(context: TabContext, { ref, direction }: Args<'scroll'>): Promise<ReplyTo<'scroll'>> {
  const frame = await (ref ? frameOfRef(context, ref) : topFrame(context));
  // Without frames a page hears of no scrolling, but it can still be scrolled and read.
  await debuggerFor(context).catch(() => undefined);
  return watching(context, async (watch) => {
    let position: Partial<Scrolled> = {};
    if (ref && !direction) {
      context.beforeInput();
      await pointInTab(frame, await frame.call('revealRef', ref));
    } else position = (await scrollFirst(context, frame, direction ?? 'down', ref)) ?? { moved: false };
    await frame.call('awaitPaint');
    await frame.call('settle');
    await awaitFetches(watch, timeLeft(context, LIMITS.settleMs), () => frame.call('settle'));
    const { head, page } = await changesReply(context, { scrolled: true });
    return { head: { ...head, ...position }, page };
  });
}
