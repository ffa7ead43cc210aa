// What the worker knows of the bridge. `link/` keeps it up to date.
import type { JournalEntry } from '../../../actions/journal.ts';
import type { Remote } from '../../../actions/wire/method.ts';
import type { Orphan } from '../../../actions/wire/sends.ts';
import type { FromBrowser } from '../../../actions/wire/tables.ts';
import type { LinkStatus } from '../../shared/view.ts';
import { Emitter } from '../lib/emitter.ts';

export interface Connection {
  remote: Remote<FromBrowser>;
  /** Differs for each connection, across worker restarts too. */
  epoch: string;
  /** The number that the bridge gave this pairing. */
  browser: number;
  /** Where this browser reaches the bridge, which behind SSH can be another port than the bridge's own. */
  bridgeOrigin: string;
  /** `postern pause` ran while this browser was away. */
  pause: boolean;
  closed: AbortSignal;
}

type Entry = Omit<JournalEntry, 'at' | 'browser'>;

const KEPT_WHILE_AWAY = 200;

export class Bridge {
  /** A new connection, once stored state has loaded and the bridge has been told of it. */
  readonly connected = new Emitter<Connection>();
  status: LinkStatus = { state: 'connecting' };
  /** The agents that are connected now. */
  agents: string[] = [];
  /** Other browsers' sends that wait to be settled, as this connection last listed them. */
  orphans: Orphan[] = [];
  #connection: Connection | undefined;
  readonly #unsent: Entry[] = [];

  constructor() {
    this.connected.on(() => this.#flush());
  }

  get connection(): Connection | undefined {
    return this.#connection?.closed.aborted ? undefined : this.#connection;
  }

  set connection(opened: Connection) {
    this.#connection = opened;
    this.orphans = [];
  }

  /** Where this browser would find the bridge's own page. */
  get origins(): string[] {
    return this.status.url ? [this.status.url] : [];
  }

  /** Journals a decision made in the extension. While the bridge is away, the latest ones wait for it. */
  record(entry: Entry): void {
    if (this.#unsent.push(entry) > KEPT_WHILE_AWAY) this.#unsent.shift();
    this.#flush();
  }

  #flush(): void {
    const { connection } = this;
    if (connection) for (const entry of this.#unsent.splice(0)) connection.remote.notify('record', entry);
  }
}
