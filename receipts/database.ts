import { existsSync } from 'node:fs';
import type Sqlite from 'better-sqlite3';
import { messageOf, PosternError } from '../actions/errors.ts';
import { MIGRATIONS } from './migrations.ts';
import { SQLITE_FIX, sqlite } from './sqlite.ts';

export type Database = Sqlite.Database;

/** "PSTN", in the file's header. */
const APPLICATION_ID = 0x5053544e;
/** The wait blocks the whole bridge, and no part of Postern ever holds the lock against it. */
const LOCK_WAIT_MS = 1000;

const DAMAGED = ['is damaged', 'Run `postern stop`, then restore it from a backup or move it away.'] as const;
const LOCKED = ['is locked by another program', 'Close that program, then try again.'] as const;
const SQLITE_ERRORS: Record<string, readonly [what: string, next: string]> = {
  FULL: ['cannot grow, because the disk is full', 'Free some space, then try again.'],
  IOERR: ['cannot be read or written', 'Check that the disk works and has room, then try again.'],
  READONLY: ['is read-only', 'Make it and its folder writable, then run `postern stop`.'],
  CANTOPEN: ['cannot be opened', 'Check that it and its folder are yours, and that the disk has room.'],
  BUSY: LOCKED,
  LOCKED,
  CORRUPT: DAMAGED,
  NOTADB: DAMAGED,
};

function databaseError(path: string, what: string, next: string): PosternError {
  return new PosternError('bridge_unavailable', `The database ${path} ${what}. It was left as it was.`, { next });
}

/** An SQLite error in plain words. Anything else comes back as it is. */
export function explainDatabaseError(thrown: unknown, path: string): unknown {
  // By name, since the package may be what failed to load.
  if (!(thrown instanceof Error && thrown.name === 'SqliteError' && 'code' in thrown)) return thrown;
  const [what, next] = SQLITE_ERRORS[String(thrown.code).split('_')[1] ?? ''] ?? [
    `refused a change (${thrown.message})`,
    DAMAGED[1],
  ];
  return databaseError(path, what, next);
}

/** Throws if the native module is missing, or was built for another Node. Returns SQLite's version. */
export function loadSqlite(): string {
  try {
    const database = new (sqlite())(':memory:');
    const version = database.prepare<[], string>('SELECT sqlite_version()').pluck().get() as string;
    database.close();
    return version;
  } catch (error) {
    // Node gives the reason over several lines, and then may list each path that was tried.
    const [reason = ''] = messageOf(error).split(/\s*(?:Tried|Require stack):/);
    throw new PosternError('bridge_unavailable', `SQLite does not load: ${reason.replace(/\s+/g, ' ')}`, {
      next: SQLITE_FIX,
    });
  }
}

/** Returns the format version, or throws if the file must not be written to. It only reads. */
export function inspectDatabase(path: string, migrations: readonly string[] = MIGRATIONS): number {
  if (!existsSync(path)) return 0;
  let database: Database | undefined;
  try {
    database = new (sqlite())(path, { readonly: true, timeout: LOCK_WAIT_MS });
    const format = database.pragma('user_version', { simple: true }) as number;
    const empty = database.pragma('schema_version', { simple: true }) === 0;
    if (format > migrations.length) {
      throw databaseError(
        path,
        `has format ${format}, newer than this Postern's ${migrations.length}`,
        'Update Postern.',
      );
    }
    if (!empty && database.pragma('application_id', { simple: true }) !== APPLICATION_ID) {
      throw databaseError(path, "is not Postern's", 'Move it away, or set POSTERN_HOME to another folder.');
    }
    database.pragma('cache_size = -512');
    if (database.pragma('quick_check(1)', { simple: true }) !== 'ok') throw databaseError(path, ...DAMAGED);
    return format;
  } catch (error) {
    throw explainDatabaseError(error, path);
  } finally {
    database?.close();
  }
}

/** Opens the file and brings it to the latest format, wholly or not at all. Throws `bridge_unavailable`. */
export function openDatabase(path: string, migrations: readonly string[] = MIGRATIONS): Database {
  loadSqlite();
  const format = inspectDatabase(path, migrations);
  let database: Database | undefined;
  try {
    database = new (sqlite())(path, { timeout: LOCK_WAIT_MS });
    database.pragma('journal_mode = WAL');
    database.pragma('synchronous = FULL');
    // On macOS a plain fsync stops at the drive's cache.
    database.pragma('fullfsync = ON');
    database.pragma('cache_size = -2048');
    if (format < migrations.length) {
      database.exec(`BEGIN IMMEDIATE; ${migrations.slice(format).join(';')};
        PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${migrations.length}; COMMIT`);
    }
    return database;
  } catch (error) {
    database?.close();
    throw explainDatabaseError(error, path);
  }
}

/**
 * Wraps `work` in a transaction that does not wait for the disk. It survives the death of the process, but a power cut
 * can undo it, so it suits the record of a click and never a send.
 */
export function unsynced<Args extends unknown[], Result>(
  database: Database,
  work: (...args: Args) => Result,
): (...args: Args) => Result {
  const transaction = database.transaction(work);
  return (...args) => {
    if (database.inTransaction) return work(...args);
    database.exec('PRAGMA synchronous = NORMAL');
    try {
      return transaction.immediate(...args);
    } finally {
      database.exec('PRAGMA synchronous = FULL');
    }
  };
}
