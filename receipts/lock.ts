import { PosternError } from '../actions/errors.ts';
import { type Database, explainDatabaseError, loadSqlite } from './database.ts';
import { sqlite } from './sqlite.ts';

/** Long enough for a bridge whose port file was deleted to notice, and stop. */
const WAIT_MS = 3000;

/**
 * Locks the file until the returned function is called. Node has no file locks, so this borrows SQLite's. They are the
 * system's own, and end with the process however it ends.
 */
export function lockFile(path: string): () => void {
  loadSqlite();
  const Sqlite = sqlite();
  let holder: Database | undefined;
  try {
    holder = new Sqlite(path, { timeout: WAIT_MS });
    holder.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return () => void holder?.close();
  } catch (error) {
    holder?.close();
    if (!(error instanceof Sqlite.SqliteError) || error.code !== 'SQLITE_BUSY') throw explainDatabaseError(error, path);
    throw new PosternError('bridge_unavailable', `Another bridge holds ${path}, and cannot be reached from here.`, {
      next: 'If this is a sandbox or a container, run the command outside it, or use Postern through MCP. Otherwise call again.',
    });
  }
}
