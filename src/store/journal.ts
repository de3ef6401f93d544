import { join } from 'node:path'
import { messageOf } from '../core/text.ts'
import { type Database, storableText } from './database.ts'
import { type NewEntry, storable } from './journal-entry.ts'
import { findEntries, type JournalQuery } from './journal-reader.ts'
import { JOURNAL_FILE, JOURNAL_MIGRATIONS, type JournalEntry, type Outcome } from './journal-schema.ts'
import { LazyDatabase } from './lazy-database.ts'

export type { NewEntry }

const FLUSH_AFTER_MS = 50
/** A batch this small is written in about two milliseconds, so no verdict waits long behind one. */
const BATCH_SIZE = 64
const RETRY_AFTER_MS = 5000
const MAX_PENDING = 5000

const COLUMNS = [
  'id',
  'at',
  'conversation',
  'host',
  'root',
  'cwd',
  'mode',
  'event',
  'tool',
  'subject',
  'verdict',
  'source',
  'line',
  'ms',
  'held_ms',
  'place',
  'outcome',
  'explanation',
] as const satisfies (keyof JournalEntry)[]

/** A batch crosses into SQLite as one JSON text, which costs far less than binding each value. */
const INSERT = `INSERT OR IGNORE INTO decisions (${COLUMNS.join(', ')})
  SELECT ${COLUMNS.map((_, index) => `value ->> ${index}`).join(', ')} FROM json_each(?)`
const SETTLE = `UPDATE decisions SET outcome = change.value ->> 1 FROM json_each(?) AS change
  WHERE decisions.id = change.value ->> 0`
const TRIM = 'DELETE FROM decisions WHERE seq <= (SELECT max(seq) FROM decisions) - ?'

/** Statements belong to one connection, and a journal that is begun anew has another. */
type Prepared = { db: Database } & Record<'insert' | 'settle' | 'trim', ReturnType<Database['prepare']>>

function prepare(db: Database): Prepared {
  return { db, insert: db.prepare(INSERT), settle: db.prepare(SETTLE), trim: db.prepare(TRIM) }
}

export interface JournalOptions {
  folder: string
  maxRows(): number
  log(message: string): void
}

/** Writes decisions behind the verdicts' back, in batches. A failing disk loses records, never a verdict. */
export class Journal {
  /** Why the last write failed, until one succeeds. */
  problem?: string
  readonly #options: JournalOptions
  readonly #entries = new Map<string, JournalEntry>()
  readonly #outcomes = new Map<string, Outcome>()
  readonly #db: LazyDatabase
  readonly #drafts: (() => NewEntry)[] = []
  #prepared?: Prepared
  #timer?: NodeJS.Timeout

  constructor(options: JournalOptions) {
    this.#options = options
    this.#db = new LazyDatabase(join(options.folder, JOURNAL_FILE), JOURNAL_MIGRATIONS, options.log)
  }

  /** `describe` is called once the verdict is on its way, since masking takes longer than most verdicts do. */
  record(describe: () => NewEntry): void {
    if (this.#drafts.push(describe) > 1) return
    setImmediate(() => {
      this.#takeDrafts()
      this.#schedule()
    })
  }

  settle(id: string, outcome: Outcome): void {
    const pending = this.#entries.get(id)
    if (pending) pending.outcome = outcome
    else if (this.#outcomes.size < MAX_PENDING) this.#outcomes.set(id, outcome)
    this.#schedule()
  }

  flush(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    this.#takeDrafts()
    if (this.#entries.size + this.#outcomes.size === 0) return
    try {
      const rows = [...this.#entries.values()].map((entry) => COLUMNS.map((column) => readable(entry[column])))
      this.#write(JSON.stringify(rows), JSON.stringify([...this.#outcomes]))
      this.#entries.clear()
      this.#outcomes.clear()
      this.problem = undefined
    } catch (error) {
      this.#recover(error)
    }
  }

  find(query: JournalQuery): JournalEntry[] {
    this.flush()
    return this.#db.read((db) => findEntries(db, query)) ?? []
  }

  close(): void {
    this.flush()
    clearTimeout(this.#timer)
    this.#db.close()
  }

  #takeDrafts(): void {
    for (const describe of this.#drafts.splice(0)) {
      if (this.#entries.size >= MAX_PENDING) return
      const entry = storable(describe())
      this.#entries.set(entry.id, entry)
    }
  }

  #schedule(): void {
    if (this.#entries.size >= BATCH_SIZE && !this.problem) this.flush()
    else this.#timer ??= setTimeout(() => this.flush(), FLUSH_AFTER_MS)
  }

  #write(entries: string, outcomes: string): void {
    this.#db.transact((db) => {
      if (this.#prepared?.db !== db) this.#prepared = prepare(db)
      const { insert, settle, trim } = this.#prepared
      insert.run([entries])
      settle.run([outcomes])
      trim.run([this.#options.maxRows()])
    })
  }

  #recover(error: unknown): void {
    if (!this.problem) this.#options.log(`The journal can't be written: ${messageOf(error)}`)
    this.problem = messageOf(error)
    this.#timer = setTimeout(() => this.flush(), RETRY_AFTER_MS)
  }
}

const readable = <T>(value: T): T | string => (typeof value === 'string' ? storableText(value) : value)
