import type { DeleteEffect, ReadEffect, WriteEffect } from '../shell/effects.ts'
import { isUnknown, STAR, shown } from '../shell/marks.ts'
import { baseName, child, folded, isWithin } from '../shell/paths.ts'
import { isBuildOutput } from './disposable.ts'
import { type Answer, acceptsEdits, type Context, disturbanceOf, type Finding, isGuessed } from './finding.ts'
import type { Situation } from './judgement.ts'
import { stakeIn } from './losses.ts'
import { holdsCredentials, isCredential, isGaffers, mayMatchProtected, protectedRoleOf } from './protected.ts'
import { ALLOWED, ask, deny, pass, type Ruling } from './ruling.ts'
import type { Place } from './survey.ts'
import { isRawDevice, isTemporaryRoot, nameOf, projectOf, vitalRoleOf, zoneOf } from './zones.ts'

type FileEffect = ReadEffect | WriteEffect | DeleteEffect

/** These lead somewhere that depends on which process asks. */
const PER_PROCESS = /^\/proc\/(?:$|[^/]+\/(?:cwd|root|fd|task|map_files)\b)|^\/proc$|^\/(?:\.vol|System\/Volumes)\//

const fullPath = ({ path, pattern }: Place): string => (pattern ? child(path, pattern) : path)
const isEmpty = ({ kind, size }: Place): boolean => kind === 'file' && size === 0
const label = (path: string, situation: Situation): string => shown(nameOf(path, situation))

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

function ruleOnEdit(place: Place, { step }: Finding, situation: Situation): Ruling {
  if (place.pattern && place.path === projectOf(place.path, situation) && mayMatchProtected(place.pattern)) {
    return pass("Changes files all over the project, which may include git's and the agent's own.")
  }
  if (acceptsEdits(situation) || step.frame.origin === 'task') return ALLOWED
  return pass(`Changes ${label(fullPath(place), situation)}, and in this mode you approve edits.`)
}

export function ruleOnWrite(effect: WriteEffect, finding: Finding, context: Context): Answer[] {
  const { places, others, step } = finding
  const { situation } = context
  if (!places) {
    const isLoss = !effect.how && !step.frame.origin && !/^\/tmp\//.test(effect.path)
    return [
      isLoss
        ? ask(`Would overwrite ${shown(effect.path)}, a path that can't be established.`)
        : { ...pass("Writes to a path that can't be established."), obstacle: 'hidden' },
    ]
  }
  const answers = places.map((place) => ruleOnWriteTo(place, effect, finding, context))
  const hides = (place: Place): boolean =>
    zoneOf(place.path, situation) !== 'project' || isBuildOutput(nameOf(place.path, situation), true)
  // What is moved among things that may be deleted freely is as good as deleted.
  if (effect.source?.by === 'move' && places.some(hides) && !others?.every(hides))
    answers.push(pass('Moves work to where it could be cleared away.'))
  return answers
}

function ruleOnWriteTo(place: Place, { how, path: spelled }: WriteEffect, finding: Finding, context: Context): Answer {
  const { situation } = context
  const zone = zoneOf(place.path, situation)
  const name = label(fullPath(place), situation)
  const vital = vitalRoleOf(place.among ?? place.path, situation)
  if (vital && how === 'attributes') return ask(`Would change the attributes of ${vital}.`)
  const disturbance = disturbanceOf(place.path, finding, context)
  if (disturbance === 'precious' && !how) return ask(`Would overwrite ${name}, where the same line moves something.`)
  if (disturbance === 'link') return pass('Writes through a link that the same line makes.')
  if (zone === 'temporary')
    return isWithin(situation.root, place.path) && how !== 'unpack' && how !== 'create'
      ? pass(`Changes ${name}, which holds the project.`)
      : ALLOWED
  if (zone !== 'project') {
    const isLoss = !how && !situation.created?.has(place.path)
    return isLoss ? ask(`Would overwrite ${name}, outside the project.`) : pass(`Changes ${name}, outside the project.`)
  }
  if (isGuessed(spelled)) return pass(`Writes to a path that is probably ${name}.`)
  if (how === 'format' || (how === 'create' && place.kind === 'dir')) return ALLOWED
  if (how === 'unpack')
    return place.kind
      ? pass(`Writes files into ${name} that may replace others.`)
      : ruleOnEdit(place, finding, situation)

  const isTask = how === 'output' || finding.step.frame.origin === 'task'
  const edit = isTask ? ALLOWED : ruleOnEdit(place, finding, situation)
  if ((how && how !== 'output') || !place.kind || isEmpty(place)) return edit
  if (place.kind === 'file' && situation.created?.has(place.path)) return edit
  const stake = { ...stakeIn(place, 'overwrite', edit), ifOutput: ALLOWED }
  if (!isTask) return stake
  // The usual places for output need no look at git.
  if (how === 'output' && isBuildOutput(name, true) && !/^lib\b/.test(name)) return ALLOWED
  return { ...stake, ifIgnored: ALLOWED, ifUntracked: pass(`Writes output over ${name}, which git doesn't ignore.`) }
}

