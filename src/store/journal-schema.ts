import type { Host, HostEvent, Mode } from '../core/events.ts'
import type { Verdict } from '../core/verdict.ts'
import type { Migrations } from './database.ts'

export type Outcome = 'ran' | 'failed' | 'refused'

/** One decision, with its secrets masked. */
export interface JournalEntry {
  /** What `gaffer why` and `gaffer approve` take. */
  id: string
  at: number
  conversation: string
  host: Host
  root: string
  cwd: string
  mode: Mode | null
  event: HostEvent
  tool: string | null
  /** The command, the path, or the closing message. */
  subject: string
  verdict: Verdict
  /** The handler that decided. */
  source: string
  line: string
  /** Time spent deciding, and time spent in the waiting room. */
  ms: number
  held_ms: number
  place: 'mod' | 'daemon'
  outcome: Outcome | null
  /** JSON of an `Explanation`. */
  explanation: string
}

export interface Explanation {
  parts: { text: string; verdict: Verdict; reason: string; effects: string[] }[]
  opinions: { source: string; verdict: Verdict; reason: string }[]
}

export const JOURNAL_FILE = 'journal.db'

export const JOURNAL_MIGRATIONS: Migrations = [
  `CREATE TABLE decisions (
     seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, at INTEGER NOT NULL,
     conversation TEXT NOT NULL, host TEXT NOT NULL, root TEXT NOT NULL, cwd TEXT NOT NULL, mode TEXT,
     event TEXT NOT NULL, tool TEXT, subject TEXT NOT NULL,
     verdict TEXT NOT NULL, source TEXT NOT NULL, line TEXT NOT NULL,
     ms REAL NOT NULL, held_ms REAL NOT NULL, place TEXT NOT NULL, outcome TEXT, explanation TEXT NOT NULL
   ) STRICT`,
]
