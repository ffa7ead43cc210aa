import { type IDBPDatabase, openDB } from 'idb';
import * as z from 'zod';

const FORMAT = 1;
const STORE = 'values';

export interface Stored<Value> {
  /** Throws on a value that this version cannot read, and leaves it as it is. */
  load(): Promise<Value | undefined>;
  save(value: Value): Promise<void>;
}

let database: Promise<IDBPDatabase> | undefined;

function open(): Promise<IDBPDatabase> {
  database ??= openDB('postern-settings', FORMAT, { upgrade: (created) => created.createObjectStore(STORE) });
  return database;
}

/** A value that lasts. It is in IndexedDB because content scripts can write to `chrome.storage.local`. */
export function lasting<Value>(key: string, schema: z.ZodType<Value>): Stored<Value> {
  return {
    load: async () => schema.optional().parse(await (await open()).get(STORE, key)),
    async save(value) {
      const transaction = (await open()).transaction(STORE, 'readwrite', { durability: 'strict' });
      await Promise.all([transaction.store.put(value, key), transaction.done]);
    },
  };
}

/** A value that outlives the worker, but neither the browser nor an update of the extension. */
export function untilBrowserCloses<Value>(key: string, schema: z.ZodType<Value>): Stored<Value> {
  return {
    load: async () => z.optional(schema).parse((await chrome.storage.session.get(key))[key]),
    save: (value) => chrome.storage.session.set({ [key]: value }),
  };
}
