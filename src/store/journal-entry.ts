import { clip } from '../core/text.ts'
import { maskDeep, maskSecrets } from '../secrets/mask.ts'
import type { Explanation, JournalEntry } from './journal-schema.ts'

export type NewEntry = Omit<JournalEntry, 'explanation' | 'outcome'> & { explanation: Explanation }

const MAX_SUBJECT_CHARS = 2000
const MAX_DETAIL_CHARS = 400
const MAX_DETAILS = 12

/** Text is masked before it is cut, since half of a secret is not recognised as one. */
export function storable(entry: NewEntry): JournalEntry {
  const { parts, opinions } = entry.explanation
  const explanation = maskDeep({ parts: parts.slice(0, MAX_DETAILS), opinions: opinions.slice(0, MAX_DETAILS) })
  return {
    outcome: null,
    ...entry,
    subject: clip(maskSecrets(entry.subject), MAX_SUBJECT_CHARS),
    line: clip(maskSecrets(entry.line), MAX_SUBJECT_CHARS),
    explanation: JSON.stringify(explanation, (_key, value: unknown) => {
      if (Array.isArray(value)) return value.slice(0, MAX_DETAILS)
      return typeof value === 'string' ? clip(value, MAX_DETAIL_CHARS) : value
    }),
  }
}
