import type { Trait } from '../core/subscription.ts'
import { messageOf, oneLine } from '../core/text.ts'
import { isWorthShowing, toPart, trace } from '../shell/analyse.ts'
import { describeEffect, type Effect } from '../shell/effects.ts'
import type { Step } from '../shell/line.ts'
import { isMarked, UNKNOWN } from '../shell/marks.ts'
import type { Facts } from './facts.ts'
import { ruleOnProtection } from './files.ts'
import { type Finding, locate } from './finding.ts'
import { touchedHostRule } from './host-rules.ts'
import type { JudgedPart, Judgement, Situation } from './judgement.ts'
import { type Stake, settle } from './losses.ts'
import { ruleOn } from './policy.ts'
import { isCredential } from './protected.ts'
import { Repositories } from './repository.ts'
import { loosen, tighten } from './rules.ts'
import { ALLOWED, gravest, pass, type Ruling, sentence } from './ruling.ts'
import { Survey } from './survey.ts'
import { COMMAND_TOOLS, FILE_TOOLS, stepOfFileTool } from './tools.ts'
import { zoneOf } from './zones.ts'

export const GUARDED_TOOLS: readonly string[] = [...COMMAND_TOOLS, ...Object.keys(FILE_TOOLS)]

interface Call {
  name: string
  input: Record<string, unknown>
}

/** Scripts that run scripts are followed this deep. */
const MAX_READING_ROUNDS = 5
const MAX_FILES = 100
const MAX_EFFECTS = 2000
const MAX_PARTS = 100
const MAX_SCRIPT_BYTES = 20_000
const MAX_REASON_LENGTH = 400
const WORKTREE_ACTION = /^(?:stash|reset|clean|switch|checkout|restore)$/

/** Judges one tool call. It never rejects: what can't be judged is a pass. */
export async function judgeCall(call: Call, situation: Situation, facts: Facts): Promise<Judgement> {
  try {
    const survey = new Survey(situation, facts)
    const { command } = call.input
    const isCommand = COMMAND_TOOLS.includes(call.name)
    if (isCommand && typeof command !== 'string') return noOpinion('The call has no command.')
    const text = isCommand ? String(command) : ''
    const steps = isCommand ? await stepsOf(text, situation, facts, survey) : [stepOfFileTool(call, situation)]
    const effects = steps.flatMap((step) => step.effects.map((effect) => ({ step, effect })))
    const findings = await Promise.all(
      effects.slice(0, MAX_EFFECTS).map(({ step, effect }) => locate(step, effect, survey)),
    )
    const rulings = isCommand
      ? await ruleOnCommand(findings, situation, facts)
      : findings.map((finding) => ruleOnFileTool(finding, situation))

    const byStep = new Map(steps.map((step) => [step, { findings: [] as Finding[], rulings: [] as Ruling[] }]))
    for (const [at, finding] of findings.entries()) {
      byStep.get(finding.step)?.findings.push(finding)
      byStep.get(finding.step)?.rulings.push(loosen(rulings[at] ?? ALLOWED, finding, situation))
    }
    const judged = [...byStep].map(([step, own]) => ({
      step,
      ruling: gravest([...tighten(step, own.findings, situation), ...own.rulings]),
    }))
    const limit = effects.length > MAX_EFFECTS ? pass('The command does too many things to judge.') : undefined
    const hostRule = touchedHostRule({ tool: call.name, command: text, steps, findings }, situation)
    const ban = hostRule ? `Your rule ${hostRule.rule} decides this.` : modeBan(situation)
    const empty =
      steps.length === 0 || !isCommand
        ? pass(isCommand ? 'The command is empty.' : 'Touches no protected path.')
        : undefined
    return conclude(gravest([...judged.map(({ ruling }) => ruling), limit, empty]), ban, judged, findings, situation)
  } catch (error) {
    return noOpinion(`The call could not be judged: ${oneLine(messageOf(error), MAX_REASON_LENGTH)}`)
  }
}

function noOpinion(reason: string): Judgement {
  return { verdict: 'pass', reason, allowable: false, traits: [], parts: [], changes: [], creates: [], scripts: [] }
}

/** Analyses the command, and again whenever a file that it asked for turns out to exist. */
async function stepsOf(command: string, situation: Situation, facts: Facts, survey: Survey): Promise<Step[]> {
  const files = new Map<string, string | undefined>()
  const where = { cwd: situation.cwd, home: situation.locations.home, root: situation.root, files }
  for (let round = 0; ; round += 1) {
    const line = trace(command, where)
    if (line.wanted.size === 0) return line.steps
    if (round === MAX_READING_ROUNDS || files.size + line.wanted.size > MAX_FILES) {
      const effects: Effect[] = [{ kind: 'unknown', why: 'runs too many scripts to follow' }]
      return [...line.steps, { argv: [], effects, frame: { line, depth: 0 } }]
    }
    // The paths are looked up in the same round as the files are read.
    for (const step of line.steps.slice(0, MAX_PARTS))
      for (const effect of step.effects) locate(step, effect, survey).catch(() => {})
    const texts = await Promise.all([...line.wanted].map(async (path) => [path, await facts.read(path)] as const))
    for (const [path, text] of texts) files.set(path, text !== undefined && isMarked(text) ? UNKNOWN : text)
    if (texts.every(([, text]) => text === undefined)) return line.steps
  }
}

