import { join } from 'node:path'
import { messageOf } from '../core/text.ts'
import type { Runtime } from '../runtime/feature.ts'
import { type Database, openDatabase } from '../store/database.ts'

const MIGRATIONS = [
  `CREATE TABLE spend (
     day TEXT NOT NULL, purpose TEXT NOT NULL, calls INTEGER NOT NULL, usd REAL NOT NULL,
     PRIMARY KEY (day, purpose)
   ) WITHOUT ROWID`,
]

export interface Spent {
  purpose: string
  calls: number
  usd: number
}

/** What Jev has cost today, by the local calendar. The count goes on in memory when the disk fails. */
export class Spend {
  readonly #runtime: Pick<Runtime, 'locations' | 'log'>
  #db?: Database
  #day = ''
  #today: Spent[] = []

  constructor(runtime: Pick<Runtime, 'locations' | 'log'>) {
    this.#runtime = runtime
  }

  today(): readonly Spent[] {
    const day = localDay()
    if (day !== this.#day) {
      this.#day = day
      const rows = this.#use((db) => db.prepare('SELECT purpose, calls, usd FROM spend WHERE day = ?').all(day))
      this.#today = (rows ?? []) as Spent[]
    }
    return this.#today
  }

  total(): number {
    return this.today().reduce((sum, { usd }) => sum + usd, 0)
  }

  book(purpose: string, usd: number): void {
    const before = this.today().find((spent) => spent.purpose === purpose)
    const spent = { purpose, calls: (before?.calls ?? 0) + 1, usd: (before?.usd ?? 0) + usd }
    this.#today = [...this.#today.filter((other) => other !== before), spent]
    this.#use((db) =>
      db.prepare('REPLACE INTO spend VALUES (?, ?, ?, ?)').run(this.#day, purpose, spent.calls, spent.usd),
    )
  }

  close(): void {
    this.#db?.close()
    this.#db = undefined
  }

  #use<T>(query: (db: Database) => T): T | undefined {
    try {
      this.#db ??= openDatabase(join(this.#runtime.locations.state, 'jev.db'), MIGRATIONS)
      return query(this.#db)
    } catch (error) {
      this.#runtime.log(`Jev's spend could not be read or saved: ${messageOf(error)}`)
      return undefined
    }
  }
}

function localDay(): string {
  const now = new Date()
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}
