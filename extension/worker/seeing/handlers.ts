import { LIMITS } from '../../../actions/limits.ts';
import type { TabHandlers } from '../context.ts';
import { observe, observeMore, replyWith } from './observe.ts';
import { screenshot } from './screenshot.ts';
import { wait } from './wait.ts';

export const seeingHandlers: TabHandlers<'snapshot' | 'read' | 'screenshot' | 'wait'> = {
  async snapshot(context, { within, find, cursor, max_bytes: bytes = LIMITS.snapshotBytes }) {
    if (cursor) return replyWith(context, await observeMore(context, cursor, 'snapshot', bytes));
    const seen = await observe(context, find ? { kind: 'find', phrase: find } : { kind: 'snapshot' }, bytes, {
      within,
    });
    return replyWith(context, { ...seen, text: seen.text || (find ? '(no match)' : '(nothing to see)') });
  },
  async read(context, { within, cursor }) {
    const bytes = LIMITS.snapshotBytes;
    const seen = await (cursor
      ? observeMore(context, cursor, 'read', bytes)
      : observe(context, { kind: 'read' }, bytes, { within }));
    return replyWith(context, seen);
  },
  screenshot,
  wait,
};
