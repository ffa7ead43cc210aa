import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import type { MarkupNotes, Payload } from '../../../actions/payload.ts';
import type { OpenSend, Settlement } from '../../../actions/wire/sends.ts';
import { viewChanged } from '../owner/changed.ts';
import type { SealTarget } from './sealer.ts';

const FORMAT = 1;
const KEY_NAME = 'concealed';

export interface Seal {
  snapshotId: string;
  digest: string;
  agent: string;
  tab: string;
  site: string;
  at: number;
  target: SealTarget;
  payload: Payload;
  notes?: MarkupNotes;
  /** The attempt marker. It is stored before the activation, and never cleared. */
  attempted?: true;
}

export type Stage =
  /** `problem` says why an earlier approval came to nothing. */
  | { name: 'waiting'; problem?: string }
  | { name: 'approved'; at: number }
  | { name: 'attempting' }
  | { name: 'settled'; at: number; settlement: Settlement; reported: boolean };

export interface Send extends OpenSend {
  stage: Stage;
}

/** The extension's own record of seals, approvals and attempts. Entries are replaced, never altered in place. */
export interface Ledger {
  seals: Map<string, Seal>;
  sends: Map<string, Send>;
}

interface Stores extends DBSchema {
  seals: { key: string; value: Seal };
  sends: { key: string; value: Send };
  keys: { key: string; value: CryptoKey };
}

let database: IDBPDatabase<Stores>;
let key: CryptoKey;
let stored: Ledger = { seals: new Map(), sends: new Map() };
let lastChange: Promise<unknown> = Promise.resolve();

export async function loadLedger(): Promise<void> {
  database = await openDB<Stores>('postern-sends', FORMAT, {
    upgrade(created) {
      for (const name of ['seals', 'sends', 'keys'] as const) created.createObjectStore(name);
    },
  });
  const [seals, sends, kept] = await Promise.all([
    database.getAll('seals'),
    database.getAll('sends'),
    database.get('keys', KEY_NAME),
  ]);
  key = kept ?? (await crypto.subtle.generateKey({ name: 'HMAC', hash: 'SHA-256' }, false, ['sign']));
  if (!kept) await database.put('keys', key, KEY_NAME);
  stored = {
    seals: new Map(seals.map((seal) => [seal.snapshotId, seal])),
    sends: new Map(sends.map((send) => [send.id, send])),
  };
}

/** The key under which concealed values enter a digest. It cannot be exported. */
export function concealingKey(): CryptoKey {
  return key;
}

/** What is on disk. */
export function ledger(): { seals: ReadonlyMap<string, Seal>; sends: ReadonlyMap<string, Send> } {
  return stored;
}

async function store(next: Ledger): Promise<void> {
  const changes = (['seals', 'sends'] as const).flatMap((name) =>
    [...new Set([...stored[name].keys(), ...next[name].keys()])]
      .filter((id) => stored[name].get(id) !== next[name].get(id))
      .map((id) => ({ name, id, value: next[name].get(id) })),
  );
  if (changes.length === 0) return;
  const transaction = database.transaction(['seals', 'sends'], 'readwrite', { durability: 'strict' });
  const writes = changes.map(({ name, id, value }) => {
    const entries = transaction.objectStore(name);
    return value ? entries.put(value, id) : entries.delete(id);
  });
  await Promise.all([...writes, transaction.done]);
  stored = next;
  viewChanged.emit();
}

/** Lets `edit` change a copy, and resolves once all of that is on disk, in one transaction. Edits run in order. */
export function changeLedger<Result>(edit: (draft: Ledger) => Result): Promise<Result> {
  const change = lastChange.then(async () => {
    const draft = { seals: new Map(stored.seals), sends: new Map(stored.sends) };
    const result = edit(draft);
    await store(draft);
    return result;
  });
  lastChange = change.catch(() => {});
  return change;
}