export function ruleOnDelete(effect: DeleteEffect, finding: Finding, context: Context): Answer[] {
  if (!finding.places)
    return [ask(`Would ${effect.movedTo ? 'move' : 'delete'} ${shown(effect.path)}, a path that can't be established.`)]
  const answers = finding.places.map((place) => ruleOnDeleteOf(place, effect, finding, context))
  return isGuessed(effect.path) ? [...answers, pass('Deletes a path that depends on the environment.')] : answers
}

function ruleOnDeleteOf(
  place: Place,
  { movedTo, recursive }: DeleteEffect,
  finding: Finding,
  context: Context,
): Answer {
  const { situation } = context
  const { root, created, locations } = situation
  const name = label(fullPath(place), situation)
  const verb = movedTo ? 'move' : 'delete'
  const takesAll = !place.pattern || place.pattern === STAR
  const vital = takesAll && (vitalRoleOf(place.path, situation) ?? (place.among && vitalRoleOf(place.among, situation)))
  if (vital) return deny(`Would ${verb} ${vital}.`)
  if (takesAll && isWithin(root, place.path)) return ask(`Would ${verb} the whole project.`)
  if (takesAll && [locations.config, locations.state].some((own) => isWithin(own, place.path))) {
    return { ...ask(`Would ${verb} ${name}, which holds Gaffer's own setup.`), firm: true }
  }
  const disturbance = disturbanceOf(place.path, finding, context)
  if (!movedTo && (disturbance === 'precious' || disturbance === 'link'))
    return ask(`Would delete ${name}, where the same line puts something first.`)

  const zone = zoneOf(place.path, situation)
  if (zone === 'temporary') {
    if (takesAll && isTemporaryRoot(place.among ?? place.path))
      return ask('Would empty the temporary folder, which other programs use.')
    return isWithin(root, place.path) || (place.pattern && isTemporaryRoot(place.path))
      ? pass(`Deletes ${name}, among other programs' files.`)
      : ALLOWED
  }
  if (zone !== 'project') {
    const isSpared =
      movedTo ||
      zone === 'cache' ||
      (place.kind === 'file' && created?.has(place.path)) ||
      /^~\/(?:\.cache|Library\/Caches)\/./.test(name)
    return isSpared ? pass(`Removes ${name}, outside the project.`) : ask(`Would delete ${name}, outside the project.`)
  }

  const edit = ruleOnEdit(place, finding, situation)
  // A link holds nothing of its own.
  if (movedTo || place.link) return edit
  const mayBeOutput = isBuildOutput(name, true)
  const doubt =
    disturbance && !(disturbance === 'edit' && !place.kind && mayBeOutput)
      ? ask(`Would delete ${name}, which an earlier step may have changed.`)
      : undefined
  if (!place.kind) {
    // A folder that isn't where the agent thinks it is suggests that the shell isn't either.
    const usual = recursive ? pass(`Deletes the folder ${name}, which isn't there.`) : edit
    return isBuildOutput(name, false) ? ALLOWED : (doubt ?? (mayBeOutput ? ALLOWED : usual))
  }
  if (place.kind === 'file' && (created?.has(place.path) || (isEmpty(place) && !doubt)))
    return created?.has(place.path) ? ALLOWED : edit
  return {
    ...stakeIn(place, 'delete', doubt ?? edit),
    ifOutput: place.pattern && edit.reason.includes('all over') ? edit : ALLOWED,
  }
}
