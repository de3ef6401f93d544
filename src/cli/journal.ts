import type { Locations } from '../core/locations.ts'
import { bareTransport } from '../daemon/bare-transport.ts'
import { callDaemon } from '../daemon/client.ts'
import type { JournalQuery } from '../store/journal-reader.ts'
import type { Explanation, JournalEntry } from '../store/journal-schema.ts'
import { userLocations } from '../system/installation.ts'

export type ExplainedEntry = Omit<JournalEntry, 'explanation'> & Explanation

const QUICKLY = { timeoutMs: 300, transport: bareTransport }

/** Newest first. A running daemon answers a small query sooner than SQLite loads. */
export async function readJournal(query: JournalQuery): Promise<ExplainedEntry[]> {
  const locations = userLocations()
  const entries = await callDaemon<JournalEntry[]>(locations, 'journal', query, QUICKLY).catch(() =>
    readFile(locations, query),
  )
  return entries.map(({ explanation, ...entry }) => ({ ...entry, ...(JSON.parse(explanation) as Explanation) }))
}

async function readFile(locations: Locations, query: JournalQuery): Promise<JournalEntry[]> {
  await callDaemon(locations, 'flush', {}, QUICKLY).catch(() => {})
  const { findEntries, withJournal } = await import('../store/journal-reader.ts')
  return withJournal(locations.state, (db) => findEntries(db, query)) ?? []
}
