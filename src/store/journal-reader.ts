import { join } from 'node:path'
import type { Verdict } from '../core/verdict.ts'
import type { Database } from './database.ts'
import { JOURNAL_FILE, JOURNAL_MIGRATIONS, type JournalEntry } from './journal-schema.ts'
import { LazyDatabase } from './lazy-database.ts'

export interface JournalQuery {
  id?: string
  verdicts?: readonly Verdict[]
  /** Found anywhere in the command, the path or the reason, whatever its case. */
  text?: string
  limit: number
}

/** Lends the journal to `read`. It needs no daemon, and gives `undefined` when nothing was ever recorded. */
export function withJournal<T>(stateFolder: string, read: (db: Database) => T): T | undefined {
  const journal = new LazyDatabase(join(stateFolder, JOURNAL_FILE), JOURNAL_MIGRATIONS)
  try {
    return journal.read(read)
  } finally {
    journal.close()
  }
}

/** The newest entries that match, newest first. */
export function findEntries(db: Database, { id, verdicts, text, limit }: JournalQuery): JournalEntry[] {
  const conditions: [sql: string, value: string | undefined][] = [
    ['id = ?', id],
    ['verdict IN (SELECT value FROM json_each(?))', verdicts && JSON.stringify(verdicts)],
    [`instr(lower(subject || ' ' || line), lower(?)) > 0`, text],
  ]
  const used = conditions.filter(([, value]) => value !== undefined)
  const where = used.map(([sql]) => sql).join(' AND ') || 'true'
  const statement = db.prepare(`SELECT * FROM decisions WHERE ${where} ORDER BY seq DESC LIMIT ?`)
  return statement.all([...used.map(([, value]) => value), limit]) as JournalEntry[]
}
