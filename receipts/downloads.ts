import { LIMITS } from '../actions/limits.ts';
import type { Database } from './database.ts';

interface Download {
  sha256: string;
  agent: string;
  name: string;
  size: number;
  /** The origin that it came from. */
  site: string;
  charset: string | null;
  at: number;
}

/** The files that agents took with `download`. Their bytes are in the state folder, beside the staged ones. */
export interface DownloadIndex {
  /** Oldest first. */
  all(): Download[];
  add(file: Download): void;
  /** From everyone. */
  remove(sha256: string): boolean;
  /** Drops what has expired, and each agent's oldest past its caps. Returns their hashes. */
  prune(now: number): string[];
}

export function openDownloadIndex(database: Database): DownloadIndex {
  const all = database.prepare<[], Download>('SELECT * FROM downloads ORDER BY rowid');
  const add = database.prepare(
    'INSERT OR REPLACE INTO downloads VALUES (@sha256, @agent, @name, @size, @site, @charset, @at)',
  );
  const remove = database.prepare('DELETE FROM downloads WHERE sha256 = ?');
  const prune = database.prepare<[number, number, number], { sha256: string }>(`
    DELETE FROM downloads WHERE at <= ? OR rowid IN (
      SELECT id FROM (
        SELECT rowid AS id, count(*) OVER newer AS files, sum(size) OVER newer AS bytes FROM downloads
        WINDOW newer AS (PARTITION BY agent ORDER BY rowid DESC)
      ) WHERE files > ? OR bytes > ?
    ) RETURNING sha256`);
  return {
    all: () => all.all(),
    add: (file) => void add.run(file),
    remove: (sha256) => remove.run(sha256).changes > 0,
    prune: (now) =>
      prune.all(now - LIMITS.downloadLifeMs, LIMITS.downloads, LIMITS.downloadsBytes).map(({ sha256 }) => sha256),
  };
}
