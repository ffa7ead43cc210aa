import { LIMITS } from '../actions/limits.ts';
import type { SharedPage } from '../actions/wire/sharing.ts';
import type { Database } from './database.ts';

export interface ShareRow extends Pick<SharedPage, 'kind' | 'url' | 'title'> {
  id: number;
  at: number;
  note: string | null;
  chars: number;
  unread: 0 | 1;
}

/** The pages that the owner sent, and which agent has read which. */
export class ShareStore {
  constructor(private readonly database: Database) {}

  add({ kind, url, title, note, text }: SharedPage, now: number): void {
    this.database.transaction(() => {
      this.database
        .prepare('INSERT INTO shares (at, kind, url, title, note, chars, text) VALUES (?, ?, ?, ?, ?, ?, ?)')
        .run(now, kind, url, title, note ?? null, text.length, text);
      this.prune(now);
    })();
  }

  /** Those that have not lapsed, newest first. */
  list(agent: string | undefined, now: number): ShareRow[] {
    return this.database
      .prepare<[string | null, number], ShareRow>(
        `SELECT id, at, kind, url, title, note, chars,
           NOT EXISTS (SELECT 1 FROM share_reads WHERE share = id AND agent = ?) AS unread
         FROM shares WHERE at > ? ORDER BY id DESC`,
      )
      .all(agent ?? null, now - LIMITS.shareMs);
  }

  text(id: number): string {
    return this.database.prepare<[number], string>('SELECT text FROM shares WHERE id = ?').pluck().get(id) ?? '';
  }

  markRead(id: number, agent: string): void {
    this.database.prepare('INSERT OR IGNORE INTO share_reads (share, agent) VALUES (?, ?)').run(id, agent);
  }

  /** Deletes what has lapsed or is over the count. True if anything went. */
  prune(now: number): boolean {
    const { changes } = this.database
      .prepare('DELETE FROM shares WHERE at <= ? OR id NOT IN (SELECT id FROM shares ORDER BY id DESC LIMIT ?)')
      .run(now - LIMITS.shareMs, LIMITS.shares);
    if (changes > 0) this.database.exec('DELETE FROM share_reads WHERE share NOT IN (SELECT id FROM shares)');
    return changes > 0;
  }
}
