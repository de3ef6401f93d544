import type { Trait } from '../core/subscription.ts'
import { oneLine } from '../core/text.ts'
import { isWorthShowing, toPart } from '../shell/analyse.ts'
import { describeEffect, type Effect } from '../shell/effects.ts'
import type { Step } from '../shell/line.ts'
import { isMarked, shown } from '../shell/marks.ts'
import type { Finding } from './finding.ts'
import type { JudgedPart, Judgement, Situation } from './judgement.ts'
import { isCredential } from './protected.ts'
import { pass, type Ruling, sentence } from './ruling.ts'
import type { Place } from './survey.ts'
import { zoneOf } from './zones.ts'

export interface JudgedStep {
  step: Step
  ruling: Ruling
}

export const MAX_REASON_LENGTH = 400
const MAX_PARTS = 100
const MAX_ASSIGNMENTS = 500
const MAX_ASSIGNMENT_LENGTH = 4000
const MAX_SCRIPT_BYTES = 20_000
const WORKTREE_ACTION = /^(?:stash|reset|clean|switch|checkout|restore)$/

/** Puts the answer into the plain form that others get. `ban` says why nobody may allow the call. */
export function conclude(
  ruling: Ruling,
  ban: string | undefined,
  judged: readonly JudgedStep[],
  findings: readonly Finding[],
  situation: Situation,
): Judgement {
  const { verdict, reason } = ruling.verdict === 'allow' && ban ? pass(ban) : ruling
  const traits = traitsOf(findings)
  if (ruling.obstacle === 'unknown' && !ban) traits.push('unknown')
  return {
    verdict,
    reason: oneLine(reason || summaryOf(findings), MAX_REASON_LENGTH),
    allowable: !ban,
    traits,
    parts: partsOf(judged),
    changes: pathsWhere(findings, isChanged),
    creates: pathsWhere(findings, isMade),
    scripts: pathsWhere(findings, (effect, place) => effect.kind === 'run' && isShareable(place, situation)),
    assigned: assignedIn(judged),
  }
}

function assignedIn([first]: readonly JudgedStep[]): string[] | undefined {
  const assigned = [...(first?.step.frame.line.assigned ?? [])].filter((each) => each.length <= MAX_ASSIGNMENT_LENGTH)
  return assigned.length > 0 ? assigned.slice(0, MAX_ASSIGNMENTS).map(shown) : undefined
}

function pathsWhere(findings: readonly Finding[], isWanted: (effect: Effect, place: Place) => boolean): string[] {
  const paths = new Set<string>()
  for (const { effect, places = [] } of findings) {
    for (const place of places) if (isWanted(effect, place) && !isMarked(place.path)) paths.add(place.path)
  }
  return [...paths]
}

function isChanged(effect: Effect, place: Place): boolean {
  if (effect.kind !== 'write') return effect.kind === 'delete'
  return effect.how !== 'create' || place.kind !== 'dir'
}

/** What is moved or linked to a place was not made there, and deleting it may lose work. */
function isMade(effect: Effect, place: Place): boolean {
  return effect.kind === 'write' && !place.kind && (effect.source?.by ?? 'copy') === 'copy'
}

function isShareable({ path, kind, size = 0 }: Place, situation: Situation): boolean {
  const isLocal = ['project', 'temporary'].includes(zoneOf(path, situation))
  return kind === 'file' && size <= MAX_SCRIPT_BYTES && isLocal && !isCredential(path, situation)
}

function traitsOf(findings: readonly Finding[]): Trait[] {
  const traits = new Set<Trait>()
  for (const { effect, step } of findings) {
    if (effect.kind === 'task' && effect.heavy) traits.add('heavy')
    if (step.frame.remote) continue
    if (effect.kind === 'write' || effect.kind === 'delete') traits.add('writes')
    if (effect.kind === 'git' && effect.access !== 'reads' && WORKTREE_ACTION.test(effect.action)) {
      traits.add('worktree')
    }
  }
  return [...traits]
}

/** A loop repeats its parts, and a script may have very many. Those that aren't allowed are kept first. */
function partsOf(judged: readonly JudgedStep[]): JudgedPart[] {
  const parts = new Map<unknown, JudgedPart>()
  for (const { step, ruling } of judged) {
    const room = ruling.verdict === 'allow' ? MAX_PARTS / 2 : MAX_PARTS
    if (parts.size >= room || (!isWorthShowing(step) && ruling.verdict === 'allow')) continue
    const part = { verdict: ruling.verdict, reason: ruling.reason, ...toPart(step) }
    parts.set(step.frame.unordered ? JSON.stringify(part) : step, part)
  }
  return [...parts.values()]
}

function summaryOf(findings: readonly Finding[]): string {
  const phrases = new Set<string>()
  for (const { effect, step } of findings) {
    const phrase = step.frame.origin === 'task' ? undefined : phraseFor(effect)
    if (phrase) phrases.add(phrase)
  }
  return phrases.size > 0 ? sentence([...phrases].join(', ')) : 'Only reads.'
}

function phraseFor(effect: Effect): string | undefined {
  switch (effect.kind) {
    case 'read':
      return undefined
    case 'write':
      return effect.how === 'format' ? undefined : 'writes files without losing work'
    case 'delete':
      return effect.movedTo ? undefined : 'deletes nothing that would be missed'
    case 'git':
      return effect.access === 'reads' ? undefined : `does local git work (${effect.action})`
    default:
      return shown(describeEffect(effect))
  }
}
