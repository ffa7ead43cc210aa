import { PosternError } from '../../../actions/errors.ts';
import type { TabContext } from '../context.ts';
import type { Frame } from '../frames/frames.ts';
import { tabReleased } from '../tabs/held.ts';
import type { Traversal } from './traversal.ts';

/** Where a cut output goes on. */
export interface Cursor {
  traversal: Traversal;
  epoch: string;
  documentId: string;
  /** Set once it is in use. The answer is kept, so that asking again does not skip a part. */
  answer?: { text: string; cursor?: string } | 'lost';
}

const KEPT_PER_TAB = 8;
const cursors = new Map<string, Map<string, Cursor>>();

tabReleased.on(({ id }) => cursors.delete(id));

export function keepCursor({ tab, epoch }: TabContext, top: Frame, traversal: Traversal): string {
  const kept = cursors.get(tab.id) ?? new Map<string, Cursor>();
  cursors.set(tab.id, kept);
  // Random, so that one from before a restart of the worker is not taken for a new one.
  const id = `c${crypto.randomUUID().slice(0, 6)}`;
  kept.set(id, { traversal, epoch, documentId: top.documentId });
  if (kept.size > KEPT_PER_TAB) kept.delete(kept.keys().next().value ?? id);
  return id;
}

export function cursorAt({ tab, epoch }: TabContext, top: Frame, id: string): Cursor {
  const cursor = cursors.get(tab.id)?.get(id);
  const next = 'Call again without `cursor`.';
  if (!cursor)
    throw new PosternError('invalid_request', 'cursor: this tab has no such cursor, or it has lapsed.', { next });
  if (cursor.epoch === epoch && cursor.documentId === top.documentId && cursor.answer !== 'lost') return cursor;
  throw new PosternError('stale_ref', 'The page has moved on since that cursor was given.', { next });
}
