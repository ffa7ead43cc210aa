import { LIMITS } from '../actions/limits.ts';
import type { Database } from './database.ts';

export interface Pairing {
  id: number;
  name: string;
  /** `postern pause` ran, and the browser has not yet confirmed it. */
  paused: 0 | 1;
}

export interface Pairings {
  all(): Pairing[];
  byKey(key: Uint8Array): Pairing | undefined;
  /** A browser that pairs again keeps its number. */
  add(key: Uint8Array, now: number): Pairing;
  /** Returns the name, with the pairing's number added if another browser has it. Its journal entries follow. */
  rename(id: number, wanted: string): string;
  setPaused(id: number, paused: boolean): void;
  remove(id: number): void;
}

export function openPairings(database: Database): Pairings {
  const select = "SELECT id, coalesce(name, 'Browser ' || id) AS name, paused FROM pairings";
  const all = database.prepare<[], Pairing>(`${select} ORDER BY id`);
  const byKey = database.prepare<[Uint8Array], Pairing>(`${select} WHERE key = ?`);
  const insert = database.prepare('INSERT INTO pairings (key, paired_at) VALUES (?, ?)');
  const renameEntries = database.prepare(
    'UPDATE journal SET browser = @name WHERE browser = (SELECT name FROM pairings WHERE id = @id)',
  );
  const renamePairing = database.prepare('UPDATE pairings SET name = @name WHERE id = @id');
  const rename = database.transaction((pairing: Pick<Pairing, 'id' | 'name'>) => {
    renameEntries.run(pairing);
    renamePairing.run(pairing);
  });
  const setPaused = database.prepare('UPDATE pairings SET paused = ? WHERE id = ?');
  const remove = database.prepare('DELETE FROM pairings WHERE id = ?');
  return {
    all: () => all.all(),
    byKey: (key) => byKey.get(key),
    add(key, now) {
      if (!byKey.get(key)) insert.run(key, now);
      return byKey.get(key) as Pairing;
    },
    rename(id, wanted) {
      const pairings = all.all();
      const current = pairings.find((pairing) => pairing.id === id)?.name;
      let name = wanted;
      for (let serial = id; pairings.some((other) => other.id !== id && other.name === name); serial++) {
        name = `${wanted.slice(0, LIMITS.nameChars - 10)} ${serial}`;
      }
      if (name !== current) rename({ name, id });
      return name;
    },
    setPaused: (id, paused) => void setPaused.run(Number(paused), id),
    remove: (id) => void remove.run(id),
  };
}
