/** The few things that the two stores spell differently. */
export interface Spelling {
  serial: string
  /** Follows a table whose small rows are best kept in its primary key. */
  compact: string
  /** Makes the words of some columns searchable. */
  searchable(table: Searchable): string
}

export const SEARCHED_COLUMNS = { messages: ['body'], notes: ['key', 'value'] } as const
export type Searchable = keyof typeof SEARCHED_COLUMNS

/** Long text comes last in a row, so that SQLite reads the rest without it. */
export function migrations({ serial, compact, searchable }: Spelling): string[] {
  return [
    `CREATE TABLE teams (id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, last_id BIGINT NOT NULL);
     CREATE TABLE agents (id TEXT PRIMARY KEY, team_id TEXT NOT NULL, name TEXT NOT NULL, UNIQUE (team_id, name));
     CREATE TABLE windows (
       id TEXT PRIMARY KEY, team_id TEXT NOT NULL, agent_id TEXT NOT NULL, token_id TEXT NOT NULL,
       key TEXT NOT NULL, address TEXT NOT NULL,
       credential_hash TEXT UNIQUE, epoch BIGINT NOT NULL, expires_at BIGINT, closed_at BIGINT,
       host TEXT NOT NULL, root TEXT, project TEXT,
       seen_at BIGINT NOT NULL, active_at BIGINT NOT NULL, state TEXT NOT NULL DEFAULT 'idle', status TEXT,
       wake_from TEXT NOT NULL, watcher TEXT, watcher_kind TEXT, watcher_until BIGINT NOT NULL DEFAULT 0,
       wakes TEXT NOT NULL DEFAULT '[]', waited_through BIGINT,
       UNIQUE (agent_id, key), UNIQUE (team_id, address)
     );
     CREATE INDEX windows_open ON windows (team_id, closed_at);

     CREATE TABLE channels (
       id TEXT PRIMARY KEY, team_id TEXT NOT NULL, name TEXT NOT NULL, topic TEXT, UNIQUE (team_id, name)
     );
     CREATE TABLE messages (
       serial ${serial}, team_id TEXT NOT NULL, id BIGINT NOT NULL, at BIGINT NOT NULL, kind TEXT NOT NULL,
       audience TEXT NOT NULL, recipient TEXT NOT NULL, in_channel INTEGER NOT NULL,
       sender_id TEXT NOT NULL, sender TEXT NOT NULL, reply_to BIGINT,
       size BIGINT NOT NULL, metadata TEXT, body TEXT NOT NULL,
       UNIQUE (team_id, id)
     );
     CREATE INDEX messages_by_audience ON messages (audience, id);
     CREATE INDEX messages_in_channels ON messages (team_id, in_channel, id) WHERE in_channel = 1;
     CREATE INDEX messages_by_question ON messages (team_id, reply_to, id) WHERE reply_to IS NOT NULL;
     ${searchable('messages')};
     CREATE TABLE marks (
       mailbox TEXT NOT NULL, kind TEXT NOT NULL, message_id BIGINT NOT NULL, PRIMARY KEY (mailbox, kind, message_id)
     ) ${compact};
     CREATE TABLE cursors (
       window_id TEXT NOT NULL, channel_id TEXT NOT NULL, message_id BIGINT NOT NULL,
       PRIMARY KEY (window_id, channel_id)
     );

     CREATE TABLE tasks (
       serial ${serial}, team_id TEXT NOT NULL, key TEXT NOT NULL, title TEXT NOT NULL, project TEXT,
       priority INTEGER NOT NULL, status TEXT NOT NULL, creator_id TEXT NOT NULL, creator TEXT NOT NULL,
       holder_id TEXT, holder TEXT, lease_until BIGINT, updated_at BIGINT NOT NULL,
       metadata TEXT, description TEXT, result TEXT,
       UNIQUE (team_id, key)
     );
     CREATE INDEX tasks_by_urgency ON tasks (team_id, status, priority DESC, serial);
     CREATE INDEX tasks_by_lease ON tasks (lease_until) WHERE lease_until IS NOT NULL;
     CREATE TABLE dependencies (task BIGINT NOT NULL, needs BIGINT NOT NULL, PRIMARY KEY (task, needs));

     CREATE TABLE locks (
       id TEXT PRIMARY KEY, team_id TEXT NOT NULL, kind TEXT NOT NULL, project TEXT NOT NULL, path TEXT NOT NULL,
       holder_id TEXT NOT NULL, holder TEXT NOT NULL, reason TEXT, expires_at BIGINT NOT NULL,
       UNIQUE (team_id, kind, project, path)
     );

     CREATE TABLE notes (
       serial ${serial}, team_id TEXT NOT NULL, key TEXT NOT NULL, version BIGINT NOT NULL,
       author TEXT NOT NULL, at BIGINT NOT NULL, value TEXT, UNIQUE (team_id, key)
     );
     ${searchable('notes')};
     CREATE TABLE note_versions (
       team_id TEXT NOT NULL, key TEXT NOT NULL, version BIGINT NOT NULL,
       author TEXT NOT NULL, at BIGINT NOT NULL, value TEXT, PRIMARY KEY (team_id, key, version)
     );

     CREATE TABLE receipts (
       window_id TEXT NOT NULL, request_id TEXT NOT NULL, at BIGINT NOT NULL, result TEXT NOT NULL,
       PRIMARY KEY (window_id, request_id)
     ) ${compact};
     CREATE INDEX receipts_by_age ON receipts (at)`,
  ]
}
