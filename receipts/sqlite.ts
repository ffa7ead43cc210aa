// better-sqlite3 13 comes prebuilt for every Node from 22 on, and crashes Node 20. That gets 12, which is built for one Node.
import { createRequire } from 'node:module';
import type BetterSqlite from 'better-sqlite3';

export const SQLITE_PACKAGE =
  Number.parseInt(process.versions.node, 10) >= 22 ? 'better-sqlite3-napi' : 'better-sqlite3';

export const SQLITE_FIX =
  SQLITE_PACKAGE === 'better-sqlite3'
    ? 'Use Node 22 or later. On Node 20, run `npm install` and `npm rebuild better-sqlite3` where Postern is installed, with python3, make and a C++ compiler at hand.'
    : 'Install Postern again.';

/** Throws if the package is missing, as 12 is where it could not be compiled. */
export function sqlite(): typeof BetterSqlite {
  return createRequire(import.meta.url)(SQLITE_PACKAGE);
}
