import type { JournalEntry } from '../actions/journal.ts';
import { LIMITS } from '../actions/limits.ts';
import { type Database, unsynced } from './database.ts';

const COLUMNS = 'at, browser, agent, site, action, "grant", decision, outcome';

interface JournalQuery {
  limit: number;
  agent?: string;
  browser?: string;
}

export interface Journal {
  /** Returns the entry's number. The oldest entry goes once there are too many. */
  add(entry: JournalEntry): number;
  /** Newest first. */
  latest(query: JournalQuery): JournalEntry[];
}

function bounded(text: string | undefined): string | null {
  return text?.slice(0, 2 * LIMITS.nameChars) ?? null;
}

export function openJournal(database: Database): Journal {
  const insert = database.prepare(`INSERT INTO journal (${COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`);
  const prune = database.prepare('DELETE FROM journal WHERE id <= ?');
  const select = database.prepare<[object], Record<string, unknown>>(
    `SELECT ${COLUMNS} FROM journal WHERE (@agent IS NULL OR agent = @agent) AND (@browser IS NULL OR browser = @browser)
     ORDER BY id DESC LIMIT @limit`,
  );
  return {
    add: unsynced(database, ({ at, browser, agent, site, action, grant, decision, outcome }: JournalEntry) => {
      const texts = [browser, agent, site, action, grant, decision, outcome].map(bounded);
      const id = Number(insert.run(Math.floor(at), ...texts).lastInsertRowid);
      prune.run(id - LIMITS.journalEntries);
      return id;
    }),
    latest: ({ limit, agent = null, browser = null }) =>
      select
        .all({ limit, agent, browser })
        .map((row) => Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null)) as JournalEntry),
  };
}
