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
}

const SEAL = 'snapshot_id AS snapshotId, digest, intent, audience, browser, agent, tab, site, summary';
const SEND = `${SEAL}, id, idempotency_key AS key, requested_at AS requestedAt,
  state, reason, appeared, evidence, request_method AS method, request_path AS path, request_status AS status,
  settled_at AS settledAt`;

/** Seals and sends. Each change is one statement, on disk when it returns. Every look-up uses an index. */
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
  add(request: SendRequest): void {
    this.#prepared(`INSERT INTO sends
      (id, idempotency_key, snapshot_id, digest, intent, audience, browser, agent, tab, site, summary, requested_at, state)
      VALUES (:id, :key, :snapshotId, :digest, :intent, :audience, :browser, :agent, :tab, :site, :summary, :requestedAt,
        'pending')`).run(request);
  }

  /** Uses up the send's one grant. Says whether this call was the one that did. */
  dispatch(id: string, now: number): boolean {
    const sql = "UPDATE sends SET state = 'dispatched', dispatched_at = ? WHERE id = ? AND state = 'pending'";
    return this.#prepared(sql).run(now, id).changes === 1;
  }

  /** Throws if the schema forbids the transition. A settlement that names no request leaves the known one. */
  settle(id: string, { outcome, reason, evidence, request }: Settlement, now: number): void {
    this.#prepared(`UPDATE sends SET state = :outcome, reason = :reason, evidence = :evidence, appeared = NULL,
      request_method = coalesce(:method, request_method), request_path = coalesce(:path, request_path),
      request_status = iif(:method IS NULL, request_status, :status), settled_at = :settledAt WHERE id = :id`).run({
      id,
      outcome,
      reason: outcome === 'sent' ? null : (reason ?? 'unexplained'),
      evidence: (outcome === 'sent' && evidence) || null,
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

  /** Those that are pending, dispatched or unknown. */
  unsettled(): StoredSend[] {
    return this.#select('INDEXED BY one_unsettled_per_intent WHERE settled_at IS NULL');
  }

  lastSentAt(intent: string): number | undefined {
    const sql = "SELECT max(settled_at) AS at FROM sends WHERE intent = ? AND state = 'sent'";
    return this.#prepared<{ at: number | null }>(sql).get(intent)?.at ?? undefined;
  }

  /** When the owner last pressed "It was not sent" for this intent, or since `rewordedSince` for any to its audience. */
  lastDoubtedAt({ intent, audience }: StoredSeal, rewordedSince: number): number | undefined {
    const sql = `SELECT max(settled_at) AS at FROM sends
      WHERE audience = ? AND reason = 'owner_checked' AND (intent = ? OR settled_at > ?)`;
    return this.#prepared<{ at: number | null }>(sql).get(audience, intent, rewordedSince)?.at ?? undefined;
  }

  /** Newest first. */
  list(limit: number, agent?: string): StoredSend[] {
    if (agent === undefined) return this.#select('ORDER BY serial DESC LIMIT ?', limit);
    return this.#select('WHERE agent = ? ORDER BY serial DESC LIMIT ?', agent, limit);
  }
}
