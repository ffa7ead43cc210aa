// The `scroll` tool.
import type { Args } from '../../../../actions/catalog.ts';
import { LIMITS } from '../../../../actions/limits.ts';
import type { ReplyTo } from '../../../../actions/reply.ts';
import type { Direction, Scrolled } from '../../../shared/page-calls/input.ts';
import type { TabContext } from '../../core/context.ts';
import { readyDebugger } from '../../core/debugger.ts';
import type { Frame } from '../../core/frame.ts';
import { pointInTab } from '../../core/frame-geometry.ts';
import { allFrames, frameOrTop } from '../../core/frames.ts';
import { watching } from '../navigate/tab-watch.ts';
import { awaitFetches, timeLeft } from '../navigate/wait-for-navigation.ts';
import { changesReply } from '../observe/snapshot.ts';

/** Where a document has nothing to scroll, the frames around a ref are tried, or those inside the page. */
async function scrollFirst(
  context: TabContext,
  frame: Frame,
  direction: Direction,
  ref?: string,
): Promise<Scrolled | undefined> {
  for (const each of ref ? [frame, ...frame.ancestors] : await allFrames(frame)) {
    const scrolled = await context.input.call(each, 'scrollBy', { ref: each === frame ? ref : undefined, direction });
    if (scrolled) return scrolled;
  }
  return undefined;
}

export async function scroll(context: TabContext, { ref, direction }: Args<'scroll'>): Promise<ReplyTo<'scroll'>> {
  const frame = await frameOrTop(context, ref);
  // Without frames a page hears of no scrolling, but it can still be scrolled and read.
  await readyDebugger(context).catch(() => undefined);
  return watching(context, async (watch) => {
    let position: Partial<Scrolled> = {};
    if (ref && !direction) {
      await pointInTab(frame, await context.input.call(frame, 'scrollToRef', ref));
    } else position = (await scrollFirst(context, frame, direction ?? 'down', ref)) ?? { moved: false };
    await frame.call('awaitPaint');
    await frame.call('waitForDomIdle');
    await awaitFetches(watch, timeLeft(context, LIMITS.settleMs), () => frame.call('waitForDomIdle'));
    const { head, page } = await changesReply(context, { scrolled: true });
    return { head: { ...head, ...position }, page };
  });
}
