import { LIMITS } from '../actions/limits.ts';
import { type ConversationSummary, entrySchema, type Placed } from '../actions/wire/copilot.ts';
import type { Database } from './database.ts';

export interface ConversationRow {
  browser: number;
  archived_at: number | null;
  /** Still 1 after a bridge died in the middle of a run. */
  running: 0 | 1;
  /** The agent's own ID for the conversation, with which it may take it up again. */
  session: string | null;
}

/** Tab copilot conversations and their transcripts. */
export class ConversationStore {
  constructor(private readonly database: Database) {}

  find(id: string): ConversationRow | undefined {
    return this.database
      .prepare<[string], ConversationRow>(
        'SELECT browser, archived_at, running, session FROM conversations WHERE id = ?',
      )
      .get(id);
  }

  begin(id: string, browser: number, now: number): void {
    this.database.prepare('INSERT INTO conversations (id, browser, started_at) VALUES (?, ?, ?)').run(id, browser, now);
  }

  save(id: string, changed: Placed[], { running, session }: { running: boolean; session?: string }): void {
    const put = this.database.prepare('INSERT OR REPLACE INTO conversation_entries VALUES (?, ?, ?)');
    const newest = Math.max(0, ...changed.map(({ position }) => position));
    this.database.transaction(() => {
      for (const { position, entry } of changed) put.run(id, position, JSON.stringify(entry));
      this.database
        .prepare('DELETE FROM conversation_entries WHERE conversation = ? AND position <= ?')
        .run(id, newest - LIMITS.copilotEntries);
      this.database
        .prepare('UPDATE conversations SET running = ?, session = ? WHERE id = ?')
        .run(Number(running), session ?? null, id);
    })();
  }

  entries(id: string): Placed[] {
    return this.database
      .prepare<[string], { position: number; entry: string }>(
        'SELECT position, entry FROM conversation_entries WHERE conversation = ? ORDER BY position',
      )
      .all(id)
      .map(({ position, entry }) => ({ position, entry: entrySchema.parse(JSON.parse(entry)) }));
  }

  openIn(browser: number): string[] {
    return this.database
      .prepare<[number], string>('SELECT id FROM conversations WHERE browser = ? AND archived_at IS NULL')
      .pluck()
      .all(browser);
  }

  archive(id: string, now: number): void {
    this.database.prepare('UPDATE conversations SET archived_at = ? WHERE id = ? AND archived_at IS NULL').run(now, id);
  }

  /** Newest first. */
  summaries(): ConversationSummary[] {
    return this.database
      .prepare<[], { id: string; started_at: number; archived_at: number | null; first: string | null }>(
        `SELECT id, started_at, archived_at,
           (SELECT entry ->> 'text' FROM conversation_entries
            WHERE conversation = id AND entry ->> 'kind' = 'owner' ORDER BY position LIMIT 1) AS first
         FROM conversations ORDER BY started_at DESC`,
      )
      .all()
      .map(({ id, started_at, archived_at, first }) => ({
        id,
        started_at: new Date(started_at).toISOString(),
        archived: archived_at !== null,
        first_message: (first ?? '').slice(0, LIMITS.nameChars),
      }));
  }

  prune(now: number): void {
    const lapsed = 'SELECT id FROM conversations WHERE archived_at <= ?';
    const before = now - LIMITS.copilotArchiveMs;
    this.database.transaction(() => {
      this.database.prepare(`DELETE FROM conversation_entries WHERE conversation IN (${lapsed})`).run(before);
      this.database.prepare(`DELETE FROM conversations WHERE id IN (${lapsed})`).run(before);
    })();
  }
}
