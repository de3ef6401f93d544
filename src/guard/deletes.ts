import type { DeleteEffect } from '../shell/effects.ts'
import { STAR, shown } from '../shell/marks.ts'
import { isWithin } from '../shell/paths.ts'
import { isBuildOutput } from './disposable.ts'
import { disturbanceOf, earlier } from './disturbance.ts'
import { fullPath, isEmpty, isProjectWide, label, ruleOnEdit } from './files.ts'
import { type Answer, type Context, type Finding, isGuessed } from './finding.ts'
import type { Situation } from './judgement.ts'
import { stakeIn } from './losses.ts'
import { ownPlacesOf } from './protected.ts'
import { ALLOWED, ask, deny, pass } from './ruling.ts'
import type { Place } from './survey.ts'
import { isTemporaryRoot, vitalRoleOf, zoneOf } from './zones.ts'

export function ruleOnDelete(effect: DeleteEffect, finding: Finding, context: Context): Answer[] {
  if (!finding.places) {
    return [ask(`Would ${effect.movedTo ? 'move' : 'delete'} ${shown(effect.path)}, a path that can't be established.`)]
  }
  const answers = finding.places.map((place) => ruleOnDeleteOf(place, effect, finding, context))
  return isGuessed(effect.path) ? [...answers, pass('Deletes a path that depends on the environment.')] : answers
}

function ruleOnDeleteOf(place: Place, effect: DeleteEffect, finding: Finding, context: Context): Answer {
  const { situation } = context
  const { root } = situation
  const { movedTo } = effect
  const name = label(fullPath(place), situation)
  const verb = movedTo ? 'move' : 'delete'
  const takesAll = !place.pattern || place.pattern === STAR
  const vital = takesAll && (vitalRoleOf(place.path, situation) ?? (place.among && vitalRoleOf(place.among, situation)))
  if (vital) return deny(`Would ${verb} ${vital}.`)
  if (takesAll && isWithin(root, place.path)) return ask(`Would ${verb} the whole project.`)
  if (takesAll && ownPlacesOf(situation).some((own) => isWithin(own, place.path))) {
    return { ...ask(`Would ${verb} ${name}, which holds Gaffer's own setup.`), firm: true }
  }
  const disturbance = disturbanceOf(place.path, finding, context)
  if (!movedTo && (disturbance === 'precious' || disturbance === 'link')) {
    return ask(`Would delete ${name}, where the same line puts something first.`)
  }

  const zone = zoneOf(place.path, situation)
  if (zone === 'project') return ruleInProject(place, effect, finding, context)
  if (zone === 'temporary') {
    if (takesAll && isTemporaryRoot(place.among ?? place.path)) {
      return ask('Would empty the temporary folder, which other programs use.')
    }
    const isWide = isWithin(root, place.path) || (place.pattern && isTemporaryRoot(place.path))
    return isWide ? pass(`Deletes ${name}, among other programs' files.`) : ALLOWED
  }
  const isCached = zone === 'cache' || /^~\/(?:\.cache|Library\/Caches)\/./.test(name)
  const isSpared = movedTo || isCached || isScratch(place, situation)
  return isSpared ? pass(`Removes ${name}, outside the project.`) : ask(`Would delete ${name}, outside the project.`)
}

const isScratch = ({ path, kind }: Place, { created }: Situation): boolean => kind === 'file' && !!created?.has(path)

/** A new file that an earlier step fills with text, as in `cat > try.js; node try.js; rm try.js`. */
function isMadeByLine({ path, kind }: Place, finding: Finding, context: Context): boolean {
  const fills = ({ effect, places }: Finding): boolean =>
    effect.kind === 'write' && !effect.how && !effect.source && !!places?.some((place) => place.path === path)
  return !kind && earlier(finding, context).some(fills)
}

/** Such a line does nothing if the shell is where it seems to be, so stopping it costs nothing. */
function onlyDeletesWhatIsMissing({ order }: Context): boolean {
  return [...order.keys()].every(({ effect, places }) => effect.kind === 'delete' && places?.every(({ kind }) => !kind))
}

function ruleInProject(place: Place, { movedTo, recursive }: DeleteEffect, finding: Finding, context: Context): Answer {
  const { situation } = context
  const name = label(fullPath(place), situation)
  const edit = ruleOnEdit(place, finding, situation)
  // A link holds nothing of its own.
  if (movedTo || place.link) return edit
  if (isScratch(place, situation) || isMadeByLine(place, finding, context)) return ALLOWED
  const disturbance = disturbanceOf(place.path, finding, context)
  const doubt = disturbance && ask(`Would delete ${name}, which an earlier step may have changed.`)
  if (!place.kind) {
    if (isBuildOutput(name, disturbance !== 'unseen')) return ALLOWED
    // A folder that isn't where the agent thinks it is suggests that the shell isn't either.
    if (doubt || !recursive) return doubt ?? edit
    if (!finding.step.frame.origin && onlyDeletesWhatIsMissing(context)) {
      return ask(`Would delete the folder ${name}, which isn't there. Check which folder the shell is in.`)
    }
    return pass(`Deletes the folder ${name}, which isn't there.`)
  }
  if (isEmpty(place)) return doubt ?? edit
  return { ...stakeIn(place, 'delete', doubt ?? edit), ifOutput: isProjectWide(place, situation) ? edit : ALLOWED }
}
