// What became of each send, for the owner. It follows the ledger, and nothing is decided from it.
import type { ReadonlyLedger, Seal, Send } from '../../../actions/ledger.ts';
import { LIMITS } from '../../../actions/limits.ts';
import type { OutboxEntry } from '../../../actions/outbox.ts';
import { firstOf, isUnsettled } from '../../../authz/send.ts';
import { Emitter } from '../lib/emitter.ts';
import { type Database, type KeyRange, timeKey } from '../platform/stores.ts';

function keyOf({ requestedAt, id }: Pick<OutboxEntry, 'id' | 'requestedAt'>): string {
  return timeKey(requestedAt, id);
}

/** Returns `known` itself if nothing has changed. */
function followed(known: OutboxEntry, { stage }: Send): OutboxEntry {
  if (stage.name !== 'settled') {
    const wasApproved = stage.name !== 'waiting';
    return wasApproved === Boolean(known.wasApproved) ? known : { ...known, wasApproved };
  }
  const result = stage.settlement;
  if (known.result && JSON.stringify(known.result) === JSON.stringify(result)) return known;
  const isLost = result.outcome === 'not_sent' && !result.byOwner;
  // A browser that quits may close its tabs first, so each send that loses its tab is news.
  const isUnseen = isLost && (result.reason === 'tab_closed' || known.wasApproved);
  return { ...known, result, endedAt: stage.at, isUnseen };
}

function entryOf(send: Send, { payload, notes }: Seal, known?: OutboxEntry): OutboxEntry {
  const { snapshotId, agent, tab, edits } = send;
  const { requestedAt } = known ?? send;
  const isEdited = edits !== undefined;
  return { id: firstOf(send), requestedAt, snapshotId, agent, tab, payload, notes, isEdited };
}

export class Outbox {
  readonly changed = new Emitter();
  /** A request has come, or the owner has edited it. */
  readonly added = new Emitter<OutboxEntry>();
  readonly ended = new Emitter<OutboxEntry>();
  /** Those that the ledger still has, and those that are unseen. The rest are only on disk. */
  readonly #open = new Map<string, OutboxEntry>();

  constructor(private readonly database: Database) {}

  /** Call before the ledger loads. */
  async load(): Promise<void> {
    for (const entry of (await this.database.getAll('open')) as OutboxEntry[]) this.#open.set(entry.id, entry);
  }

  get open(): OutboxEntry[] {
    return [...this.#open.values()].sort((one, other) => one.requestedAt - other.requestedAt);
  }

  follow({ sends, seals }: ReadonlyLedger): void {
    const live = new Map([...sends.values()].map((send) => [firstOf(send), send]));
    for (const [id, send] of live) {
      const known = this.#open.get(id);
      const seal = isUnsettled(send) && known?.snapshotId !== send.snapshotId && seals.get(send.snapshotId);
      const fresh = seal && entryOf(send, seal, known);
      const before = fresh || known;
      const entry = before && followed(before, send);
      if (!entry || entry === known) continue;
      this.#keep(entry);
      if (fresh) this.added.emit(entry);
      if (entry.result) this.ended.emit(entry);
    }
    for (const { id, isUnseen } of this.#open.values()) if (!live.has(id) && !isUnseen) this.#close(id);
  }

  markSeen(id: string): void {
    const entry = this.#open.get(id);
    if (entry?.isUnseen) this.#keep({ ...entry, isUnseen: false });
  }

  async find(request: Pick<OutboxEntry, 'id' | 'requestedAt'>): Promise<OutboxEntry | undefined> {
    return this.#open.get(request.id) ?? (this.database.get('past', keyOf(request)) as Promise<OutboxEntry>);
  }

  /** Those that have ended, oldest first. */
  async past(): Promise<OutboxEntry[]> {
    await this.prune();
    return (await this.database.getAll('past')) as OutboxEntry[];
  }

  prune(): Promise<void> {
    return this.#forget(Date.now() - LIMITS.outboxMs);
  }

  /** A send that is in doubt keeps its card, which the ledger holds. */
  clear(): Promise<void> {
    return this.#forget(Date.now() + LIMITS.outboxMs);
  }

  async #forget(before: number): Promise<void> {
    for (const { id, requestedAt, result } of this.#open.values())
      if (requestedAt < before && result && result.outcome !== 'unknown') this.#close(id);
    const range: KeyRange = ['', timeKey(before)];
    await Promise.all(['past', 'deeds'].map((store) => this.database.deleteAll(store, range)));
  }

  #keep(entry: OutboxEntry): void {
    this.#open.set(entry.id, entry);
    const past = entry.result ? [{ store: 'past', key: keyOf(entry), value: entry }] : [];
    void this.database.write([{ store: 'open', key: entry.id, value: entry }, ...past]);
    this.changed.emit();
  }

  #close(id: string): void {
    this.#open.delete(id);
    void this.database.write([{ store: 'open', key: id }]);
    this.changed.emit();
  }
}
