import { type Failure, failureOf } from '../../actions/errors.ts';
import type { JournalEntry } from '../../actions/journal.ts';
import { openArtifactIndex } from '../../receipts/artifacts.ts';
import { type Database, explainDatabaseError } from '../../receipts/database.ts';
import { openDownloadIndex } from '../../receipts/downloads.ts';
import { type Grants, openGrants } from '../../receipts/grants.ts';
import { type Journal, openJournal } from '../../receipts/journal.ts';
import { openPairings, type Pairings } from '../../receipts/pairings.ts';
import { openTabOwners, type TabOwners } from '../../receipts/tab-owners.ts';
import { Artifacts } from '../artifacts.ts';
import { FileParser } from '../files/parser.ts';
import { Proofs } from '../pairing/proofs.ts';
import type { Agent } from '../services.ts';
import type { StatePaths } from '../state-folder.ts';
import { Browsers } from './browsers.ts';

const PRUNE_EVERY_MS = 10 * 60_000;

/** The daemon's stores and who is connected, which every part of it shares. */
export class Core {
  readonly journal: Journal;
  readonly grants: Grants;
  readonly pairings: Pairings;
  readonly tabOwners: TabOwners;
  readonly artifacts: Artifacts;
  readonly browsers: Browsers;
  readonly agents = new Set<Agent>();
  readonly fileParser = new FileParser();
  readonly proofs = new Proofs();
  stopping: Promise<void> | undefined;

  constructor(
    readonly database: Database,
    readonly paths: StatePaths,
  ) {
    this.journal = openJournal(database);
    this.grants = openGrants(database, this.journal);
    this.pairings = openPairings(database);
    this.tabOwners = openTabOwners(database);
    this.artifacts = new Artifacts(paths.artifacts, openArtifactIndex(database), openDownloadIndex(database));
    this.browsers = new Browsers(this.pairings);
    const prune = (): void => this.attempt(() => this.artifacts.prune());
    prune();
    setInterval(prune, PRUNE_EVERY_MS).unref();
  }

  readonly explain = (thrown: unknown): Failure =>
    failureOf(explainDatabaseError(thrown, this.database.name), 'outcome_unknown');

  /** For bookkeeping whose failure must not hide what has already happened. */
  attempt<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      if (this.database.open) console.error(`${new Date().toISOString()} ${this.explain(error).message}`);
      return undefined;
    }
  }

  readonly record = (entry: Omit<JournalEntry, 'at'>): void => {
    this.attempt(() => this.journal.add({ at: Date.now(), ...entry }));
  };

  /** A copilot is bound to its tab, so the owner is not offered it for others. */
  agentNames(): string[] {
    return [...new Set([...this.agents].flatMap(({ name, binding }) => (name && !binding ? name : [])))];
  }
}
