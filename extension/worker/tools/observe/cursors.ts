// Cursors: where a cut output goes on.
import { PosternError } from '../../../../actions/errors.ts';
import type { ReplyTo } from '../../../../actions/reply.ts';
import type { TabContext } from '../../core/context.ts';
import type { Frame } from '../../core/frame.ts';
import type { FrameInfo } from '../../platform/chrome-tab.ts';
import type { Traversal } from './traversal.ts';

/** What is left of a field's text. It was taken whole, so later pages do not depend on what the field holds by then. */
export interface FieldRest {
  text: string;
  marks: Pick<ReplyTo<'read'>['head'], 'chars' | 'partial' | 'crlf' | 'escaped'>;
  frame: FrameInfo;
}

export interface Cursor {
  rest: Traversal | FieldRest;
  epoch: string;
  documentId: string;
  /** Set once it is in use. The answer is kept, so that asking again does not skip a part. */
  answer?: { text: string; cursor?: string } | 'lost';
}

export function keepCursor({ tab, epoch }: TabContext, top: Frame, rest: Cursor['rest']): string {
  // Random, so that one from before a restart of the worker is not taken for a new one.
  const id = `c${crypto.randomUUID().slice(0, 6)}`;
  tab.cursors.set(id, { rest, epoch, documentId: top.documentId });
  return id;
}

export function cursorAt({ tab, epoch }: TabContext, top: Frame, id: string): Cursor {
  const cursor = tab.cursors.get(id) as Cursor | undefined;
  const next = 'Call again without `cursor`.';
  if (!cursor)
    throw new PosternError('invalid_request', 'cursor: this tab has no such cursor, or it has lapsed.', { next });
  if (cursor.epoch === epoch && cursor.documentId === top.documentId && cursor.answer !== 'lost') return cursor;
  throw new PosternError('stale_ref', 'The page has moved on since that cursor was given.', { next });
}
