import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '../actions/limits.ts';
import { temporaryFolder } from '../specs/support/index.ts';
import { explainDatabaseError, openDatabase } from './database.ts';
import { openJournal } from './journal.ts';
import { MIGRATIONS } from './migrations.ts';
import { sqlite } from './sqlite.ts';

const ENTRY = { at: 1, action: 'open' };

function usedDatabase(): string {
  const path = join(temporaryFolder('database'), 'postern.db');
  const database = openDatabase(path);
  openJournal(database).add(ENTRY);
  database.close();
  return path;
}

function thrownBy(work: () => unknown): unknown {
  try {
    return work();
  } catch (error) {
    return error;
  }
}

const withSql = (sql: string) => (path: string) => new (sqlite())(path).exec(sql).close();

test.each<[string, (path: string) => unknown, string]>([
  ['newer', withSql('PRAGMA user_version = 99'), 'format 99, newer'],
  ["another program's", withSql('PRAGMA application_id = 7'), "not Postern's"],
  ['not SQLite', (path) => writeFileSync(path, 'notes '.repeat(1000)), 'damaged'],
  ['overwritten in the middle', (path) => writeFileSync(path, readFileSync(path).fill(0xff, 8192, 20_000)), 'damaged'],
  ['cut short', (path) => writeFileSync(path, readFileSync(path).subarray(0, 10_000)), 'damaged'],
])('a database that is %s is refused in plain words, and left as it was', (_name, spoil, words) => {
  const path = usedDatabase();
  spoil(path);
  const before = readFileSync(path);
  expect(thrownBy(() => openDatabase(path))).toMatchObject({
    code: 'bridge_unavailable',
    message: expect.stringContaining(words),
  });
  expect(readFileSync(path).equals(before)).toBe(true);
});

test('a migration keeps the data, and one that fails changes nothing', () => {
  const path = usedDatabase();
  const before = readFileSync(path);
  expect(() => openDatabase(path, [...MIGRATIONS, 'DROP TABLE journal', 'no such statement'])).toThrow(
    'left as it was',
  );
  expect(readFileSync(path).equals(before)).toBe(true);

  const database = openDatabase(path, [...MIGRATIONS, 'CREATE TABLE later (id)']);
  expect(database.pragma('user_version', { simple: true })).toBe(MIGRATIONS.length + 1);
  expect(openJournal(database).latest({ limit: 5 })).toEqual([ENTRY]);
  database.close();
});

test('a full database says so, and commits still wait for the disk afterwards', () => {
  const path = usedDatabase();
  const database = openDatabase(path);
  const journal = openJournal(database);
  database.pragma('max_page_count = 1');
  const thrown = thrownBy(() => Array.from({ length: 1000 }, () => journal.add({ ...ENTRY, site: 'x'.repeat(300) })));
  expect(explainDatabaseError(thrown, path)).toMatchObject({ message: expect.stringContaining('the disk is full') });
  expect(database.pragma('synchronous', { simple: true })).toBe(2);
  database.close();
});

test('the journal keeps only its newest entries', () => {
  const database = openDatabase(usedDatabase());
  const journal = openJournal(database);
  database.transaction(() => {
    for (let at = 2; at <= LIMITS.journalEntries + 10; at++) journal.add({ ...ENTRY, at });
  })();
  const kept = journal.latest({ limit: 2 * LIMITS.journalEntries });
  expect([kept.length, kept[0]?.at, kept.at(-1)?.at]).toEqual([LIMITS.journalEntries, LIMITS.journalEntries + 10, 11]);
  database.close();
});
