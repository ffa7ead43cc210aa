import type { JournalEntry } from '../../../actions/journal.ts';
import { currentConnection } from '../link/link.ts';

type Entry = Omit<JournalEntry, 'at' | 'browser'>;

const KEPT_WHILE_AWAY = 200;
const unsent: Entry[] = [];

/** Journals a decision made in the extension. While the bridge is away, the latest ones wait for it. */
export function record(entry: Entry): void {
  if (unsent.push(entry) > KEPT_WHILE_AWAY) unsent.shift();
  flushRecords();
}

export function flushRecords(): void {
  const connection = currentConnection();
  if (connection) for (const entry of unsent.splice(0)) connection.remote.notify('record', entry);
}
