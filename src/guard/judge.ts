import { messageOf, oneLine } from '../core/text.ts'
import { trace } from '../shell/analyse.ts'
import type { Step } from '../shell/line.ts'
import { isMarked, UNKNOWN } from '../shell/marks.ts'
import { conclude, type JudgedStep, MAX_REASON_LENGTH } from './conclusion.ts'
import { addExposures } from './exposures.ts'
import type { Facts } from './facts.ts'
import { type Finding, locate } from './finding.ts'
import { touchedHostRule } from './host-rules.ts'
import type { Judgement, Situation } from './judgement.ts'
import { ruleOnCommand, ruleOnFileTool } from './policy.ts'
import { loosen, tighten } from './rules.ts'
import { ALLOWED, gravest, pass, type Ruling } from './ruling.ts'
import { Survey } from './survey.ts'
import { COMMAND_TOOLS, FILE_TOOLS, type GuardedCall, stepOfFileTool } from './tools.ts'

export const GUARDED_TOOLS: readonly string[] = [...COMMAND_TOOLS, ...Object.keys(FILE_TOOLS)]

/** Scripts that run scripts are followed this deep. */
const MAX_READING_ROUNDS = 7
const MAX_FILES = 200
const MAX_EFFECTS = 1000

/** Judges one tool call. It never rejects: what can't be judged is a pass. */
export async function judgeCall(call: GuardedCall, situation: Situation, facts: Facts): Promise<Judgement> {
  try {
    return await judge(call, situation, facts)
  } catch (error) {
    const reason = oneLine(`The call could not be judged: ${messageOf(error)}`, MAX_REASON_LENGTH)
    return { verdict: 'pass', reason, allowable: false, traits: [], parts: [], changes: [], creates: [], scripts: [] }
  }
}

async function judge(call: GuardedCall, situation: Situation, facts: Facts): Promise<Judgement> {
  const isCommand = COMMAND_TOOLS.includes(call.name)
  const command = isCommand ? call.input.command : ''
  if (typeof command !== 'string') throw new Error('it has no command.')

  const survey = new Survey(situation, facts)
  const steps = isCommand ? await stepsOf(command, situation, facts, survey) : [stepOfFileTool(call, situation)]
  const [first, isExposing] = await Promise.all([
    findingsOf(steps, survey),
    addExposures(steps, survey, situation, facts),
  ])
  const { findings, isCutShort } = isExposing ? await findingsOf(steps, survey) : first
  const rulings = isCommand
    ? await ruleOnCommand(findings, situation, facts)
    : findings.map((finding) => ruleOnFileTool(finding, situation))
  const judged = applyRules(steps, findings, rulings, situation)

  const overall = judged.map(({ ruling }) => ruling)
  if (isCutShort) overall.push(pass('The command does too many things to judge.'))
  if (steps.length === 0) overall.push(pass('The command is empty.'))
  const hostRule = touchedHostRule({ tool: call.name, command, steps, findings }, situation)
  const ban = hostRule ? `Your rule ${hostRule.rule} decides this.` : banOf(call, situation)
  // Whether a file tool may run is for the host's own permissions to say.
  if (!isCommand) overall.push(pass('Touches no protected path.'))
  return conclude(gravest(overall), ban, judged, findings, situation)
}

/** Analyses the command, and again whenever a file that it asked for turns out to exist. */
async function stepsOf(command: string, situation: Situation, facts: Facts, survey: Survey): Promise<Step[]> {
  const files = new Map<string, string | undefined>()
  const where = { cwd: situation.cwd, home: situation.locations.home, root: situation.root, files }
  for (let round = 0; ; round += 1) {
    const line = trace(command, where)
    survey.expectsWrites = line.written.size > 0
    if (line.wanted.size === 0) return line.steps
    if (round === MAX_READING_ROUNDS || files.size + line.wanted.size > MAX_FILES) {
      line.giveUp('runs too many scripts to follow')
      return line.steps
    }
    // The survey remembers, so looking the paths up now saves a round later.
    const [texts] = await Promise.all([
      Promise.all([...line.wanted].map(async (path) => [path, await contentOf(path, facts)] as const)),
      findingsOf(line.steps, survey),
    ])
    for (const [path, text] of texts) {
      files.set(path, text !== undefined && isMarked(text) ? UNKNOWN : text?.replace(/^\ufeff/, ''))
    }
    if (texts.every(([, text]) => text === undefined)) return line.steps
  }
}

async function contentOf(path: string, facts: Facts): Promise<string | undefined> {
  if (!path.endsWith('/')) return facts.read(path)
  const folders = (await facts.list(path.slice(0, -1)))?.filter(({ kind }) => kind !== 'file')
  return folders?.map(({ name }) => name).join('/')
}

async function findingsOf(
  steps: readonly Step[],
  survey: Survey,
): Promise<{ findings: Finding[]; isCutShort: boolean }> {
  const all = steps.flatMap((step) => step.effects.map((effect) => ({ step, effect })))
  const isCutShort = all.length > MAX_EFFECTS
  // Padding must not hide what comes last.
  if (isCutShort) all.splice(MAX_EFFECTS / 2, all.length - MAX_EFFECTS)
  return { findings: await Promise.all(all.map(({ step, effect }) => locate(step, effect, survey))), isCutShort }
}

/** Gives each step the gravest ruling of its findings, after the user's rules have had their say. */
function applyRules(
  steps: readonly Step[],
  findings: readonly Finding[],
  rulings: readonly Ruling[],
  situation: Situation,
): JudgedStep[] {
  let next = 0
  return steps.map((step) => {
    const start = next
    while (findings[next]?.step === step) next += 1
    const own = findings.slice(start, next)
    const loosened = own.map((finding, at) => loosen(rulings[start + at] ?? ALLOWED, finding, situation))
    return { step, ruling: gravest([...tighten(step, own, situation), ...loosened]) }
  })
}

/** Why nobody may allow this call. */
function banOf({ input }: GuardedCall, { mode }: Situation): string | undefined {
  if (input.dangerouslyDisableSandbox) return 'Leaving the sandbox is for you to allow.'
  if (mode === undefined) return 'The permission mode is not known yet, so nothing is allowed.'
  return mode === 'plan' || mode === 'dontAsk' ? `Nothing is allowed in ${mode} mode.` : undefined
}
