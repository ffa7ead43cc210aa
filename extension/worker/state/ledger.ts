// Keeps the ledger on disk. A change counts only once it is there.
import type { Ledger, ReadonlyLedger, Seal, Send } from '../../../actions/ledger.ts';
import { type Moment, recover, sweep } from '../../../authz/send.ts';
import { Emitter } from '../lib/emitter.ts';
import { Mutex } from '../lib/mutex.ts';
import type { Database } from '../platform/stores.ts';

const KEY_NAME = 'concealed';

export class LedgerStore {
  /** After every update, with whether it changed anything. */
  readonly updated = new Emitter<boolean>();
  readonly #updating = new Mutex();
  #stored: Ledger = { seals: new Map(), sends: new Map() };
  #key!: CryptoKey;

  constructor(
    private readonly database: Database,
    private readonly heldTabs: () => string[],
  ) {}

  /** Call once the held tabs have loaded. */
  async load(): Promise<void> {
    const database = this.database;
    const [seals, sends, kept] = await Promise.all([
      database.getAll('seals') as Promise<Seal[]>,
      database.getAll('sends') as Promise<Send[]>,
      database.get('keys', KEY_NAME) as Promise<CryptoKey | undefined>,
    ]);
    this.#key = kept ?? (await crypto.subtle.generateKey({ name: 'HMAC', hash: 'SHA-256' }, false, ['sign']));
    if (!kept) await database.write([{ store: 'keys', key: KEY_NAME, value: this.#key }]);
    this.#stored = {
      seals: new Map(seals.map((seal) => [seal.snapshotId, seal])),
      sends: new Map(sends.map((send) => [send.id, send])),
    };
    await this.#commit(recover);
  }

  /** What is on disk. */
  get current(): ReadonlyLedger {
    return this.#stored;
  }

  /** The key under which concealed values enter a digest. It cannot be exported. */
  get concealingKey(): CryptoKey {
    return this.#key;
  }

  /** Lets `edit` change a copy, and resolves once all of that is on disk, in one transaction. Edits run in order. */
  update<Result>(edit: (draft: Ledger, now: number) => Result): Promise<Result> {
    return this.#commit((draft, moment) => {
      sweep(draft, moment);
      return edit(draft, moment.now);
    });
  }

  #commit<Result>(edit: (draft: Ledger, moment: Moment) => Result): Promise<Result> {
    // As they are now, so that a tab's closing cannot overtake what was done in it before.
    const held = new Set(this.heldTabs());
    return this.#updating.run(async () => {
      const stored = this.#stored;
      const draft = { seals: new Map(stored.seals), sends: new Map(stored.sends) };
      const moment = { now: Date.now(), isHeld: (tab: string) => held.has(tab) };
      const result = edit(draft, moment);
      sweep(draft, moment);
      const entries = (['seals', 'sends'] as const).flatMap((store) =>
        [...new Set([...stored[store].keys(), ...draft[store].keys()])]
          .filter((key) => stored[store].get(key) !== draft[store].get(key))
          .map((key) => ({ store, key, value: draft[store].get(key) })),
      );
      if (entries.length > 0) await this.database.write(entries);
      this.#stored = draft;
      this.updated.emit(entries.length > 0);
      return result;
    });
  }
}
