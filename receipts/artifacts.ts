import type { FileFacts } from '../actions/files.ts';
import type { Database } from './database.ts';

/** The names of the staged files. Their bytes are in the state folder. */
export interface ArtifactIndex {
  all(): FileFacts[];
  find(sha256: string): FileFacts | undefined;
  /** The same bytes again take the new name. */
  add(facts: FileFacts): void;
  remove(sha256: string): boolean;
}

export function openArtifactIndex(database: Database): ArtifactIndex {
  const select = 'SELECT name, size, sha256 FROM artifacts';
  const all = database.prepare<[], FileFacts>(`${select} ORDER BY rowid`);
  const find = database.prepare<[string], FileFacts>(`${select} WHERE sha256 = ?`);
  const add = database.prepare('INSERT OR REPLACE INTO artifacts (name, size, sha256) VALUES (@name, @size, @sha256)');
  const remove = database.prepare('DELETE FROM artifacts WHERE sha256 = ?');
  return {
    all: () => all.all(),
    find: (sha256) => find.get(sha256),
    add: (facts) => void add.run(facts),
    remove: (sha256) => remove.run(sha256).changes > 0,
  };
}
