import type { JournalEntry } from './journal-schema.ts'

export interface Label {
  /** The tool or the event. A command needs none. */
  kind?: string
  subject: string
}

/** How a list names a decision. A path in the project is given from there, so that a narrow column keeps its end. */
export function labelOf({
  event,
  tool,
  root,
  subject,
}: Pick<JournalEntry, 'event' | 'tool' | 'root' | 'subject'>): Label {
  if (tool === 'Bash') return { subject }
  const isInProject = tool !== null && subject.startsWith(`${root}/`)
  return { kind: tool ?? event, subject: isInProject ? subject.slice(root.length + 1) : subject }
}
