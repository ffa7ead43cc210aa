// Cursors: where a cut output goes on.
import { PosternError } from '../../../../actions/errors.ts';
import type { TabContext } from '../../core/context.ts';
import type { Frame } from '../../core/frame.ts';
import type { Traversal } from './traversal.ts';

export interface Cursor {
  traversal: Traversal;
  epoch: string;
  documentId: string;
  /** Set once it is in use. The answer is kept, so that asking again does not skip a part. */
  answer?: { text: string; cursor?: string } | 'lost';
}

export function keepCursor({ tab, epoch }: TabContext, top: Frame, traversal: Traversal): string {
  // Random, so that one from before a restart of the worker is not taken for a new one.
  const id = `c${crypto.randomUUID().slice(0, 6)}`;
  tab.cursors.set(id, { traversal, epoch, documentId: top.documentId });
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
