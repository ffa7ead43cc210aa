import { SENDS_SCHEMA, SENDS_WITH_EDITS, SENDS_WITH_REQUESTS } from './sends-schema.ts';
import { SHARING_SCHEMA } from './sharing-schema.ts';

const CORE_SCHEMA = `
-- AUTOINCREMENT, because a pairing's number is part of every tab ID and must never be reused.
CREATE TABLE pairings (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key BLOB NOT NULL UNIQUE CHECK (length(key) = 32),
  name TEXT UNIQUE,
  paused INTEGER NOT NULL DEFAULT 0 CHECK (paused IN (0, 1)),
  paired_at INTEGER NOT NULL
) STRICT;

CREATE TABLE journal (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  browser TEXT,
  agent TEXT,
  site TEXT,
  action TEXT NOT NULL,
  "grant" TEXT,
  decision TEXT,
  outcome TEXT
) STRICT;

-- A row lives from the decision until its agent has been told the outcome.
CREATE TABLE grants (
  entry INTEGER PRIMARY KEY,
  agent TEXT NOT NULL,
  action TEXT NOT NULL,
  tab TEXT,
  late_outcome TEXT
) STRICT;
CREATE INDEX late_grants ON grants (agent) WHERE late_outcome IS NOT NULL;

CREATE TABLE tab_owners (
  used INTEGER PRIMARY KEY AUTOINCREMENT,
  agent TEXT NOT NULL,
  tab TEXT NOT NULL,
  UNIQUE (agent, tab)
) STRICT;

CREATE TABLE artifacts (
  sha256 TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  size INTEGER NOT NULL
) STRICT;
`;

/** A file that the owner gave to one agent. Those in `artifacts` are common. */
const GIVEN_ARTIFACTS = `
CREATE TABLE given_artifacts (
  sha256 TEXT NOT NULL,
  agent TEXT NOT NULL,
  name TEXT NOT NULL,
  size INTEGER NOT NULL,
  PRIMARY KEY (sha256, agent)
) STRICT;
`;

/** A file that one agent took from a site. */
const DOWNLOADS = `
CREATE TABLE downloads (
  sha256 TEXT NOT NULL,
  agent TEXT NOT NULL,
  name TEXT NOT NULL,
  size INTEGER NOT NULL,
  site TEXT NOT NULL,
  charset TEXT,
  at INTEGER NOT NULL,
  PRIMARY KEY (sha256, agent)
) STRICT;
`;

/** The format version is the count of those applied. A released migration never changes: add another. */
export const MIGRATIONS: readonly string[] = [
  CORE_SCHEMA + SENDS_SCHEMA + SHARING_SCHEMA,
  GIVEN_ARTIFACTS,
  SENDS_WITH_REQUESTS,
  SENDS_WITH_EDITS,
  DOWNLOADS,
];
