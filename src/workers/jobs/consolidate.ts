import { ruleFor, ruleToml, type SuggestedRule, stemOf } from '../../config/suggest.ts'
import { plural } from '../../core/text.ts'
import type { Rule } from '../../guard/rule.ts'
import type { Pattern } from '../../hooks/events.ts'
import { type PastCommand, pastCommands } from '../history/commands.ts'
import type { Report } from '../worker.ts'
import { emptyReport, groupBy, type Job, reportOf } from './job.ts'

/** In any other mode a command that ran shows nothing about what the user wants. */
const PROMPTING_MODES = ['default', 'acceptEdits']
const MAX_PATTERNS = 50

export interface Habit extends Pattern {
  kind: 'always-approved'
  /** There is no rule for a command that is too weighty or too open-ended to allow for good. */
  data: { command: string; approvals: number; rule?: SuggestedRule; toml?: string }
}

export interface ConsolidateReport extends Report {
  /** Commands that the user was asked about. */
  prompts: number
  suggested: number
  patterns: Habit[]
  /** Those that the run before did not have. */
  learned: Habit[]
}

interface Answer {
  stem: string[]
  argv: string[]
  approved: boolean
  /** The guard saw work at risk, which depends on the moment. */
  risky: boolean
}

/** Works everything out from the journal each time, so a second run counts nothing twice. */
export function consolidate(job: Job<ConsolidateReport>): ConsolidateReport {
  const { config, rules } = job.settings
  const prompted = pastCommands(job).filter(({ host, mode, verdict }) => {
    // Codex runs most commands in its sandbox unasked, and the journal can't tell those from the approved ones.
    return host !== 'codex' && PROMPTING_MODES.includes(mode ?? '') && (verdict === 'ask' || verdict === 'pass')
  })
  const answers = prompted.flatMap(answersIn)
  const refusals = answers.filter(({ approved }) => !approved)
  const patterns = [...groupBy(answers, ({ stem }) => stem.join(' ')).values()]
    .filter((group) => group.length >= config.workers.consolidate.min_approvals)
    .filter(([first]) => first && !refusals.some(({ argv }) => startsWith(argv, first.stem)) && !isRuled(first, rules))
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_PATTERNS)
    .map(habitOf)

  const known = new Set(job.previous?.patterns.map(({ data }) => data.command))
  const learned = patterns.filter(({ data }) => !known.has(data.command))
  const suggested = patterns.filter(({ data }) => data.rule).length
  const counts = { prompts: prompted.length, suggested, patterns, learned }
  if (prompted.length === 0) return { ...emptyReport('The journal holds no prompt that you answered here.'), ...counts }

  const summary = `${plural(suggested, 'suggested rule')} from ${plural(prompted.length, 'prompt')}.`
  const advice = suggested > 0 ? ['# Nothing is applied. Copy the rules that you want into config.toml.'] : []
  const details = [
    ...advice,
    ...patterns.flatMap(({ summary, data }) => ['', `# ${summary}`, ...(data.toml?.split('\n') ?? [])]),
  ]
  return { ...reportOf(summary, []), state: suggested > 0 ? 'findings' : 'ok', details, ...counts }
}

/** One for each kind of command in the line that needed the user's word. A command that failed was approved too. */
function answersIn({ parts, outcome }: PastCommand): Answer[] {
  const answers = parts
    .filter(({ text, verdict }) => text && verdict !== 'allow')
    .map(({ text, verdict }) => {
      const argv = text.split(/\s+/)
      return { argv, stem: stemOf(argv), approved: outcome !== 'refused', risky: verdict !== 'pass' }
    })
  return [...new Map(answers.map((answer) => [answer.stem.join(' '), answer])).values()]
}

/** The user has made up their mind already, one way or the other. */
function isRuled({ stem }: Answer, rules: Rule[]): boolean {
  return rules.some(({ program, args = [] }) => {
    const ruled = [program ?? '', ...args]
    return startsWith(stem, ruled) || startsWith(ruled, stem)
  })
}

function habitOf(group: Answer[]): Habit {
  const stem = group[0]?.stem ?? []
  const command = stem.join(' ')
  const rule = group.some(({ risky }) => risky) ? undefined : ruleFor(stem)
  const caveat = rule ? '' : ' It is best decided each time.'
  return {
    kind: 'always-approved',
    summary: `You approved \`${command}\` ${group.length} times, and never refused it.${caveat}`,
    data: { command, approvals: group.length, rule, toml: rule && ruleToml(rule) },
  }
}

function startsWith(words: string[], start: string[]): boolean {
  return start.every((word, at) => words[at] === word)
}
