import { LIMITS } from '../../../actions/limits.ts';
import type { ReplyTo } from '../../../actions/reply.ts';
import type { ChangeOptions } from '../../page/seeing/changes.ts';
import type { TabContext } from '../context.ts';
import type { Frame } from '../frames/frames.ts';
import { observe, replyWith } from './observe.ts';
import { snapshotReply } from './snapshot.ts';

/**
 * What has changed in any frame since the agent last saw the tab; a whole snapshot after a navigation or a route change.
 * Each document keeps its own baseline, so nothing has to be done before the action. It does not wait for the page to settle.
 */
export async function changesReply(
  context: TabContext,
  options: ChangeOptions = {},
  top?: Frame,
): Promise<ReplyTo<'snapshot'>> {
  const changes = await observe(context, { kind: 'changes', ...options }, LIMITS.snapshotBytes, { top });
  if (changes.unseen) return snapshotReply(context);
  const { head, page } = await replyWith(context, changes);
  return page ? { head, page } : { head };
}
