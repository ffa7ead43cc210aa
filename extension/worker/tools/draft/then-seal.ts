// `draft`, and with `seal: true` the seal that follows it.
import type { Args } from '../../../../actions/catalog.ts';
import { PosternError } from '../../../../actions/errors.ts';
import type { ReplyTo } from '../../../../actions/reply.ts';
import type { TabContext } from '../../core/context.ts';
import { seal } from '../../send/seal.ts';
import type { State } from '../../state/state.ts';
import { draft } from './draft.ts';

export async function draftThenSeal(state: State, context: TabContext, args: Args<'draft'>): Promise<ReplyTo<'draft'>> {
  const { head, page } = await draft(context, args);
  state.changes.noteWritten(context.tab.id, [args.body]);
  if (!args.seal) return { head, page };
  const sealed = await seal(state, context, { abridge: args.abridge }).catch((thrown: unknown) => {
    if (!(thrown instanceof PosternError) || context.signal.aborted) throw thrown;
    const { failure } = thrown;
    const message = `The draft is written, but not sealed. ${failure.message}`;
    throw PosternError.from({ ...failure, message, details: { ...head, ...failure.details }, page });
  });
  return { head: { ...head, ...sealed.head }, page };
}
