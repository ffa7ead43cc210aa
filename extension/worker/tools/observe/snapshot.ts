// The `snapshot` and `read` tools, and the snapshots that other tools answer with.
import type { Args } from '../../../../actions/catalog.ts';
import { LIMITS } from '../../../../actions/limits.ts';
import type { ReplyTo } from '../../../../actions/reply.ts';
import type { ChangeOptions } from '../../../shared/page-calls/snapshot.ts';
import type { TabContext } from '../../core/context.ts';
import type { Frame } from '../../core/frame.ts';
import { readField } from './field-pages.ts';
import { observe, observeMore, replyWith, type Scope } from './observe.ts';

async function look(
  context: TabContext,
  find: string | undefined,
  bytes: number,
  scope: Scope,
): Promise<ReplyTo<'snapshot'>> {
  const seen = await observe(context, find ? { kind: 'find', phrase: find } : { kind: 'snapshot' }, bytes, scope);
  const isLoading = seen.isLoading || (!seen.text && context.chromeTab.debugger.network.isFetching);
  return replyWith(context, { ...seen, isLoading, text: seen.text || (find ? '(no match)' : '(nothing to see)') });
}

export async function snapshot(context: TabContext, args: Args<'snapshot'>): Promise<ReplyTo<'snapshot'>> {
  const { within, find, cursor, max_bytes: bytes = LIMITS.snapshotBytes } = args;
  if (cursor) return observeMore(context, cursor, 'snapshot', bytes);
  return look(context, find, bytes, { within });
}

export async function read(context: TabContext, { within, cursor }: Args<'read'>): Promise<ReplyTo<'read'>> {
  const bytes = LIMITS.snapshotBytes;
  if (cursor) return observeMore(context, cursor, 'read', bytes);
  const field = within && (await readField(context, within));
  if (field) return field;
  return replyWith(context, await observe(context, { kind: 'read' }, bytes, { within }));
}

/** The default snapshot of the tab, or what `find` matches there. */
export async function snapshotReply(context: TabContext, top?: Frame, find?: string): Promise<ReplyTo<'snapshot'>> {
  if (find) return look(context, find, LIMITS.snapshotBytes, { top });
  return replyWith(context, await observe(context, { kind: 'snapshot' }, LIMITS.snapshotBytes, { top }));
}

/**
 * What has changed in any frame since the agent last saw the tab; a whole snapshot after a navigation or a route change.
 * Each document keeps its own baseline, so nothing has to be done before the action. It does not wait for the page to go idle.
 */
export async function changesReply(
  context: TabContext,
  options: ChangeOptions = {},
  top?: Frame,
): Promise<ReplyTo<'snapshot'>> {
  const changes = await observe(context, { kind: 'changes', ...options }, LIMITS.snapshotBytes, { top });
  if (changes.unseen) return snapshotReply(context);
  const { head, page } = replyWith(context, changes);
  return page ? { head, page } : { head };
}
