import type { DeleteEffect, ReadEffect, WriteEffect } from '../shell/effects.ts'
import { isUnknown, STAR, shown } from '../shell/marks.ts'
import { baseName, child, folded } from '../shell/paths.ts'
import { acceptsEdits, type Context, disturbanceOf, type Finding } from './finding.ts'
import type { Situation } from './judgement.ts'
import { holdsCredentials, isCredential, isGaffers, mayMatchProtected, protectedRoleOf } from './protected.ts'
import { ALLOWED, ask, deny, pass, type Ruling } from './ruling.ts'
import type { Place } from './survey.ts'
import { isRawDevice, nameOf, projectOf, zoneOf } from './zones.ts'

type FileEffect = ReadEffect | WriteEffect | DeleteEffect

/** These lead somewhere that depends on which process asks. */
const PER_PROCESS = /^\/proc\/(?:$|[^/]+\/(?:cwd|root|fd|task|map_files)\b)|^\/proc$|^\/(?:\.vol|System\/Volumes)\//

export const fullPath = ({ path, pattern }: Place): string => (pattern ? child(path, pattern) : path)
export const isEmpty = ({ kind, size }: Place): boolean => kind === 'file' && size === 0
export const label = (path: string, situation: Situation): string => shown(nameOf(path, situation))

/** What holds for a path whichever tool touches it: credentials, start-up files, settings, devices. */
export function ruleOnProtection(
  effect: FileEffect,
  { places, step }: Finding,
  situation: Situation,
): Ruling | undefined {
  if (effect.kind === 'read' && effect.how === 'names') return undefined
  const isTask = step.effects.some((other) => other.kind === 'task') || step.frame.origin === 'task'
  const spelled = effect.kind === 'write' && effect.source ? [] : [folded(effect.path)]
  const paths = new Set([
    ...(places ?? []).flatMap((place) => [fullPath(place), place.link ?? fullPath(place)]),
    ...spelled,
  ])
  for (const path of paths) {
    const name = label(path, situation)
    if (effect.kind === 'read') {
      // A task loads the project's own `.env` without showing it.
      if (isTask && projectOf(path, situation) && baseName(path).startsWith('.env')) continue
      if (isCredential(path, situation))
        return { ...ask(`Would read ${name}, which holds credentials.`), firm: isGaffers(path, situation) }
      if (effect.how === 'tree' && holdsCredentials(path, situation))
        return ask(`Would read all of ${name}, with the credentials in it.`)
      if (effect.how !== 'handed' || isTask) continue
    } else if (isRawDevice(path)) return deny(`Would overwrite the device ${path}.`)
    const role = protectedRoleOf(path, situation)
    const verb = { read: 'hand an unknown program', write: 'change', delete: 'remove' }[effect.kind]
    if (role) return { ...ask(`Would ${verb} ${name}, which is ${role}.`), firm: /Gaffer|agent/.test(role) }
  }
  const system =
    effect.kind === 'read' ? undefined : places?.find((place) => zoneOf(place.path, situation) === 'system')
  if (system) return ask(`Would change ${shown(system.path)}, which belongs to the system.`)
  const searched =
    effect.kind === 'read' &&
    effect.how !== 'handed' &&
    places?.find((place) => place.pattern === STAR && holdsCredentials(place.path, situation))
  return searched ? ask(`Would read all of ${label(searched.path, situation)}, with the credentials in it.`) : undefined
}

/** For a container or another machine, where no fact can be had. */
export function ruleOnRemote(effect: FileEffect): Ruling {
  const path = folded(effect.path)
  const name = shown(path.replace('/remote/', ''))
  if (effect.kind === 'read') return isUnknown(path) ? pass("Reads a path that can't be established.") : ALLOWED
  const isLoss = effect.kind === 'delete' && !effect.movedTo && !/^\/tmp\/[^/]/.test(path)
  return isLoss
    ? ask(`Would delete ${name} on another machine or in a container.`)
    : pass(`Changes ${name} on another machine or in a container.`)
}

export function ruleOnRead(effect: ReadEffect, finding: Finding, context: Context): Ruling[] {
  const { situation } = context
  if (!finding.places || PER_PROCESS.test(effect.path))
    return [{ ...pass("Reads a path that can't be established."), obstacle: 'hidden' }]
  return finding.places.map(({ path }) => {
    const zone = zoneOf(path, situation)
    const isOurs = zone === 'project' || zone === 'temporary'
    const isOpen = isOurs || (effect.how !== 'handed' && (zone === 'cache' || zone === 'system'))
    if (!isOpen || (effect.how === 'tree' && /^\/(?:var|run|dev)$/.test(path)))
      return pass(`Reaches ${label(path, situation)}, outside the project.`)
    return isOurs && disturbanceOf(path, finding, context) === 'link' && effect.how !== 'names'
      ? pass('Reads through a link that the same line makes.')
      : ALLOWED
  })
}

/** Whether a change to the project's files may go ahead in this mode. */
export function ruleOnEdit(place: Place, { step }: Finding, situation: Situation): Ruling {
  if (place.pattern && place.path === projectOf(place.path, situation) && mayMatchProtected(place.pattern)) {
    return pass("Changes files all over the project, which may include git's and the agent's own.")
  }
  if (acceptsEdits(situation) || step.frame.origin === 'task') return ALLOWED
  return pass(`Changes ${label(fullPath(place), situation)}, and in this mode you approve edits.`)
}
