import type { DeleteEffect, ReadEffect, WriteEffect } from '../shell/effects.ts'
import type { Step } from '../shell/line.ts'
import { isPattern, isUnknown, STAR, shown } from '../shell/marks.ts'
import { baseName, child, folded } from '../shell/paths.ts'
import { disturbanceOf } from './disturbance.ts'
import { acceptsEdits, type Context, type Finding } from './finding.ts'
import type { Situation } from './judgement.ts'
import {
  governsAgent,
  holdsCredentials,
  isCredential,
  isGaffers,
  mayMatchProtected,
  protectedRoleOf,
} from './protected.ts'
import { ALLOWED, ask, deny, gravest, pass, type Ruling } from './ruling.ts'
import type { Place } from './survey.ts'
import { isRawDevice, nameOf, projectOf, zoneOf } from './zones.ts'

type FileEffect = ReadEffect | WriteEffect | DeleteEffect

/** These lead somewhere that depends on which process asks. */
const PER_PROCESS = /^\/proc\/(?:$|[^/]+\/(?:cwd|root|fd|task|map_files)\b)|^\/proc$|^\/(?:\.vol|System\/Volumes)\//

const AGENT_FOLDER = /\/\.claude(?:\/[\w-]+)*$/

export const fullPath = ({ path, pattern }: Place): string => (pattern ? child(path, pattern) : path)
export const isEmpty = ({ kind, size }: Place): boolean => kind === 'file' && size === 0
export const label = (path: string, situation: Situation): string => shown(nameOf(path, situation))

/** What holds for a path whichever tool touches it: credentials, start-up files, settings, devices. */
export function ruleOnProtection(
  effect: FileEffect,
  { places = [], step }: Finding,
  situation: Situation,
): Ruling | undefined {
  // An empty folder for the agent's commands or skills changes none of its settings.
  if (step.argv[0] === 'mkdir' && effect.kind === 'write' && effect.how === 'create') {
    if (places.length > 0 && places.every(({ path }) => AGENT_FOLDER.test(path) && !isGaffers(path, situation)))
      return undefined
  }
  const paths = new Set(places.flatMap((place) => [fullPath(place), place.link ?? fullPath(place)]))
  // A copy's own path may be only the folder that it lands in.
  if (effect.kind !== 'write' || !effect.source) paths.add(folded(effect.path))
  const rulings = [...paths].map((path) =>
    effect.kind === 'read'
      ? guardReading(path, effect, step, situation)
      : guardChanging(path, effect.kind === 'write' ? 'change' : 'remove', situation),
  )
  for (const { path, pattern } of places) {
    if (effect.kind !== 'read' && zoneOf(path, situation) === 'system') {
      rulings.push(ask(`Would change ${shown(path)}, which belongs to the system.`))
    } else if (effect.kind === 'read' && !effect.how && pattern === STAR) {
      rulings.push(guardReading(path, { ...effect, how: 'tree' }, step, situation))
    }
  }
  return rulings.some(Boolean) ? gravest(rulings) : undefined
}

function guardReading(path: string, { how }: ReadEffect, step: Step, situation: Situation): Ruling | undefined {
  if (how === 'names' || isLoadedByTask(path, step, situation)) return undefined
  if (isCredential(path, situation)) {
    return {
      ...ask(`Would read ${label(path, situation)}, which holds credentials.`),
      firm: isGaffers(path, situation),
    }
  }
  if (how === 'tree' && holdsCredentials(path, situation)) {
    return ask(`Would read all of ${label(path, situation)}, with the credentials in it.`)
  }
  const isTask = step.frame.origin === 'task' || step.effects.some(({ kind }) => kind === 'task')
  return how === 'handed' && !isTask ? guardChanging(path, 'let a program change', situation) : undefined
}

/** A task loads the project's own `.env` without showing it. */
function isLoadedByTask(path: string, { frame, argv }: Step, situation: Situation): boolean {
  if (!baseName(path).startsWith('.env') || !projectOf(path, situation)) return false
  return frame.origin === 'task' || argv.some((arg) => /^--env-?file/.test(arg))
}

function guardChanging(path: string, verb: string, situation: Situation): Ruling | undefined {
  if (isRawDevice(path)) {
    return verb === 'change' ? deny(`Would overwrite the device ${path}.`) : ask(`Would ${verb} the device ${path}.`)
  }
  const role = protectedRoleOf(path, situation)
  if (!role) return undefined
  return { ...ask(`Would ${verb} ${label(path, situation)}, which is ${role}.`), firm: governsAgent(path, situation) }
}

/** For a container or another machine, where no fact can be had. */
export function ruleOnRemote(effect: FileEffect): Ruling {
  const path = folded(effect.path)
  const name = shown(path.replace('/remote/', ''))
  if (effect.kind === 'read') {
    const isWide = effect.shows !== undefined || (isPattern(path) && effect.how !== 'names')
    return isUnknown(path) || isWide ? pass("Reads files that can't be established.") : ALLOWED
  }
  const isLoss = effect.kind === 'delete' && !effect.movedTo && !/^\/tmp\/[^/]/.test(path)
  return isLoss
    ? ask(`Would delete ${name} on another machine or in a container.`)
    : pass(`Changes ${name} on another machine or in a container.`)
}

export function ruleOnRead(effect: ReadEffect, finding: Finding, context: Context): Ruling[] {
  const { situation } = context
  if (!finding.places || PER_PROCESS.test(effect.path)) {
    return [{ ...pass("Reads a path that can't be established."), obstacle: 'hidden' }]
  }
  return finding.places.map(({ path }) => {
    const zone = zoneOf(path, situation)
    const isOurs = zone === 'project' || zone === 'temporary'
    const isOpen = isOurs || (effect.how !== 'handed' && (zone === 'cache' || zone === 'system'))
    if (!isOpen || (effect.how === 'tree' && /^\/(?:var|run|dev)$/.test(path))) {
      return pass(`Reaches ${label(path, situation)}, outside the project.`)
    }
    return isOurs && disturbanceOf(path, finding, context) === 'link' && effect.how !== 'names'
      ? pass('Reads through a link that the same line makes.')
      : ALLOWED
  })
}

export function isProjectWide({ path, pattern }: Place, situation: Situation): boolean {
  return pattern !== undefined && path === projectOf(path, situation) && mayMatchProtected(pattern)
}

/** Whether a change to the project's files may go ahead in this mode. */
export function ruleOnEdit(place: Place, { step }: Finding, situation: Situation): Ruling {
  if (isProjectWide(place, situation)) {
    return pass("Changes files all over the project, which may include git's and the agent's own.")
  }
  if (acceptsEdits(situation) || step.frame.origin === 'task') return ALLOWED
  return pass(`Changes ${label(fullPath(place), situation)}, and in this mode you approve edits.`)
}
