import { closeSync, mkdirSync, openSync, renameSync } from 'node:fs'
import { dirname } from 'node:path'
import Sqlite from 'libsql'

/** A checkpoint waits for the disk, and verdicts wait for it. At a quarter of SQLite's default each one is brief. */
const CHECKPOINT_PAGES = 250

export type Database = Sqlite.Database

/** SQL scripts in the order of their making. A released one is never changed: a new one is added. */
export type Migrations = readonly string[]

/**
 * Opens a private SQLite file and brings it up to date. A corrupt file is set aside beside the new one,
 * never deleted, and `onSetAside` is told where.
 */
export function openDatabase(path: string, migrations: Migrations, onSetAside?: (path: string) => void): Database {
  try {
    return openAndMigrate(path, migrations)
  } catch (error) {
    if (!isCorruption(error)) throw error
    const aside = setAside(path)
    onSetAside?.(aside)
    return openAndMigrate(path, migrations)
  }
}

/** Read back, text ends at a NUL, and half of a surrogate pair, which cutting can leave, aborts the process. */
export function storableText(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\ufffd').replaceAll('\0', '\\u0000')
}

export function isCorruption(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(String((error as { code?: unknown }).code))
}

export function setAside(path: string): string {
  const aside = `${path}.corrupt-${Date.now()}`
  for (const suffix of ['', '-wal', '-shm']) {
    try {
      renameSync(path + suffix, aside + suffix)
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error
    }
  }
  return aside
}

function openAndMigrate(path: string, migrations: Migrations): Database {
  createPrivately(path)
  const db = new Sqlite(path)
  try {
    db.exec('PRAGMA busy_timeout = 2000; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL')
    db.exec(`PRAGMA wal_autocheckpoint = ${CHECKPOINT_PAGES}`)
    if (versionOf(db) !== migrations.length) db.transaction(() => migrate(db, path, migrations)).immediate()
    return db
  } catch (error) {
    db.close()
    throw error
  }
}

/** Only a new file is opened here: closing any descriptor of a database drops this process's locks on it. */
function createPrivately(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  try {
    closeSync(openSync(path, 'wx', 0o600))
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
  }
}

function migrate(db: Database, path: string, migrations: Migrations): void {
  const version = versionOf(db)
  if (version > migrations.length) throw new Error(`${path} was written by a newer Gaffer. Upgrade to open it.`)
  for (const script of migrations.slice(version)) db.exec(script)
  db.exec(`PRAGMA user_version = ${migrations.length}`)
}

function versionOf(db: Database): number {
  return (db.prepare('PRAGMA user_version').get() as { user_version: number }).user_version
}
