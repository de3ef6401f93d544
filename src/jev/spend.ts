import { join } from 'node:path'
import { messageOf } from '../core/text.ts'
import type { Runtime } from '../runtime/feature.ts'
import { LazyDatabase } from '../store/lazy-database.ts'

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
  readonly #db: LazyDatabase
  readonly #log: Runtime['log']
  #day = ''
  #today: Spent[] = []

  constructor({ locations, log }: Pick<Runtime, 'locations' | 'log'>) {
    this.#db = new LazyDatabase(join(locations.state, 'jev.db'), MIGRATIONS, log)
    this.#log = log
  }

  today(): readonly Spent[] {
    const day = localDay()
    if (day !== this.#day) {
      this.#day = day
      const select = 'SELECT purpose, calls, usd FROM spend WHERE day = ?'
      const rows = this.#safely(() => this.#db.read((db) => db.prepare(select).all(day)))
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
    const row = [this.#day, purpose, spent.calls, spent.usd]
    this.#safely(() => this.#db.use((db) => db.prepare('REPLACE INTO spend VALUES (?, ?, ?, ?)').run(row)))
  }

  close(): void {
    this.#db.close()
  }

  #safely<T>(work: () => T): T | undefined {
    try {
      return work()
    } catch (error) {
      this.#log(`Jev's spend could not be read or saved: ${messageOf(error)}`)
      return undefined
    }
  }
}

function localDay(): string {
  const now = new Date()
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}
