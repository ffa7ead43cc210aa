// What each journal entry did, in words. They quote pages, so they stay here and the bridge's journal has none.
import { type Database, timeKey } from '../platform/stores.ts';

/** A run of calls is written together, and never in a call's own time. */
const WRITE_AFTER_MS = 1000;
/** Behind SSH the journal's clock is another machine's. */
const SKEW_MS = 3_600_000;

type Deed = [grant: string, words: string];

export class Deeds {
  readonly #unwritten = new Map<string, string>();

  /** The Outbox prunes and clears this store along with its own. */
  constructor(private readonly database: Database) {}

  /** `words` are such as `click the button "Pay"`. Later ones replace them. */
  note(grant: string, words: string): void {
    if (this.#unwritten.size === 0) setTimeout(() => void this.write(), WRITE_AFTER_MS);
    this.#unwritten.set(grant, words);
  }

  async between(from: number, to: number): Promise<Map<string, string>> {
    await this.write();
    const batches = await this.database.getAll('deeds', [timeKey(from - SKEW_MS), timeKey(to + SKEW_MS)]);
    return new Map((batches as Deed[][]).flat());
  }

  async write(): Promise<void> {
    const value: Deed[] = [...this.#unwritten];
    this.#unwritten.clear();
    if (value[0]) await this.database.write([{ store: 'deeds', key: timeKey(Date.now(), value[0][0]), value }]);
  }
}
