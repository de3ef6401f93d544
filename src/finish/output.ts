import { stripVTControlCharacters } from 'node:util'
import { maskSecrets } from '../secrets/mask.ts'
import { COMPILERS_AND_LINTERS, DIAGNOSTICS, type Runner, TEST_RUNNERS } from './runners.ts'

/** What a check's own output says of it. */
export interface Reading {
  outcome: keyof Runner
  /** The line that says so. */
  line: string
  /** Whether a test runner said it. */
  ofTests: boolean
}

const LONGEST_SUMMARY = 300

/** The first that any line matches decides: a failure beats a pass, and a compiler's pass is no test's. */
const PRECEDENCE = (
  [
    [TEST_RUNNERS, 'failed'],
    [COMPILERS_AND_LINTERS, 'failed'],
    [TEST_RUNNERS, 'passed'],
    [DIAGNOSTICS, 'failed'],
    [TEST_RUNNERS, 'empty'],
    [COMPILERS_AND_LINTERS, 'passed'],
  ] as const
).map(([runners, outcome]) => {
  const sources = Object.values(runners).flatMap((runner) => runner[outcome]?.source ?? [])
  return { outcome, ofTests: runners === TEST_RUNNERS, pattern: new RegExp(sources.join('|')) }
})

/** Agents pipe most checks through `tail`, which hides their exit status. */
export function readOutput(output: string): Reading | undefined {
  const lines = output.split(/[\r\n]+/).map((line) => stripVTControlCharacters(shorten(line)).trim())
  for (const { outcome, ofTests, pattern } of PRECEDENCE) {
    const line = lines.findLast((line) => pattern.test(line))
    if (line) return { outcome, line, ofTests }
  }
  return undefined
}

/** The line may go to Jev, and half of a secret would not be recognised on the way. */
function shorten(line: string): string {
  return line.length > LONGEST_SUMMARY ? maskSecrets(line).slice(0, LONGEST_SUMMARY) : line
}
