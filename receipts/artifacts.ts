import type { FileFacts } from '../actions/files.ts';
import type { Database } from './database.ts';

/** `agent` is the one that the owner gave it to. A file without one is common. */
export type StagedFile = FileFacts & { agent?: string };

/** The names of the staged files. Their bytes are in the state folder. */
export interface ArtifactIndex {
  /** Common files first. The same bytes can be there once as common, and once for each agent. */
  all(): StagedFile[];
  /** The same bytes again, for the same agent, take the new name. */
  add(file: StagedFile): void;
  /** From everyone. */
  remove(sha256: string): boolean;
}

export function openArtifactIndex(database: Database): ArtifactIndex {
  const common = database.prepare<[], StagedFile>('SELECT name, size, sha256 FROM artifacts ORDER BY rowid');
  const given = database.prepare<[], StagedFile>(
    'SELECT name, size, sha256, agent FROM given_artifacts ORDER BY rowid',
  );
  const add = database.prepare('INSERT OR REPLACE INTO artifacts (name, size, sha256) VALUES (@name, @size, @sha256)');
  const give = database.prepare(
    'INSERT OR REPLACE INTO given_artifacts (name, size, sha256, agent) VALUES (@name, @size, @sha256, @agent)',
  );
  const removals = ['artifacts', 'given_artifacts'].map((table) =>
    database.prepare(`DELETE FROM ${table} WHERE sha256 = ?`),
  );
  return {
    all: () => [...common.all(), ...given.all()],
    add: (file) => void (file.agent === undefined ? add : give).run(file),
    remove: database.transaction((sha256: string) => removals.map((each) => each.run(sha256).changes).some(Boolean)),
  };
}
