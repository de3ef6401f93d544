import type { Mode } from '../core/events.ts'
import type { Effect, WriteEffect } from '../shell/effects.ts'
import type { Step } from '../shell/line.ts'
import { GUESS } from '../shell/marks.ts'
import { baseName, child } from '../shell/paths.ts'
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

/** A ruling, or a question for git that leads to one. */
export type Answer = Ruling | Stake

export interface Context {
  situation: Situation
  /** Those of the call's findings that may change the disk. */
  active: readonly Finding[]
  order: ReadonlyMap<Finding, number>
}

const EDITING_MODES: readonly (Mode | undefined)[] = ['acceptEdits', 'auto', 'bypassPermissions']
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
