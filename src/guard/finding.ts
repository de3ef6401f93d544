import type { Mode } from '../core/events.ts'
import type { Effect, WriteEffect } from '../shell/effects.ts'
import type { Step } from '../shell/line.ts'
import { DEEP, GUESS, isPattern, matches } from '../shell/marks.ts'
import { baseName, child, isWithin, overlap, parentOf } from '../shell/paths.ts'
import type { Situation } from './judgement.ts'
import type { Stake } from './losses.ts'
import type { Ruling } from './ruling.ts'
import type { Place, Survey } from './survey.ts'

/** One effect of a call, with the places where it really acts. */
export interface Finding {
  step: Step
  effect: Effect
  /** Of its path, or of the folder that it acts in. `undefined` when they can't be established. */
  places: Place[] | undefined
  /** Of the paths that a git command discards, or of what a write copies. */
  others?: Place[]
}

type Disturbance = 'precious' | 'link' | 'edit' | 'unseen'

/** A ruling, or a question for git that leads to one. */
export type Answer = Ruling | Stake

export interface Context {
  situation: Situation
  /** Those of the call's findings that may change the disk. */
  active: readonly Finding[]
  order: ReadonlyMap<Finding, number>
}

const EDITING_MODES: readonly (Mode | undefined)[] = ['acceptEdits', 'auto', 'bypassPermissions']
const HARMLESS_GIT = /^(?:add|commit|branch|tag|fetch)$/
const LOOKING = { follows: true, creates: false }

export const acceptsEdits = ({ mode }: Situation): boolean => EDITING_MODES.includes(mode)
export const isGuessed = (path: string): boolean => path.includes(GUESS)

export async function locate(step: Step, effect: Effect, survey: Survey): Promise<Finding> {
  if (step.frame.remote) return { step, effect, places: [] }
  switch (effect.kind) {
    case 'read':
      return { step, effect, places: await survey.find(effect.path, { ...LOOKING, follows: !effect.stopsAtLinks }) }
    case 'delete':
      return { step, effect, places: await survey.find(effect.path, { follows: false, creates: true }) }
    case 'write':
      return { step, effect, ...(await targetsOf(effect, survey)) }
    case 'run':
      return { step, effect, places: effect.script ? await survey.find(effect.script, LOOKING) : [] }
    case 'task':
    case 'git': {
      const paths =
        effect.kind === 'git' && effect.discards && 'paths' in effect.discards ? effect.discards.paths : undefined
      const [places, ...others] = await Promise.all([
        effect.folder === undefined ? undefined : survey.find(effect.folder, LOOKING),
        ...(paths ?? []).map((path) => survey.find(path, { follows: false, creates: true })),
      ])
      return {
        step,
        effect,
        places,
        others: paths && others.every((each) => each !== undefined) ? others.flat() : undefined,
      }
    }
    default:
      return { step, effect, places: [] }
  }
}

/** What is copied or moved to a folder lands in it under its own name. */
async function targetsOf({ path, source }: WriteEffect, survey: Survey): Promise<Pick<Finding, 'places' | 'others'>> {
  const writing = { follows: true, creates: true }
  const [targets, others] = await Promise.all([
    survey.find(path, writing),
    source && survey.find(source.path, { follows: false, creates: false }),
  ])
  if (!source || !targets || source.path.endsWith('/')) return { places: targets, others }
  const landed = await Promise.all(
    targets.map(async (target) => {
      if (target.kind !== 'dir' || target.pattern) return [target]
      const names = others?.map((other) => other.pattern ?? baseName(other.path))
      const places = await Promise.all(
        names?.map((name) => survey.find(child(target.path, name), writing)) ?? [undefined],
      )
      return places.flat()
    }),
  )
  const places = landed.flat()
  return { places: places.every((place) => place !== undefined) ? places : undefined, others }
}

export function contextOf(findings: readonly Finding[], situation: Situation): Context {
  const active = findings.filter(({ effect }) => /^(?:write|git|run|unknown)$/.test(effect.kind))
  return { situation, active, order: new Map(findings.map((finding, at) => [finding, at])) }
}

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
