import { askDaemon } from '../daemon/client.ts'
import { findEntries, type JournalQuery, withJournal } from '../store/journal-reader.ts'
import type { Explanation, JournalEntry } from '../store/journal-schema.ts'
import { userLocations } from '../system/installation.ts'

export type ExplainedEntry = Omit<JournalEntry, 'explanation'> & Explanation

const FLUSH_WITHIN_MS = 300

/** Newest first, with whatever the daemon had yet to write. The journal opens even when the daemon is stuck. */
export async function readJournal(query: JournalQuery): Promise<ExplainedEntry[]> {
  const locations = userLocations()
  await askDaemon(locations, 'flush', {}, { timeoutMs: FLUSH_WITHIN_MS }).catch(() => {})
  const entries = withJournal(locations.state, (db) => findEntries(db, query)) ?? []
  return entries.map(({ explanation, ...entry }) => ({ ...entry, ...(JSON.parse(explanation) as Explanation) }))
}

/** Local time, without `Intl`, whose start takes longer than the whole command. */
export function timeOf(at: number): string {
  const local = new Date(at - new Date(at).getTimezoneOffset() * 60_000)
  return local.toISOString().slice(0, 19).replace('T', ' ')
}
