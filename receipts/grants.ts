import type { JournalEntry } from '../actions/journal.ts';
import { LIMITS } from '../actions/limits.ts';
import type { LateResult } from '../actions/wire/agent.ts';
import { type Database, unsynced } from './database.ts';
import type { Journal } from './journal.ts';

/** The one-use grants of operations in flight, and the outcomes that no caller stayed to hear. */
export interface Grants {
  /** Journals the decision. Returns the number to settle it by. */
  mint(entry: JournalEntry & { agent: string; grant: string }, tab: string | undefined): number;
  /** Journals the outcome. A `late` one is kept for the agent's next call. */
  settle(entry: number, outcome: string, late: boolean): void;
  /** Returns each late result once, oldest first. */
  takeLate(agent: string): LateResult[];
}

type LateRow = { entry: number; action: string; tab: string | null; outcome: string };

/** Whatever was in flight when the last bridge died becomes `outcome_unknown`. */
export function openGrants(database: Database, journal: Journal): Grants {
  const insert = database.prepare('INSERT INTO grants (entry, agent, action, tab) VALUES (?, ?, ?, ?)');
  const remove = database.prepare('DELETE FROM grants WHERE entry = ?');
  const keepLate = database.prepare('UPDATE grants SET late_outcome = ? WHERE entry = ?');
  const setOutcome = database.prepare('UPDATE journal SET outcome = ? WHERE id = ?');
  const selectLate = database.prepare<[string], LateRow>(
    `SELECT entry, action, tab, late_outcome AS outcome FROM grants
     WHERE agent = ? AND late_outcome IS NOT NULL ORDER BY entry LIMIT ${LIMITS.lateResults}`,
  );

  const settle = unsynced(database, (entry: number, outcome: string, late: boolean) => {
    setOutcome.run(outcome, entry);
    if (late) keepLate.run(outcome, entry);
    else remove.run(entry);
  });
  const removeAll = unsynced(database, (rows: LateRow[]) => {
    for (const { entry } of rows) remove.run(entry);
  });

  database.exec('DELETE FROM grants WHERE entry < (SELECT min(id) FROM journal)');
  const orphans = database.prepare<[], number>('SELECT entry FROM grants WHERE late_outcome IS NULL').pluck().all();
  for (const entry of orphans) settle(entry, 'outcome_unknown', true);

  return {
    mint: unsynced(database, (entry: Parameters<Grants['mint']>[0], tab: string | undefined) => {
      const id = journal.add(entry);
      insert.run(id, entry.agent, entry.action, tab ?? null);
      return id;
    }),
    settle,
    takeLate(agent) {
      const rows = selectLate.all(agent);
      if (rows.length > 0) removeAll(rows);
      return rows.map(({ action, tab, outcome }) => ({ action, ...(tab && { tab }), outcome }));
    },
  };
}
