import { CONCERNS } from '../shell/concerns.ts'
import { describeEffect } from '../shell/effects.ts'
import { shown } from '../shell/marks.ts'
import { ruleOnDelete, ruleOnProtection, ruleOnRead, ruleOnRemote, ruleOnWrite } from './files.ts'
import type { Answer, Context, Finding } from './finding.ts'
import { ruleOnGit } from './git.ts'
import type { Repositories } from './repository.ts'
import { ALLOWED, pass, type Ruling, sentence } from './ruling.ts'
import { nameOf, zoneOf } from './zones.ts'

const LOOPBACK = /^(?:localhost|[\w-]+\.localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])$/i

/** What one effect of a command earns. The gravest of the answers stands. */
export function ruleOn(
  finding: Finding,
  context: Context,
  repositories: Repositories,
): (Answer | Promise<Ruling> | undefined)[] {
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
