import { join } from 'node:path'
import Sqlite from 'libsql'
import type { Locations } from '../core/locations.ts'

export interface Lock {
  release(): void
}

/**
 * The right to be the daemon, or `undefined` while another process has it. SQLite holds a lock of the kernel's,
 * which goes with its process however that ends, so there is never a stale one to clear.
 */
export function tryLock({ socketFolder }: Locations): Lock | undefined {
  const db = new Sqlite(join(socketFolder, 'daemon.lock'))
  try {
    db.exec('PRAGMA busy_timeout = 0; PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE')
    return { release: () => void db.close() }
  } catch (error) {
    db.close()
    if ((error as { code?: string }).code === 'SQLITE_BUSY') return undefined
    throw error
  }
}
