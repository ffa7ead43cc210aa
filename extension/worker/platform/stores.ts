// Where the worker keeps things. Nothing is in `chrome.storage.local`, which content scripts can write to.
import { type IDBPDatabase, openDB } from 'idb';
import type * as z from 'zod';

const FORMAT = 1;
const DATABASES = {
  'postern-settings': ['values'],
  'postern-sends': ['seals', 'sends', 'keys'],
  'postern-outbox': ['open', 'past', 'deeds'],
  link: ['link'],
};

export interface Stored<Value> {
  /** Throws on a value that this version cannot read, and leaves it as it is. */
  load(): Promise<Value | undefined>;
  save(value: Value): Promise<void>;
}

/** The first and the last key. */
export type KeyRange = [from: string, to: string];

/** A key that sorts by time. */
export function timeKey(at: number, id = ''): string {
  return `${new Date(at).toISOString()} ${id}`;
}

export interface Database {
  get(store: string, key: string): Promise<unknown>;
  /** In the order of their keys. */
  getAll(store: string, range?: KeyRange): Promise<unknown[]>;
  deleteAll(store: string, range: KeyRange): Promise<void>;
  /** Resolves once all of them are on disk, in one transaction. An entry with no value is deleted. */
  write(entries: { store: string; key: string; value?: unknown }[]): Promise<void>;
}

export class Stores {
  readonly #open = new Map<string, Promise<IDBPDatabase>>();

  /** In IndexedDB, which only the extension's own origin can reach. */
  database(name: keyof typeof DATABASES): Database {
    const upgrade = (created: IDBPDatabase): void => {
      for (const store of DATABASES[name]) created.createObjectStore(store);
    };
    const opened = this.#open.get(name) ?? openDB(name, FORMAT, { upgrade });
    this.#open.set(name, opened);
    return {
      get: async (store, key) => (await opened).get(store, key),
      getAll: async (store, range) => (await opened).getAll(store, range && IDBKeyRange.bound(...range)),
      deleteAll: async (store, range) => (await opened).delete(store, IDBKeyRange.bound(...range)),
      async write(entries) {
        const transaction = (await opened).transaction(DATABASES[name], 'readwrite', { durability: 'strict' });
        const writes = entries.map(({ store, key, value }) => {
          const table = transaction.objectStore(store);
          return value === undefined ? table.delete(key) : table.put(value, key);
        });
        await Promise.all([...writes, transaction.done]);
      },
    };
  }

  lasting<Value>(key: string, schema: z.ZodType<Value>): Stored<Value> {
    const database = this.database('postern-settings');
    return {
      load: async () => schema.optional().parse(await database.get('values', key)),
      save: (value) => database.write([{ store: 'values', key, value }]),
    };
  }

  /** A value that outlives the worker, but neither the browser nor an update of the extension. */
  session<Value>(key: string, schema: z.ZodType<Value>): Stored<Value> & { remove(): Promise<void> } {
    return {
      load: async () => schema.optional().parse((await chrome.storage.session.get(key))[key]),
      save: (value) => chrome.storage.session.set({ [key]: value }),
      remove: () => chrome.storage.session.remove(key),
    };
  }
}
