import type { JournalEntry } from '../actions/journal.ts';
import type { BrowserState } from '../actions/wire/browser.ts';
import type { Remote } from '../actions/wire/method.ts';
import type { ToAgent, ToBrowser } from '../actions/wire/tables.ts';
import type { Database } from '../receipts/database.ts';

/** One connection from a paired browser. A reconnect makes a new one with the same `id`. */
export interface Browser {
  /** The pairing's number, as in its tab IDs. Never reused. */
  readonly id: number;
  /** Unique among the paired browsers. */
  readonly name: string;
  /** The latest that the extension sent. */
  readonly state: BrowserState;
  /** A request that has no reply after 32 seconds closes the connection, and rejects with `outcome_unknown`. */
  readonly remote: Remote<ToBrowser>;
  readonly closed: AbortSignal;
}

/** One connection from `postern mcp` or another command. Several can share a name. */
export interface Agent {
  /** Absent for a command that calls no tool. */
  readonly name?: string;
  readonly binding?: string;
  readonly remote: Remote<ToAgent>;
  readonly closed: AbortSignal;
}

/** What the daemon lends to its plug-ins. */
export interface Services {
  /** Every commit is `synchronous=FULL`. An SQLite error thrown to an agent is put into plain words for you. */
  readonly database: Database;
  /** Never throws. */
  journal(entry: Omit<JournalEntry, 'at'>): void;
  /** Those connected now. */
  browsers(): Browser[];
  /** Waits briefly if the bridge has just started or the link has just dropped; throws `browser_disconnected`. */
  awaitBrowser(id: number): Promise<Browser>;
  /** The browser with this name, or the only one. Waits like `awaitBrowser`; with several, the error lists them. */
  chooseBrowser(name?: string): Promise<Browser>;
  /** Those connected now. */
  agents(): Agent[];
}
