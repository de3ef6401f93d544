import { DEEP, isPattern, matches } from '../shell/marks.ts'
import { isWithin, overlap, parentOf } from '../shell/paths.ts'
import type { Context, Finding } from './finding.ts'
import type { Place } from './survey.ts'

type Disturbance = 'precious' | 'link' | 'edit' | 'unseen'

const HARMLESS_GIT = /^(?:add|commit|branch|tag|fetch)$/

/** The findings of other steps that may change the disk before this one. */
export function earlier(finding: Finding, { active, order }: Context): Finding[] {
  const position = finding.step.frame.unordered ? Number.POSITIVE_INFINITY : (order.get(finding) ?? 0)
  return active.filter((other) => other.step !== finding.step && (order.get(other) ?? 0) < position)
}

/**
 * How an earlier step of the line may have changed a path, so that the disk no longer tells what is there:
 * by putting something `precious` there, by a `link`, by an `edit`, or in some `unseen` way.
 */
export function disturbanceOf(path: string, finding: Finding, context: Context): Disturbance | undefined {
  let found: 'edit' | 'unseen' | undefined
  for (const { effect, places, others, step } of earlier(finding, context)) {
    if (effect.kind === 'write') {
      // Which names a pattern brings can't be told, so all of the folder that they land in is in doubt.
      const isSpread = effect.source !== undefined && isPattern(effect.source.path)
      const hit = places?.find((place) => overlap(isSpread ? parentOf(place.path) : place.path, path))
      const by = effect.source?.by
      if ((by === 'move' || by === 'link') && (hit || !places || places.some((place) => isCaught(place, finding)))) {
        return by === 'link' || others?.some((moved) => moved.link) ? 'link' : 'precious'
      }
      if (hit && isInCopyOfProject(path, hit, others, finding, context)) return 'link'
      if (!places || (hit && effect.how === 'unpack')) found = 'unseen'
      else if (hit?.kind && effect.how !== 'attributes' && effect.how !== 'create' && effect.how !== 'output') {
        found ??= 'edit'
      }
    } else if (effect.kind === 'git') {
      if (effect.access !== 'reads' && !HARMLESS_GIT.test(effect.action) && !effect.discards) found ??= 'edit'
    } else if ((effect.kind === 'run' || effect.kind === 'unknown') && !step.frame.origin) found = 'unseen'
  }
  return found
}

/** A glob has been matched against the disk as it is, and may later match what an earlier step brings here. */
function isCaught({ path }: Place, { effect }: Finding): boolean {
  if (!('path' in effect) || !isPattern(effect.path) || effect.path.includes(DEEP)) return false
  const names = path.split('/')
  return effect.path.split('/').every((glob, at) => names[at] === undefined || matches(glob, names[at]))
}

/** A copy of the whole project brings its links and its credentials along. To delete one of its entries follows no link. */
function isInCopyOfProject(
  path: string,
  copy: Place,
  sources: Place[] | undefined,
  { effect }: Finding,
  { situation }: Context,
): boolean {
  const reached = effect.kind === 'delete' ? parentOf(parentOf(path)) : path
  return !!sources?.some((source) => source.path === situation.root) && isWithin(reached, copy.path)
}
