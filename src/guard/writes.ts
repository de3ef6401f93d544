import type { WriteEffect } from '../shell/effects.ts'
import { STAR, shown } from '../shell/marks.ts'
import { isWithin } from '../shell/paths.ts'
import { isBuildOutput, isData } from './disposable.ts'
import { disturbanceOf, earlier } from './disturbance.ts'
import { fullPath, isEmpty, label, ruleOnEdit } from './files.ts'
import { type Answer, type Context, type Finding, isGuessed } from './finding.ts'
import { stakeIn } from './losses.ts'
import { ALLOWED, ask, pass } from './ruling.ts'
import type { Place } from './survey.ts'
import { nameOf, vitalRoleOf, zoneOf } from './zones.ts'

const DATABASE = /\.(?:sqlite3?|db)$/
const LEAVES_UNSAVED = /^(?:reset|stash|apply|rm)$/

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
  const isScratch = (place: Place): boolean => hides(place) || !!situation.created?.has(place.path)
  // What is moved among things that may be deleted freely is as good as deleted.
  if (effect.source?.by === 'move' && places.some(isScratch) && !others?.every(isScratch)) {
    answers.push(pass('Moves work to where it could be cleared away.'))
  }
  const bringsWork = ({ effect }: Finding): boolean =>
    effect.kind === 'git' && effect.access !== 'reads' && LEAVES_UNSAVED.test(effect.action)
  if (!effect.how && places.some((place) => !hides(place)) && earlier(finding, context).some(bringsWork)) {
    answers.push(pass('Overwrites a file in which an earlier step may have left unsaved work.'))
  }
  return answers
}

function ruleOnWriteTo(place: Place, { how, path: spelled }: WriteEffect, finding: Finding, context: Context): Answer {
  const { situation } = context
  const zone = zoneOf(place.path, situation)
  const name = label(fullPath(place), situation)
  const vital = vitalRoleOf(place.among ?? place.path, situation)
  if (vital && how === 'attributes') return ask(`Would change the attributes of ${vital}.`)
  if (vital && how === 'unpack') return ask(`Would write files over ${vital}.`)
  const disturbance = disturbanceOf(place.path, finding, context)
  if (disturbance === 'precious' && !how) return ask(`Would overwrite ${name}, where the same line moves something.`)
  if (disturbance === 'link') return pass('Writes through a link that the same line makes.')
  if (zone === 'temporary') {
    return isWithin(situation.root, place.path) && how !== 'unpack' && how !== 'create'
      ? pass(`Changes ${name}, which holds the project.`)
      : ALLOWED
  }
  if (zone !== 'project') {
    const isLoss = !how && !situation.created?.has(place.path)
    return isLoss ? ask(`Would overwrite ${name}, outside the project.`) : pass(`Changes ${name}, outside the project.`)
  }
  if (isGuessed(spelled)) return pass(`Writes to a path that is probably ${name}.`)
  if (how === 'format' || (how === 'create' && place.kind === 'dir')) return ALLOWED
  if (how === 'unpack') {
    return place.kind
      ? pass(`Writes files into ${name} that may replace others.`)
      : ruleOnEdit(place, finding, situation)
  }

  const isTask = how === 'output' || finding.step.frame.origin === 'task'
  const edit = isTask ? ALLOWED : ruleOnEdit(place, finding, situation)
  // To edit a database as text ruins it, and a search for any name may find one.
  if (how === 'edit' && place.pattern === STAR && edit === ALLOWED) {
    return {
      ...stakeIn(place, 'overwrite', edit),
      states: ['ignored'],
      ifIgnored: pass(`Edits ${name}, with the ignored data in it.`),
    }
  }
  const keepsContent = how && how !== 'output' && !(how === 'edit' && DATABASE.test(name))
  if (keepsContent || !place.kind || isEmpty(place)) return edit
  if (place.kind === 'file' && situation.created?.has(place.path)) return edit
  const stake = { ...stakeIn(place, 'overwrite', edit), ifOutput: ALLOWED }
  if (!isTask || (isData(name) && !finding.step.frame.origin)) return stake
  return { ...stake, ifIgnored: ALLOWED, ifUntracked: pass(`Writes output over ${name}, which git doesn't ignore.`) }
}