async function ruleOnCommand(findings: readonly Finding[], situation: Situation, facts: Facts): Promise<Ruling[]> {
  const repositories = new Repositories(facts, situation.locations.home.startsWith('/Users/'))
  const context = { situation, findings }
  const pending = findings.map((finding) => ruleOn(finding, context, repositories))
  const stakes = pending.flat().filter((answer): answer is Stake => !!answer && 'states' in answer)
  const settled = stakes.length > 0 ? await settle(stakes, repositories, situation) : undefined
  const rulings: Ruling[] = []
  for (const answers of pending) {
    const own: (Ruling | undefined)[] = []
    for (const answer of answers)
      own.push(answer instanceof Promise ? await answer : answer && 'states' in answer ? settled?.get(answer) : answer)
    rulings.push(gravest(own))
  }
  return rulings
}

function ruleOnFileTool(finding: Finding, situation: Situation): Ruling {
  const { effect } = finding
  return ('path' in effect && ruleOnProtection(effect, finding, situation)) || pass('Touches no protected path.')
}

function modeBan({ mode }: Situation): string | undefined {
  if (mode === undefined) return 'The permission mode is not known yet, so nothing is allowed.'
  return mode === 'plan' || mode === 'dontAsk' ? `Nothing is allowed in ${mode} mode.` : undefined
}

function conclude(
  ruling: Ruling,
  ban: string | undefined,
  judged: readonly { step: Step; ruling: Ruling }[],
  findings: readonly Finding[],
  situation: Situation,
): Judgement {
  const { verdict, reason } = ruling.verdict === 'allow' && ban ? pass(ban) : ruling
  const changed = findings.flatMap(({ effect, places }) =>
    effect.kind === 'write' || effect.kind === 'delete' ? (places ?? []).map((place) => ({ effect, place })) : [],
  )
  const known = changed.filter(({ place }) => !isMarked(place.path))
  // What is moved or linked here was not made by this conversation.
  const made = known.filter(
    ({ effect, place }) => !place.kind && effect.kind === 'write' && (effect.source?.by ?? 'copy') === 'copy',
  )
  const traits = traitsOf(findings)
  if (ruling.obstacle === 'unknown' && !ban) traits.push('unknown')
  return {
    verdict,
    reason: oneLine(reason || summaryOf(findings), MAX_REASON_LENGTH),
    allowable: !ban,
    traits,
    parts: partsOf(judged),
    changes: [...new Set(known.map(({ place }) => place.path))],
    creates: [...new Set(made.map(({ place }) => place.path))],
    scripts: scriptsOf(findings, situation),
  }
}

function traitsOf(findings: readonly Finding[]): Trait[] {
  const traits = new Set<Trait>()
  for (const { effect, step } of findings) {
    if (effect.kind === 'task' && effect.heavy) traits.add('heavy')
    if (step.frame.remote) continue
    if (effect.kind === 'write' || effect.kind === 'delete') traits.add('writes')
    if (
      effect.kind === 'git' &&
      effect.access !== 'reads' &&
      (WORKTREE_ACTION.test(effect.action) || step.argv.includes('--autostash'))
    )
      traits.add('worktree')
  }
  return [...traits]
}

/** A loop repeats its parts, and a script may have very many. The gravest are kept. */
function partsOf(judged: readonly { step: Step; ruling: Ruling }[]): JudgedPart[] {
  const seen = new Set<string>()
  const parts = judged.flatMap(({ step, ruling }) => {
    if (!isWorthShowing(step) && ruling.verdict === 'allow') return []
    const part = { ...toPart(step), verdict: ruling.verdict, reason: ruling.reason }
    if (!step.frame.unordered) return [part]
    const key = JSON.stringify(part)
    return seen.has(key) ? [] : seen.add(key) && [part]
  })
  return parts.length > MAX_PARTS
    ? parts.filter((part, at) => at < MAX_PARTS / 2 || part.verdict !== 'allow').slice(0, MAX_PARTS)
    : parts
}

function scriptsOf(findings: readonly Finding[], situation: Situation): string[] {
  const places = findings.flatMap(({ effect, places }) => (effect.kind === 'run' ? (places ?? []) : []))
  const shareable = places.filter(
    ({ path, kind, size = 0 }) =>
      kind === 'file' &&
      size <= MAX_SCRIPT_BYTES &&
      !isCredential(path, situation) &&
      /project|temporary/.test(zoneOf(path, situation)),
  )
  return [...new Set(shareable.map((place) => place.path))]
}

function summaryOf(findings: readonly Finding[]): string {
  const phrases = new Set<string>()
  for (const { effect, step } of findings) {
    if (step.frame.origin === 'task' || effect.kind === 'read') continue
    if (effect.kind === 'write') phrases.add('writes files without losing work')
    else if (effect.kind === 'delete')
      phrases.add(effect.movedTo ? 'moves files' : 'deletes nothing that would be missed')
    else if (effect.kind === 'git') effect.access !== 'reads' && phrases.add(`does local git work (${effect.action})`)
    else phrases.add(describeEffect(effect))
  }
  return phrases.size > 0 ? sentence([...phrases].join(', ')) : 'Only reads.'
}
