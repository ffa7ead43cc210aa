/**
 * A send only moves forward, and the schema is what says so:
 *
 *   pending ─▶ dispatched ─▶ unknown
 *      │           ├──▶ sent ◀──┤
 *      └───────────┴▶ not_sent ◀┘
 */
export const SENDS_SCHEMA = `
CREATE TABLE seals (
  snapshot_id TEXT PRIMARY KEY,
  digest TEXT NOT NULL,
  intent TEXT NOT NULL,
  audience TEXT NOT NULL,
  browser INTEGER NOT NULL,
  agent TEXT NOT NULL,
  tab TEXT NOT NULL,
  site TEXT NOT NULL,
  summary TEXT NOT NULL,
  sealed_at INTEGER NOT NULL
) STRICT;
CREATE INDEX seals_by_age ON seals (sealed_at);

CREATE TABLE sends (
  serial INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  idempotency_key TEXT NOT NULL UNIQUE,
  snapshot_id TEXT NOT NULL,
  digest TEXT NOT NULL,
  intent TEXT NOT NULL,
  audience TEXT NOT NULL,
  browser INTEGER NOT NULL,
  agent TEXT NOT NULL,
  tab TEXT NOT NULL,
  site TEXT NOT NULL,
  summary TEXT NOT NULL,
  requested_at INTEGER NOT NULL,
  state TEXT NOT NULL CHECK (state IN ('pending', 'dispatched', 'unknown', 'sent', 'not_sent')),
  reason TEXT,
  appeared TEXT,
  dispatched_at INTEGER,
  settled_at INTEGER,
  CHECK (state = 'not_sent' OR (state = 'pending') = (dispatched_at IS NULL)),
  CHECK ((state IN ('unknown', 'not_sent')) = (reason IS NOT NULL)),
  CHECK ((state IN ('sent', 'not_sent')) = (settled_at IS NOT NULL))
) STRICT;
CREATE UNIQUE INDEX one_dispatch_per_seal ON sends (snapshot_id) WHERE dispatched_at IS NOT NULL;
CREATE UNIQUE INDEX one_unsettled_per_intent ON sends (intent) WHERE settled_at IS NULL;
CREATE INDEX sent_by_intent ON sends (intent, settled_at) WHERE state = 'sent';
CREATE INDEX sends_by_agent ON sends (agent);

CREATE TRIGGER sends_start_pending BEFORE INSERT ON sends WHEN NEW.state <> 'pending'
BEGIN SELECT RAISE(ABORT, 'a send starts as pending'); END;

CREATE TRIGGER sends_are_kept BEFORE DELETE ON sends
BEGIN SELECT RAISE(ABORT, 'a receipt is never deleted'); END;

CREATE TRIGGER sends_keep_their_request BEFORE UPDATE OF
  serial, id, idempotency_key, snapshot_id, digest, intent, audience, browser, agent, tab, site, summary, requested_at
ON sends
BEGIN SELECT RAISE(ABORT, 'what a send is about never changes'); END;

CREATE TRIGGER sends_move_forward BEFORE UPDATE ON sends WHEN NOT (
  (OLD.state = 'pending' AND NEW.state = 'dispatched')
  OR (OLD.state = 'pending' AND NEW.state = 'not_sent' AND NEW.dispatched_at IS NULL)
  OR (OLD.state IN ('dispatched', 'unknown') AND NEW.state IN ('unknown', 'sent', 'not_sent')
    AND NEW.dispatched_at IS OLD.dispatched_at)
)
BEGIN SELECT RAISE(ABORT, 'illegal transition of a send'); END;
`;

/** `appeared` is no longer written. A send that was left `unknown` keeps what it had until it is settled. */
export const SENDS_WITH_REQUESTS = `
ALTER TABLE sends ADD COLUMN evidence TEXT CHECK (evidence IS NULL OR state = 'sent');
ALTER TABLE sends ADD COLUMN request_method TEXT;
ALTER TABLE sends ADD COLUMN request_path TEXT CHECK ((request_path IS NULL) = (request_method IS NULL));
ALTER TABLE sends ADD COLUMN request_status INTEGER;
CREATE INDEX doubted_by_audience ON sends (audience, settled_at) WHERE reason = 'owner_checked';
`;

/**
 * An owner's edit ends a pending send with the reason `edited`, and adds one whose `edits` names the first. Every intent
 * on the way stays blocked while the last is unsettled.
 */
export const SENDS_WITH_EDITS = `
ALTER TABLE sends ADD COLUMN note TEXT CHECK (note IS NULL OR state = 'not_sent');
ALTER TABLE sends ADD COLUMN edits TEXT REFERENCES sends (id);
CREATE INDEX edits_by_first ON sends (edits) WHERE edits IS NOT NULL;
CREATE INDEX edited_by_intent ON sends (intent) WHERE reason = 'edited';

CREATE TRIGGER sends_keep_their_link BEFORE UPDATE OF edits ON sends
BEGIN SELECT RAISE(ABORT, 'what a send is about never changes'); END;

CREATE TRIGGER edited_intents_stay_blocked BEFORE INSERT ON sends WHEN EXISTS (
  SELECT 1 FROM sends AS earlier JOIN sends AS last ON last.edits = coalesce(earlier.edits, earlier.id)
  WHERE earlier.intent = NEW.intent AND earlier.reason = 'edited' AND last.settled_at IS NULL
)
BEGIN SELECT RAISE(ABORT, 'an edit of this intent is unsettled'); END;
`;
