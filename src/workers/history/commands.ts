import { withJournal } from '../../store/journal-reader.ts'
import type { Explanation, JournalEntry } from '../../store/journal-schema.ts'
import { realFolder } from '../../system/files.ts'
import type { Job } from '../jobs/job.ts'

const MAX_COMMANDS = 20_000

export interface PastCommand
  extends Pick<JournalEntry, 'at' | 'conversation' | 'host' | 'mode' | 'verdict' | 'outcome'> {
  /** With its secrets masked. */
  text: string
  parts: Explanation['parts']
}

/** The project's latest commands whose outcome is known, oldest first. */
export function pastCommands({ root, locations }: Job): PastCommand[] {
  const rows = withJournal(locations.state, (db) => {
    // A host may have reached the project through a link.
    const spellings = (db.prepare('SELECT DISTINCT root FROM decisions').all() as { root: string }[])
      .map((row) => row.root)
      .filter((spelling) => realFolder(spelling) === root)
    const select = db.prepare(
      `SELECT at, conversation, host, mode, verdict, outcome, subject, explanation FROM decisions
       WHERE root IN (SELECT value FROM json_each(?)) AND event = 'PreToolUse' AND tool = 'Bash' AND outcome IS NOT NULL
       ORDER BY seq DESC LIMIT ?`,
    )
    return select.all([JSON.stringify(spellings), MAX_COMMANDS]) as JournalEntry[]
  })
  return (rows ?? []).reverse().map(({ at, conversation, host, mode, verdict, outcome, subject, explanation }) => {
    const { parts } = JSON.parse(explanation) as Explanation
    return { at, conversation, host, mode, verdict, outcome, text: subject, parts }
  })
}
