// npm leaves a package's `gypfile: false` out of the lock file, and an install from that file then runs node-gyp on the
// prebuilt SQLite, which fails without Python and make (npm/cli#9837). It obeys the key if it is there.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

/** Puts the key back after npm has rewritten the file. */
export function keepSqlitePrebuilt(file) {
  if (!existsSync(file)) return;
  const lock = JSON.parse(readFileSync(file, 'utf8'));
  const sqlite = lock.packages['node_modules/better-sqlite3-napi'];
  if (sqlite.gypfile === false) return;
  sqlite.gypfile = false;
  writeFileSync(file, `${JSON.stringify(lock, null, 2)}\n`);
}
