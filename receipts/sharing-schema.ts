export const SHARING_SCHEMA = `
  CREATE TABLE shares (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('page', 'selection')),
    url TEXT NOT NULL,
    title TEXT NOT NULL,
    note TEXT,
    chars INTEGER NOT NULL,
    text TEXT NOT NULL
  ) STRICT;

  CREATE TABLE share_reads (
    share INTEGER NOT NULL,
    agent TEXT NOT NULL,
    PRIMARY KEY (share, agent)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE conversations (
    id TEXT PRIMARY KEY,
    browser INTEGER NOT NULL,
    started_at INTEGER NOT NULL,
    running INTEGER NOT NULL DEFAULT 0,
    archived_at INTEGER,
    session TEXT
  ) STRICT;

  CREATE TABLE conversation_entries (
    conversation TEXT NOT NULL,
    position INTEGER NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (conversation, position)
  ) STRICT;
`;
