import { join } from 'node:path'
import { DAY } from '../core/units.ts'
import type { Migrations } from './database.ts'
import { LazyDatabase } from './lazy-database.ts'

export type ApprovalScope = 'once' | 'conversation'

/** A call that was refused only because nobody was there to ask. */
export interface Refusal {
  id: string
  /** A hash of the tool, its exact arguments and the folder. */
  fingerprint: string
  conversation: string
}

const REFUSAL_LIFE_MS = DAY

const MIGRATIONS: Migrations = [
  `CREATE TABLE refusals (
     id TEXT PRIMARY KEY, fingerprint TEXT NOT NULL, conversation TEXT NOT NULL, at INTEGER NOT NULL, scope TEXT
   ) STRICT;
   CREATE INDEX refusals_by_age ON refusals (at);
   CREATE INDEX approved ON refusals (fingerprint) WHERE scope IS NOT NULL`,
]

/** On disk, so that the user can approve after the run, or the daemon, has ended. */
export class Approvals {
  readonly #db: LazyDatabase

  constructor(stateFolder: string, log?: (message: string) => void) {
    this.#db = new LazyDatabase(join(stateFolder, 'approvals.db'), MIGRATIONS, log)
  }

  noteRefusal({ id, fingerprint, conversation }: Refusal): void {
    const now = Date.now()
    this.#db.transact((db) => {
      db.prepare('DELETE FROM refusals WHERE at < ?').run([now - REFUSAL_LIFE_MS])
      db.prepare('INSERT OR IGNORE INTO refusals VALUES (?, ?, ?, ?, NULL)').run([id, fingerprint, conversation, now])
    })
  }

  /** False when there is no such refusal, or it has lapsed. */
  approve(id: string, scope: ApprovalScope): boolean {
    const update = 'UPDATE refusals SET scope = ? WHERE id = ? AND at >= ?'
    return this.#db.use((db) => db.prepare(update).run([scope, id, Date.now() - REFUSAL_LIFE_MS])).changes > 0
  }

  /** A single-use approval serves any conversation, since a headless run has ended by the time it is given. */
  find(fingerprint: string, conversation: string): string | undefined {
    const select = `SELECT id FROM refusals WHERE fingerprint = ? AND scope IS NOT NULL AND at >= ?
                      AND (scope = 'once' OR conversation = ?) LIMIT 1`
    const row = this.#db.read((db) => db.prepare(select).get([fingerprint, Date.now() - REFUSAL_LIFE_MS, conversation]))
    return (row as { id: string } | undefined)?.id
  }

  use(id: string): void {
    this.#db.use((db) => db.prepare(`DELETE FROM refusals WHERE id = ? AND scope = 'once'`).run([id]))
  }

  close(): void {
    this.#db.close()
  }
}
