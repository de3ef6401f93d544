import { CONCERNS } from '../shell/concerns.ts'
import { describeEffect } from '../shell/effects.ts'
import { shown } from '../shell/marks.ts'
import { ruleOnDelete } from './deletes.ts'
import type { Facts } from './facts.ts'
import { ruleOnProtection, ruleOnRead, ruleOnRemote } from './files.ts'
import { type Answer, type Context, contextOf, type Finding } from './finding.ts'
import { ruleOnGit } from './git.ts'
import type { Situation } from './judgement.ts'
import { type Stake, settle } from './losses.ts'
import { Repositories } from './repository.ts'
import { ALLOWED, gravest, pass, type Ruling, sentence } from './ruling.ts'
import { ruleOnWrite } from './writes.ts'
import { nameOf, zoneOf } from './zones.ts'

type Pending = Answer | Promise<Ruling> | undefined

const LOOPBACK = /^(?:localhost|[\w-]+\.localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])$/i

/** A ruling for each finding of a command. All that needs git's state is settled together. */
export async function ruleOnCommand(
  findings: readonly Finding[],
  situation: Situation,
  facts: Facts,
): Promise<Ruling[]> {
  const ignoresCase = situation.locations.home.startsWith('/Users/')
  const repositories = new Repositories(facts, ignoresCase)
  const context = contextOf(findings, situation)
  const pending = findings.map((finding) => ruleOn(finding, context, repositories))
  const stakes = pending.flat().filter(isStake)
  const settled = stakes.length > 0 ? await settle(stakes, repositories, situation) : undefined
  const rulings: Ruling[] = []
  for (const answers of pending) {
    const own = answers.map((answer) => (isStake(answer) ? settled?.get(answer) : answer))
    rulings.push(gravest(await Promise.all(own)))
  }
  return rulings
}

/** The host's own tools are stopped only at protected paths. */
export function ruleOnFileTool(finding: Finding, situation: Situation): Ruling {
  const { effect } = finding
  return ('path' in effect && ruleOnProtection(effect, finding, situation)) || ALLOWED
}

const isStake = (answer: Pending): answer is Stake => answer !== undefined && 'states' in answer

/** What one effect of a command earns. The gravest of the answers stands. */
function ruleOn(finding: Finding, context: Context, repositories: Repositories): Pending[] {
  const { effect, step, places } = finding
  const { situation } = context
  const { remote, origin } = step.frame
  switch (effect.kind) {
    case 'read':
    case 'write':
    case 'delete': {
      const protection = ruleOnProtection(effect, finding, situation)
      if (remote) return [protection, ruleOnRemote(effect)]
      if (effect.kind === 'delete') return [protection, ...ruleOnDelete(effect, finding, context)]
      if (protection) return [protection]
      const answers =
        effect.kind === 'read' ? ruleOnRead(effect, finding, context) : ruleOnWrite(effect, finding, context)
      return origin === 'task' && effect.kind === 'read' && !places ? [] : answers
    }
    case 'git':
      return ruleOnGit(effect, finding, context, repositories)
    case 'task': {
      const outside = places?.find((place) => zoneOf(place.path, situation) !== 'project')
      const where = outside
        ? `in ${shown(nameOf(outside.path, situation))}, outside the project`
        : "in a folder that can't be established"
      if (remote) return [pass(sentence(`${describeEffect(effect)} on another machine or in a container`))]
      if (outside || (!places && origin !== 'task')) return [pass(sentence(`${describeEffect(effect)} ${where}`))]
      return effect.task === 'serve' && origin !== 'task' ? [{ ...pass('Starts a server.'), obstacle: 'unknown' }] : []
    }
    case 'run':
      // A conventional task runs the project's code; that is what allowing it means.
      if (origin === 'task') return []
      return [
        {
          ...pass(`Runs ${shown(effect.program)}, which Gaffer doesn't know.`),
          obstacle: remote ? 'hidden' : 'unknown',
        },
      ]
    case 'network':
      return [
        !effect.sends && LOOPBACK.test(effect.host ?? '') ? ALLOWED : pass(sentence(shown(describeEffect(effect)))),
      ]
    case 'service':
      return []
    case 'concern': {
      const [verdict, phrase] = CONCERNS[effect.concern]
      return [{ verdict, reason: `\`${shown(effect.action)}\` ${phrase}.`, firm: effect.concern === 'tamper' }]
    }
    case 'unknown':
      return origin === 'task' && effect.computed ? [] : [{ ...pass(`The command ${effect.why}.`), obstacle: 'hidden' }]
  }
}
