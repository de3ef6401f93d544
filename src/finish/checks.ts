import type { ToolResult } from '../core/events.ts'
import type { Effect, Part } from '../shell/effects.ts'
import { readOutput } from './output.ts'

export interface Check {
  command: string
  kind: 'test' | 'build' | 'lint'
  /** `empty`: no tests ran. `unclear`: neither the status nor the output tells. */
  outcome: 'passed' | 'failed' | 'empty' | 'unclear'
  /** The line of output that tells. */
  summary?: string
}

const KINDS = ['test', 'build', 'lint'] as const
/** A second command, once `2>&1` and a leading `cd` are taken away. */
const ANOTHER_COMMAND = /[|;&\n]/

/** `bin/ci`, `docker compose run tests`, `gh run watch`. */
const NAMES_A_CHECK = /(?<![a-z])(?:tests?|specs?|checks?|verify|validate|lint|ci|qa|e2e|pre-commit|gh run)(?![a-z])/i
/** The guard takes such a task for a lint, but it often runs the tests as well. */
const CATCH_ALL = /\b(?:make|just|task|run|yarn|pnpm) (?:check|validate|verify)(?![\w:-])/

export const hasEffect = (parts: readonly Part[], ...kinds: Effect['kind'][]): boolean =>
  parts.some(({ effects }) => effects.some(({ kind }) => kinds.includes(kind)))

const isTask = ({ effects }: Part, task: string): boolean =>
  effects.some((effect) => effect.kind === 'task' && effect.task === task)

/** The check that a command was, if it was one, with its real result. */
export function checkOf(command: string, parts: readonly Part[], result: ToolResult): Check | undefined {
  const declared = KINDS.find((kind) => parts.some((part) => isTask(part, kind)))
  // A script of the project's may run the tests, but `cat` of an old log or a look at CI does not.
  const mayRunTests = hasEffect(parts, 'run', 'unknown') && !hasEffect(parts, 'network', 'service')
  const reading = declared || mayRunTests ? readOutput(result.output) : undefined
  const kind = reading?.ofTests ? 'test' : declared
  if (!kind) return undefined

  // With the work stashed, a run says how things were before.
  if (result.background || /\bgit stash\b/.test(command)) return { command, kind, outcome: 'unclear' }
  const failedByStatus = !result.ok && isStatusOfCheck(command, parts)
  if (reading && !(failedByStatus && reading.outcome === 'passed')) {
    return { command, kind, outcome: reading.outcome, summary: reading.line }
  }
  if (failedByStatus) return { command, kind, outcome: 'failed' }
  return { command, kind, outcome: result.ok && isStatusOfCheck(command, parts) ? 'passed' : 'unclear' }
}

/** Whether a command that succeeded may, by its name, have run checks of any kind. `check` is what it is known to be. */
export function mayCoverAll(parts: readonly Part[], check: Check | undefined): boolean {
  if (check) return check.outcome === 'passed' && CATCH_ALL.test(check.command)
  const isOpaque = (part: Part): boolean =>
    hasEffect([part], 'run', 'unknown', 'service', 'concern') || isTask(part, 'format')
  return parts.some((part) => isOpaque(part) && NAMES_A_CHECK.test(part.argv.join(' ')))
}

/** `npm test | grep FAIL` fails when the tests pass, and `npm test && git commit` may fail for git's reasons. */
function isStatusOfCheck(command: string, parts: readonly Part[]): boolean {
  const bare = command.trim().replace(/^cd [^|;&\n]+&&|\d?>&\d|&>/g, '')
  if (!ANOTHER_COMMAND.test(bare)) return true
  const last = parts.at(-1)
  return !ANOTHER_COMMAND.test(bare.replaceAll('&&', '')) && KINDS.some((kind) => last && isTask(last, kind))
}
