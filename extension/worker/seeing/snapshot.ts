import { LIMITS } from '../../../actions/limits.ts';
import type { ReplyTo } from '../../../actions/reply.ts';
import type { TabContext } from '../context.ts';
import type { Frame } from '../frames/frames.ts';
import { observe, replyWith } from './observe.ts';

/** The default snapshot of the tab. */
export async function snapshotReply(context: TabContext, top?: Frame): Promise<ReplyTo<'snapshot'>> {
  return replyWith(context, await observe(context, { kind: 'snapshot' }, LIMITS.snapshotBytes, { top }));
}
