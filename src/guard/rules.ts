import type { Effect } from '../shell/effects.ts'
import type { Step } from '../shell/line.ts'
import { isMarked, isUnknown, shown } from '../shell/marks.ts'
import { baseName, child, folded } from '../shell/paths.ts'
import type { Finding } from './finding.ts'
import { matchesPath, matchesText } from './globs.ts'
import type { Situation } from './judgement.ts'
import type { Rule } from './rule.ts'
import type { Ruling } from './ruling.ts'

function isNamed(effect: Effect, name: string): boolean {
  if (effect.kind === 'task' && effect.task === name) return true
  if (effect.kind === 'concern') {
    return effect.concern === name || (name === 'service' && /^(?:change|destroy)$/.test(effect.concern))
  }
  return effect.kind === name
}

/** The real paths that a finding touches, with the spelling that led there. */
export function pathsOf({ effect, places }: Finding): string[] {
  if (!('path' in effect)) return []
  const real = places?.map(({ path, pattern }) => (pattern ? child(path, pattern) : path)) ?? []
  return [...real, folded(effect.path)].map(shown)
}

export const reachesBeneath = ({ effect }: Finding): boolean =>
  effect.kind === 'delete' || (effect.kind === 'read' && effect.how === 'tree')

function globOf(path: string, { root, locations }: Situation): string {
  if (path === '~' || path.startsWith('~/')) return locations.home + path.slice(1)
  if (path.startsWith('/')) return path
  return path.replace(/\/$/, '').includes('/') ? folded(`${root}/${path.replace(/^\.\//, '')}`) : `${root}/**/${path}`
}

/** A rule that loosens must match from the first argument on. One that tightens may match anywhere, in order. */
function matchesCommand({ program, args = [], verdict }: Rule, { argv }: Step): boolean {
  const [name = '', ...given] = argv
  const isLoose = verdict !== 'allow'
  if (program !== undefined && !matchesText(program, isLoose && !program.includes('/') ? baseName(name) : name)) {
    return false
  }
  if (!isLoose) {
    return args.every(
      (pattern, at) => at < given.length && !isMarked(given[at] ?? '') && matchesText(pattern, given[at] ?? ''),
    )
  }
  const words = given.filter((word) => !word.startsWith('-'))
  let from = 0
  return args.every((pattern) => {
    if (pattern.startsWith('-')) return given.some((word) => matchesOption(pattern, word))
    from = words.findIndex((word, at) => at >= from && matchesText(pattern, word)) + 1
    return from > 0
  })
}

function matchesOption(pattern: string, word: string): boolean {
  if (matchesText(pattern, word) || word.startsWith(`${pattern}=`)) return true
  return /^-\w$/.test(pattern) && /^-\w+$/.test(word) && word.includes(pattern.charAt(1))
}

function matchesFinding(rule: Rule, finding: Finding, situation: Situation): boolean {
  if (rule.effect !== undefined && !isNamed(finding.effect, rule.effect)) return false
  if (rule.path === undefined) return true
  const glob = globOf(rule.path, situation)
  if (rule.verdict !== 'allow') return pathsOf(finding).some((path) => matchesPath(glob, path, reachesBeneath(finding)))
  return 'path' in finding.effect && !!finding.places?.every((place) => matchesPath(glob, place.path))
}

const rulingOf = ({ verdict, message, origin }: Rule): Ruling => ({
  verdict,
  reason: `${message ?? `A rule says to ${verdict}${verdict === 'ask' ? ' about' : ''} this.`} (${origin})`,
  firm: verdict !== 'allow',
})

/** The rules that ask about a step or deny it. */
export function tighten(step: Step, findings: readonly Finding[], situation: Situation): Ruling[] {
  return situation.rules.flatMap((rule) => {
    if (rule.verdict === 'allow') return []
    const isAboutEffects = rule.effect !== undefined || rule.path !== undefined
    const isMet = !isAboutEffects || findings.some((finding) => matchesFinding(rule, finding, situation))
    if (isMet && matchesCommand(rule, step)) return [rulingOf(rule)]
    const mayMatch = isMet && rule.args && matchesCommand({ ...rule, args: [] }, step) && step.argv.some(isUnknown)
    return mayMatch
      ? [{ verdict: 'pass', reason: `May match a rule once its arguments are known (${rule.origin}).` } as const]
      : []
  })
}

/** Lifts a ruling that an allow rule covers. Only a rule that names the effect or the path lifts an `ask`. */
export function loosen(ruling: Ruling, finding: Finding, situation: Situation): Ruling {
  if (ruling.verdict === 'allow' || ruling.verdict === 'deny' || ruling.firm || ruling.obstacle === 'hidden') {
    return ruling
  }
  const { effect, step } = finding
  const touchesFile = 'path' in effect && !(effect.kind === 'read' && effect.how === 'handed')
  const skipsHooks = effect.kind === 'concern' && effect.concern === 'skip-hooks'
  const needsNaming = ruling.verdict === 'ask' || touchesFile || skipsHooks
  const rule = situation.rules.find(
    (each) =>
      each.verdict === 'allow' &&
      (!needsNaming || each.effect !== undefined || each.path !== undefined) &&
      matchesCommand(each, step) &&
      matchesFinding(each, finding, situation),
  )
  return rule ? rulingOf(rule) : ruling
}
