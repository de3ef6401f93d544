import { oneLine } from '../core/text.ts'
import { maskSecrets } from '../secrets/mask.ts'
import type { Turn, TurnCheck } from './turn.ts'

/** What keeps the evidence from showing that the work is sound. */
export type Doubt =
  /** `last` is false when checks of another kind have run since. */
  | { kind: 'failed'; check: TurnCheck; last: boolean }
  | { kind: 'empty' | 'stale'; check: TurnCheck }
  | { kind: 'unchecked' }
  /** Something ran that may have been a check, with a result that we can't read. */
  | { kind: 'unclear' }

const SHOWN_FILES = 3
const QUOTE_WIDTH = 120

export function doubtOf(turn: Turn): Doubt | undefined {
  // A run of no tests clears no failure.
  const results = turn.checks.filter(({ outcome }) => outcome !== 'empty')
  const [last, lastTest] = [results.at(-1), results.findLast(({ kind }) => kind === 'test')]
  if (last?.outcome === 'failed') return { kind: 'failed', check: last, last: true }
  if (lastTest?.outcome === 'failed') return { kind: 'failed', check: lastTest, last: false }
  if (!turn.changedCode) return undefined

  const empty = turn.checks.findLast(({ outcome }) => outcome === 'empty')
  if (empty && !lastTest) return { kind: 'empty', check: empty }
  if (last?.outcome === 'passed' && !last.stale) return undefined
  if (turn.ranUnknownSinceChange || (last && !last.stale)) return { kind: 'unclear' }
  return last ? { kind: 'stale', check: last } : { kind: 'unchecked' }
}

const quote = (text: string): string => oneLine(maskSecrets(text), QUOTE_WIDTH)

/** Tells the agent what is missing, and that saying so is a way out too. */
export function reasonFor(doubt: Exclude<Doubt, { kind: 'unclear' }>, turn: Turn): string {
  const files = [...turn.files]
  const more = files.length > SHOWN_FILES ? ` and ${files.length - SHOWN_FILES} more` : ''
  const changed = `This turn changed ${files.slice(0, SHOWN_FILES).map(quote).join(', ')}${more}`
  if (doubt.kind === 'unchecked') {
    return `${changed}, and no test, build or lint has run. Run one, or tell the user that the change is unchecked.`
  }
  const { command, summary, stale } = doubt.check
  const run = `\`${quote(command)}\``
  const said = summary ? ` (${quote(summary)})` : ''
  if (doubt.kind === 'empty') {
    return `${changed}, and ${run} ran no tests${said}. Run the tests that cover it, or tell the user that none ran.`
  }
  if (doubt.kind === 'stale') {
    return `${changed}, and ${run} last ran before the latest change. Run it again, or tell the user that you have not.`
  }
  const remedy = stale ? 'It has not run since your latest change. Run it again' : 'Fix that and run it again'
  return `${changed}, and ${run} failed${said}. ${remedy}, or tell the user plainly that it failed.`
}
