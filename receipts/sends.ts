import type { Statement } from 'better-sqlite3';
import { LIMITS } from '../actions/limits.ts';
import type { SealFacts, Settlement } from '../actions/wire/sends.ts';
import type { Database } from './database.ts';

export interface StoredSeal extends SealFacts {
  browser: number;
}

export interface SendRequest extends StoredSeal {
  id: string;
  key: string;
  requestedAt: number;
}

export interface StoredSend extends SendRequest {
  state: 'pending' | 'dispatched' | Settlement['outcome'];
  reason: string | null;
  appeared: string | null;
  evidence: string | null;
  method: string | null;
  path: string | null;
  status: number | null;
  settledAt: number | null;
  note: string | null;
  /** The first send, where this is the owner's edit of it. */
  edits: string | null;
}

const SEAL = 'snapshot_id AS snapshotId, digest, intent, audience, browser, agent, tab, site, summary';
const SEND = `${SEAL}, id, idempotency_key AS key, requested_at AS requestedAt,
  state, reason, appeared, evidence, request_method AS method, request_path AS path, request_status AS status,
  settled_at AS settledAt, note, edits`;

/** Seals and sends. Each change is on disk when it returns. Every look-up uses an index. */
export class SendStore {
  readonly #statements = new Map<string, Statement>();

  constructor(private readonly database: Database) {}

  #prepared<Row>(sql: string): Statement<unknown[], Row> {
    const statement = this.#statements.get(sql) ?? this.database.prepare(sql);
    this.#statements.set(sql, statement);
    return statement as Statement<unknown[], Row>;
  }

  #select(clauses: string, ...values: unknown[]): StoredSend[] {
    return this.#prepared<StoredSend>(`SELECT ${SEND} FROM sends ${clauses}`).all(...values);
  }

  /** Also forgets the seals that are too old to send. */
  addSeal(seal: StoredSeal, now: number): void {
    this.database.transaction(() => {
      this.#prepared('DELETE FROM seals WHERE sealed_at <= ?').run(now - LIMITS.approvalMs);
      const values = ':snapshotId, :digest, :intent, :audience, :browser, :agent, :tab, :site, :summary, :now';
      this.#prepared(`INSERT INTO seals VALUES (${values})`).run({ ...seal, now });
    })();
  }

  seal(snapshotId: string): StoredSeal | undefined {
    return this.#prepared<StoredSeal>(`SELECT ${SEAL} FROM seals WHERE snapshot_id = ?`).get(snapshotId);
  }

  /** Throws if the key is taken or the intent is unsettled. */
  add(request: SendRequest, edits: string | null = null): void {
    this.#prepared(`INSERT INTO sends (id, idempotency_key, snapshot_id, digest, intent, audience, browser, agent, tab,
      site, summary, requested_at, state, edits) VALUES (:id, :key, :snapshotId, :digest, :intent, :audience, :browser,
      :agent, :tab, :site, :summary, :requestedAt, 'pending', :edits)`).run({ ...request, edits });
  }

  /** Puts the owner's edit in the place of a pending send, or throws and changes nothing. */
  replace(pending: StoredSend, edit: SendRequest): void {
    this.database.transaction(() => {
      this.settle(pending.id, { outcome: 'not_sent', reason: 'edited' }, edit.requestedAt);
      this.add(edit, pending.edits ?? pending.id);
    })();
  }

  /** Uses up the send's one grant. Says whether this call was the one that did. */
  dispatch(id: string, now: number): boolean {
    const sql = "UPDATE sends SET state = 'dispatched', dispatched_at = ? WHERE id = ? AND state = 'pending'";
    return this.#prepared(sql).run(now, id).changes === 1;
  }

  /** Throws if the schema forbids the transition. A settlement that names no request leaves the known one. */
  settle(id: string, { outcome, reason, evidence, request, note }: Settlement, now: number): void {
    this.#prepared(`UPDATE sends SET state = :outcome, reason = :reason, evidence = :evidence, appeared = NULL,
      note = :note,
      request_method = coalesce(:method, request_method), request_path = coalesce(:path, request_path),
      request_status = iif(:method IS NULL, request_status, :status), settled_at = :settledAt WHERE id = :id`).run({
      id,
      outcome,
      reason: outcome === 'sent' ? null : (reason ?? 'unexplained'),
      evidence: (outcome === 'sent' && evidence) || null,
      note: (outcome === 'not_sent' && note) || null,
      method: request?.method ?? null,
      path: request?.path ?? null,
      status: request?.status ?? null,
      settledAt: outcome === 'unknown' ? null : now,
    });
  }

  byId(id: string): StoredSend | undefined {
    return this.#select('WHERE id = ?', id)[0];
  }

  byKey(key: string): StoredSend | undefined {
    return this.#select('WHERE idempotency_key = ?', key)[0];
  }

  dispatchOf(snapshotId: string): StoredSend | undefined {
    return this.#select('WHERE snapshot_id = ? AND dispatched_at IS NOT NULL', snapshotId)[0];
  }

  /** The owner's last edit of a send, or the send itself. */
  lastOf(send: StoredSend): StoredSend {
    if (send.reason !== 'edited') return send;
    return this.#select('WHERE edits = ? ORDER BY serial DESC LIMIT 1', send.edits ?? send.id)[0] ?? send;
  }

  /** The send that an agent asked for, of which this may be an edit. */
  firstOf(send: StoredSend): StoredSend {
    return (send.edits !== null && this.byId(send.edits)) || send;
  }

  /** Those with this intent that gave way to an edit. */
  edited(intent: string): StoredSend[] {
    return this.#select("WHERE intent = ? AND reason = 'edited'", intent);
  }

  /** Those that are pending, dispatched or unknown. */
  unsettled(): StoredSend[] {
    return this.#select('INDEXED BY one_unsettled_per_intent WHERE settled_at IS NULL');
  }

  /** An edit of it that went counts too. */
  lastSentAt(intent: string): number | undefined {
    const sql = "SELECT max(settled_at) AS at FROM sends WHERE intent = ? AND state = 'sent'";
    const edits = this.edited(intent).map((send) => this.lastOf(send));
    const times = edits.map(({ state, settledAt }) => (state === 'sent' && settledAt) || 0);
    return Math.max(this.#prepared<{ at: number | null }>(sql).get(intent)?.at ?? 0, ...times) || undefined;
  }

  /** When the owner last pressed "It was not sent" for this intent, or since `rewordedSince` for any to its audience. */
  lastDoubtedAt({ intent, audience }: StoredSeal, rewordedSince: number): number | undefined {
    const sql = `SELECT max(settled_at) AS at FROM sends
      WHERE audience = ? AND reason = 'owner_checked' AND (intent = ? OR settled_at > ?)`;
    return this.#prepared<{ at: number | null }>(sql).get(audience, intent, rewordedSince)?.at ?? undefined;
  }

  /** What agents asked for, newest first. */
  list(limit: number, agent?: string): StoredSend[] {
    if (agent === undefined) return this.#select('WHERE edits IS NULL ORDER BY serial DESC LIMIT ?', limit);
    return this.#select('WHERE agent = ? AND edits IS NULL ORDER BY serial DESC LIMIT ?', agent, limit);
  }
}
