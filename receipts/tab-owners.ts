import { LIMITS } from '../actions/limits.ts';
import { type Database, unsynced } from './database.ts';

/** Which agent used which tab, and in what order. Who may use a tab is for the extension to say. */
export interface TabOwners {
  /** The agent's last tab, which may since have been closed or taken back. */
  last(agent: string): string | undefined;
  use(agent: string, tab: string): void;
  /** The agent let the tab go, so the one before becomes its last. */
  release(agent: string, tab: string): void;
}

export function openTabOwners(database: Database): TabOwners {
  const last = database
    .prepare<[string], string>('SELECT tab FROM tab_owners WHERE agent = ? ORDER BY used DESC LIMIT 1')
    .pluck();
  const use = database.prepare('INSERT OR REPLACE INTO tab_owners (agent, tab) VALUES (?, ?)');
  const prune = database.prepare('DELETE FROM tab_owners WHERE used <= ?');
  const release = database.prepare('DELETE FROM tab_owners WHERE agent = ? AND tab = ?');
  const record = unsynced(database, (agent: string, tab: string) => {
    prune.run(Number(use.run(agent, tab).lastInsertRowid) - LIMITS.journalEntries);
  });
  return {
    last: (agent) => last.get(agent),
    use(agent, tab) {
      if (last.get(agent) !== tab) record(agent, tab);
    },
    release: unsynced(database, (agent: string, tab: string) => void release.run(agent, tab)),
  };
}
