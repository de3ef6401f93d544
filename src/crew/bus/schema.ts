import type { Generated, Selectable } from 'kysely'

/** Times are milliseconds since 1970. Flags are 0 or 1, which both stores take. */
export interface Tables {
  /** `last_id` is drawn under the row's lock, so a team's ids commit in order and a cursor can skip none. */
  teams: { id: string; name: string; last_id: number }
  agents: { id: string; team_id: string; name: string }
  windows: WindowTable
  channels: { id: string; team_id: string; name: string; topic: string | null }
  messages: MessageTable
  /** What is still to be done about a message. A mark is deleted when it is, so history costs a reader nothing. */
  marks: { mailbox: string; kind: Mark; message_id: number }
  cursors: { window_id: string; channel_id: string; message_id: number }
  tasks: TaskTable
  dependencies: { task: number; needs: number }
  locks: LockTable
  notes: NoteVersion & { serial: Generated<number> }
  note_versions: NoteVersion
  receipts: { window_id: string; request_id: string; at: number; result: string }
}

/** An agent's token is the credential of a standing window, whose `token_id` is its own id. */
interface WindowTable {
  id: string
  team_id: string
  agent_id: string
  token_id: string
  /** Stands for the host's conversation id. */
  key: string
  address: string
  /** Null once revoked. */
  credential_hash: string | null
  epoch: number
  expires_at: number | null
  closed_at: number | null
  host: string
  root: string | null
  project: string | null
  /** Three facts, kept apart: connected (`seen_at`), attending (`active_at`, `state`) and wakeable (`watcher`). */
  seen_at: number
  active_at: number
  state: Generated<'idle' | 'woken' | 'working'>
  status: string | null
  wake_from: 'nobody' | 'own' | 'team'
  watcher: string | null
  watcher_kind: 'mod' | 'hook' | null
  watcher_until: Generated<number>
  /** JSON: the times of the wakes since its user last typed. */
  wakes: Generated<string>
  waited_through: number | null
}

interface MessageTable {
  serial: Generated<number>
  team_id: string
  id: number
  at: number
  /** A notice is the bus's own, about a task, a lock or a note. */
  kind: 'message' | 'question' | 'answer' | 'notice'
  /** The id of a window, an agent or a channel; `recipient` is its name. */
  audience: string
  recipient: string
  in_channel: 0 | 1
  sender_id: string
  sender: string
  reply_to: number | null
  size: number
  metadata: string | null
  body: string
}

export const MARKS = ['unread', 'unannounced', 'unanswered', 'unheld'] as const
export type Mark = (typeof MARKS)[number]

interface TaskTable {
  serial: Generated<number>
  team_id: string
  key: string
  title: string
  project: string | null
  priority: number
  status: 'open' | 'claimed' | 'done'
  creator_id: string
  creator: string
  holder_id: string | null
  holder: string | null
  lease_until: number | null
  updated_at: number
  metadata: string | null
  description: string | null
  result: string | null
}

interface LockTable {
  id: string
  team_id: string
  /** A name is held across the team, a path within its project. */
  kind: 'name' | 'path'
  project: string
  path: string
  holder_id: string
  holder: string
  reason: string | null
  expires_at: number
}

interface NoteVersion {
  team_id: string
  key: string
  version: number
  author: string
  at: number
  /** Null for a deletion. */
  value: string | null
}

export type Row<Table extends keyof Tables> = Selectable<Tables[Table]>
export type Window = Row<'windows'>
