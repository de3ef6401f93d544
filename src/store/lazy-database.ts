import { statSync } from 'node:fs'
import { type Database, isCorruption, type Migrations, openDatabase, setAside } from './database.ts'

/** A database that is opened on first need, and begun anew if its file is deleted or corrupted while it is open. */
export class LazyDatabase {
  readonly #path: string
  readonly #migrations: Migrations
  readonly #log?: (message: string) => void
  #open?: { db: Database; inode?: number }

  constructor(path: string, migrations: Migrations, log?: (message: string) => void) {
    this.#path = path
    this.#migrations = migrations
    this.#log = log
  }

  /** Makes the file if there is none. After corruption, `work` is run again on the new one. */
  use<T>(work: (db: Database) => T): T {
    const db = this.#connect()
    try {
      return work(db)
    } catch (error) {
      if (!isCorruption(error)) throw error
      this.close()
      this.#noteCorruption(setAside(this.#path))
      return work(this.#connect())
    }
  }

  /** As `use`, in one transaction. */
  transact(work: (db: Database) => void): void {
    this.use((db) => {
      db.exec('BEGIN IMMEDIATE')
      try {
        work(db)
        db.exec('COMMIT')
      } finally {
        // After a full disk SQLite has rolled back by itself, and `db.transaction` would hide that error with its own.
        if (db.inTransaction) db.exec('ROLLBACK')
      }
    })
  }

  /** As `use`, but it makes no file, and gives `undefined` when there is none. */
  read<T>(work: (db: Database) => T): T | undefined {
    return this.#inode() === undefined ? undefined : this.use(work)
  }

  close(): void {
    this.#open?.db.close()
    this.#open = undefined
  }

  /** SQLite would go on writing to a file that has lost its name, where nobody could read it. */
  #connect(): Database {
    if (this.#open && this.#open.inode !== this.#inode()) this.close()
    this.#open ??= {
      db: openDatabase(this.#path, this.#migrations, (aside) => this.#noteCorruption(aside)),
      inode: this.#inode(),
    }
    return this.#open.db
  }

  #inode(): number | undefined {
    return statSync(this.#path, { throwIfNoEntry: false })?.ino
  }

  #noteCorruption(aside: string): void {
    this.#log?.(`${this.#path} was corrupt. It is kept as ${aside}, and a new one is begun.`)
  }
}
