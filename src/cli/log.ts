import { oneLine } from '../core/text.ts'
import type { Verdict } from '../core/verdict.ts'
import { labelOf } from '../store/journal-label.ts'
import { readJournal } from './journal.ts'
import { type ReportOptions, report, table } from './output.ts'
import { timeOf } from './time.ts'

export interface LogOptions extends ReportOptions {
  limit: number
  verdict?: Verdict[]
  search?: string
}

const SUBJECT_WIDTH = 72

export async function log(options: LogOptions): Promise<void> {
  const entries = await readJournal({ limit: options.limit, verdicts: options.verdict, text: options.search })
  report(options, entries.reverse(), () => {
    if (entries.length === 0) return 'No decisions found.'
    return table(
      entries.map((entry) => {
        const { id, at, verdict, outcome } = entry
        const { kind, subject } = labelOf(entry)
        return [id, timeOf(at), verdict, outcome ?? '', oneLine(kind ? `${kind}: ${subject}` : subject, SUBJECT_WIDTH)]
      }),
    )
  })
}
