import type { JournalEntry, JournalQuery, JournalScope } from '../actions/journal.ts';
import { LIMITS } from '../actions/limits.ts';
import { type Database, unsynced } from './database.ts';

const COLUMNS = 'at, browser, agent, site, action, "grant", decision, outcome';

export interface Journal {
  /** Returns the entry's number. The oldest entry goes once there are too many. */
  add(entry: JournalEntry): number;
  /** Newest first. */
  latest(query: JournalQuery & { browser?: string }): JournalEntry[];
  scopeOf(browser: string): JournalScope;
}

function bounded(text: string | undefined): string | null {
  return text?.slice(0, 2 * LIMITS.nameChars) ?? null;
}

export function openJournal(database: Database): Journal {
  const insert = database.prepare(`INSERT INTO journal (${COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`);
  const prune = database.prepare('DELETE FROM journal WHERE id <= ?');
  const select = database.prepare<[object], Record<string, unknown>>(
    `SELECT ${COLUMNS} FROM journal WHERE (@agent IS NULL OR agent = @agent) AND (@browser IS NULL OR browser = @browser)
     AND (@site IS NULL OR site = @site) AND (@before IS NULL OR at < @before) ORDER BY id DESC LIMIT @limit`,
  );
  const scope = database.prepare(
    `SELECT json_group_array(DISTINCT agent) FILTER (WHERE agent IS NOT NULL) AS agents,
     json_group_array(DISTINCT site) FILTER (WHERE site IS NOT NULL) AS sites, min(at) AS since
     FROM journal WHERE browser = ?`,
  );
  return {
    add: unsynced(database, ({ at, browser, agent, site, action, grant, decision, outcome }: JournalEntry) => {
      const texts = [browser, agent, site, action, grant, decision, outcome].map(bounded);
      const id = Number(insert.run(Math.floor(at), ...texts).lastInsertRowid);
      prune.run(id - LIMITS.journalEntries);
      return id;
    }),
    latest: ({ limit, agent = null, browser = null, site = null, before = null }) =>
      select
        .all({ limit, agent, browser, site, before })
        .map((row) => Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null)) as JournalEntry),
    scopeOf(browser) {
      const { agents, sites, since } = scope.get(browser) as { agents: string; sites: string; since: number | null };
      return { agents: JSON.parse(agents), sites: JSON.parse(sites), since: since ?? undefined };
    },
  };
}
