import type { Database } from '../store/database.ts'
import type { Explanation, JournalEntry } from '../store/journal-schema.ts'
import { type Decision, type DecisionPage, type DecisionQuery, PAGE_SIZE } from './api.ts'
import type { Indexed } from './decision-index.ts'

const BY_SEQ = 'SELECT * FROM decisions WHERE seq IN (SELECT value FROM json_each(?)) ORDER BY seq DESC'

export function emptyPage(): DecisionPage {
  return { decisions: [], newer: 0, counts: { pass: 0, allow: 0, hold: 0, ask: 0, deny: 0 }, total: 0, roots: [] }
}

/** Finds in the index, and reads the page itself from the journal, where an outcome may have been added since. */
export function search(db: Database, entries: readonly Indexed[], query: DecisionQuery): DecisionPage {
  const { verdict, before = Number.POSITIVE_INFINITY } = query
  const matches = matcherOf(query)
  const page = emptyPage()
  const roots = new Set<string>()
  const found: number[] = []
  for (const entry of entries.toReversed()) {
    roots.add(entry.root)
    if (!matches(entry)) continue
    page.counts[entry.verdict]++
    if (verdict && entry.verdict !== verdict) continue
    if (entry.seq >= before) page.newer++
    else if (found.length < PAGE_SIZE) found.push(entry.seq)
  }
  return { ...page, decisions: read(db, found), total: entries.length, roots: [...roots].sort() }
}

function matcherOf({
  text = '',
  root,
  from = 0,
  to = Number.POSITIVE_INFINITY,
}: DecisionQuery): (entry: Indexed) => boolean {
  const words = text.toLowerCase().match(/\S+/g) ?? []
  return (entry) =>
    entry.at >= from &&
    entry.at < to &&
    (!root || entry.root === root) &&
    words.every((word) => entry.text.includes(word))
}

function read(db: Database, seqs: number[]): Decision[] {
  const rows = db.prepare(BY_SEQ).all([JSON.stringify(seqs)]) as (JournalEntry & { seq: number })[]
  return rows.map(({ explanation, ...entry }) => ({ ...entry, ...(JSON.parse(explanation) as Explanation) }))
}
