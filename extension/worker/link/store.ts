import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import { type KeyPair, keyPair } from '../../../bridge/channel/handshake.ts';

export interface Pairing {
  url: string;
  bridgeKey: Uint8Array;
}

export interface Stored {
  /** Kept from one pairing to the next, so that a bridge knows this browser again. */
  own: KeyPair;
  pairing?: Pairing;
}

interface Schema extends DBSchema {
  link: { key: 'link'; value: Stored };
}

const FORMAT_VERSION = 1;

// IndexedDB, because content scripts can read `chrome.storage` and cannot read this.
async function withDatabase<Value>(work: (database: IDBPDatabase<Schema>) => Promise<Value>): Promise<Value> {
  const database = await openDB<Schema>('link', FORMAT_VERSION, {
    upgrade: (fresh) => fresh.createObjectStore('link'),
  });
  try {
    return await work(database);
  } finally {
    database.close();
  }
}

export async function loadLink(): Promise<Stored> {
  return (await withDatabase((database) => database.get('link', 'link'))) ?? { own: keyPair() };
}

export function saveLink(stored: Stored): Promise<void> {
  return withDatabase(async (database) => {
    const transaction = database.transaction('link', 'readwrite', { durability: 'strict' });
    await Promise.all([transaction.store.put(stored, 'link'), transaction.done]);
  });
}
