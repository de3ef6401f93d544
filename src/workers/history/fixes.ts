import { basename } from 'node:path'
import { oneLine } from '../../core/text.ts'
import { groupBy } from '../jobs/job.ts'
import type { Fix } from '../lessons.ts'
import type { PastCommand } from './commands.ts'

/** A fix is looked for among this many of the commands that follow a failure. */
const LOOK_AHEAD = 10
const WITHIN_MS = 30 * 60 * 1000
const MAX_STEPS = 3
/** A longer command is a script, which seldom recurs. */
const MAX_COMMAND_CHARS = 200
const ONLY_LOOKS = /^(?:reads|lists|queries) /
/** After these, a line's status is no longer that of its first command. */
const HIDES_STATUS = /[|;\n]|&$/

/** Each failed command with what fixed it, the latest first. */
export function findFixes(commands: PastCommand[]): Fix[] {
  const acts = commands.filter(({ outcome, parts, text }) => {
    const changesSomething = parts.some(({ effects }) => effects.some((effect) => !ONLY_LOOKS.test(effect)))
    return outcome !== 'refused' && changesSomething && text.length <= MAX_COMMAND_CHARS
  })
  const pairs = [...groupBy(acts, ({ conversation }) => conversation).values()].flatMap((own) =>
    own.flatMap((failed, at) => {
      if (failed.outcome !== 'failed') return []
      const later = own.slice(at + 1, at + 1 + LOOK_AHEAD).filter((next) => next.at - failed.at <= WITHIN_MS)
      const fix = fixOf(failed.text.trim(), later)
      return fix ? [{ at: failed.at, fix }] : []
    }),
  )
  const latest = new Map(pairs.sort((a, b) => a.at - b.at).map((pair) => [pair.fix.data.failed, pair]))
  return [...latest.values()].sort((a, b) => b.at - a.at).map(({ fix }) => fix)
}

function fixOf(failed: string, later: PastCommand[]): Fix | undefined {
  const again = later.findIndex(({ text }) => text.trim() === failed)
  // What came between two failures fixed nothing, and the second failure has its own turn.
  if (later[again]?.outcome === 'failed') return undefined
  const passed = later
    .slice(0, again < 0 ? undefined : again)
    .filter(({ outcome }) => outcome === 'ran')
    .map(({ text }) => text.trim())

  const lead = `In this project, ${quoted(failed)} failed before.`
  if (again >= 0) {
    // With no command between the two, an edit fixed the code, and that teaches nothing about the command.
    const first = passed.filter((text) => !isVariant(failed, text)).slice(-MAX_STEPS)
    if (first.length === 0) return undefined
    return {
      kind: 'fix',
      summary: `${lead} It passed after ${first.map(quoted).join(', then ')}.`,
      data: { failed, first },
    }
  }
  const instead = passed.find((text) => isVariant(failed, text))
  if (instead === undefined) return undefined
  return { kind: 'fix', summary: `${lead} ${quoted(instead)} worked instead.`, data: { failed, instead } }
}

/** The same job, with other options, behind a wrapper, or by a kindred program such as `python3` for `python`. */
function isVariant(failed: string, passed: string): boolean {
  if (HIDES_STATUS.test(passed) && !HIDES_STATUS.test(failed)) return false
  const [program = '', ...operands] = failed.split(/\s+/).filter((word) => !word.startsWith('-'))
  const words = passed.split(/\s+/)
  const isKin = (word: string): boolean => basename(word).includes(basename(program)) && !operands.includes(word)
  return words.some(isKin) && operands.every((operand) => words.includes(operand))
}

function quoted(command: string): string {
  return `\`${oneLine(command, MAX_COMMAND_CHARS)}\``
}
