import Sqlite from 'libsql'

export interface Lock {
  release(): void
}

/**
 * The lock on a file, or `undefined` while somebody else has it. SQLite holds a lock of the kernel's,
 * which goes with its process however that ends, so there is never a stale one to clear.
 */
export function tryLockFile(path: string): Lock | undefined {
  const db = new Sqlite(path)
  try {
    db.exec('PRAGMA busy_timeout = 0; PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE')
    return { release: () => void db.close() }
  } catch (error) {
    db.close()
    if ((error as { code?: string }).code === 'SQLITE_BUSY') return undefined
    throw error
  }
}
