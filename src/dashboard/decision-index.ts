import type { Verdict } from '../core/verdict.ts'
import type { Database } from '../store/database.ts'

/** What charts and searches need of one decision. */
export interface Indexed {
  seq: number
  id: string
  at: number
  verdict: Verdict
  ms: number
  root: string
  savedPrompt: boolean
  /** Everything that a search looks in, in lower case. */
  text: string
}

type Row = [seq: number, id: string, at: number, verdict: Verdict, ms: number, root: string, saved: 0 | 1, text: string]

const BATCH_SIZE = 2000

/** A batch leaves SQLite as one JSON text, which costs far less than fetching each row. */
const BATCH = `SELECT json_group_array(json_array(
    seq, id, at, verdict, ms, root,
    verdict = 'allow' AND event = 'PreToolUse' AND mode IS NOT 'bypassPermissions',
    subject || ' ' || line || ' ' || id || ' ' || host || ' ' || coalesce(tool, event)
  )) AS rows FROM (SELECT * FROM decisions WHERE seq > ? ORDER BY seq LIMIT ${BATCH_SIZE})`

const EXTENT = `SELECT (SELECT min(seq) FROM decisions) AS oldest, (SELECT id FROM decisions WHERE seq = ?) AS known`

/**
 * The journal in memory, so that a page which asks every two seconds reads only what is new, and a search
 * ignores the case of any alphabet, which SQLite's does not.
 */
export class DecisionIndex {
  /** Oldest first. */
  #entries: Indexed[] = []
  readonly #roots = new Map<string, string>()

  catchUp(db: Database): readonly Indexed[] {
    this.#dropWhatHasGone(db)
    const batch = db.prepare(BATCH)
    let rows: Row[]
    do {
      rows = JSON.parse((batch.get([this.#entries.at(-1)?.seq ?? 0]) as { rows: string }).rows)
      for (const row of rows) this.#entries.push(this.#entryOf(row))
    } while (rows.length === BATCH_SIZE)
    return this.#entries
  }

  /** The daemon trims the oldest decisions, and begins a new journal when one is corrupt or deleted. */
  #dropWhatHasGone(db: Database): void {
    const newest = this.#entries.at(-1)
    if (!newest) return
    const { oldest, known } = db.prepare(EXTENT).get([newest.seq]) as { oldest: number; known: string | null }
    const gone = known === newest.id ? this.#entries.findIndex(({ seq }) => seq >= oldest) : this.#entries.length
    if (gone > 0) this.#entries = this.#entries.slice(gone)
  }

  #entryOf([seq, id, at, verdict, ms, root, saved, text]: Row): Indexed {
    // One copy of each project's path serves all of its decisions.
    const shared = this.#roots.get(root) ?? root
    this.#roots.set(shared, shared)
    return { seq, id, at, verdict, ms, root: shared, savedPrompt: saved === 1, text: text.toLowerCase() }
  }
}
