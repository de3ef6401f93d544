import type { Discard, GitEffect } from '../shell/effects.ts'
import { isMarked, shown } from '../shell/marks.ts'
import { disturbanceOf, earlier } from './disturbance.ts'
import { type Answer, acceptsEdits, type Context, type Finding } from './finding.ts'
import type { Situation } from './judgement.ts'
import type { Stake } from './losses.ts'
import type { Repositories } from './repository.ts'
import { ALLOWED, ask, pass, type Ruling } from './ruling.ts'
import type { Place } from './survey.ts'
import { nameOf, zoneOf } from './zones.ts'

const STATES: Record<string, Stake['states']> = {
  changes: ['staged', 'unstaged'],
  unstaged: ['unstaged'],
  untracked: ['untracked'],
  ignored: ['ignored'],
}
const MOVES_REFS = /^(?:commit|stash|branch|tag|fetch|remote|merge|cherry-pick|revert|rebase|am|pull|reset)$/
const NOTHING_TO_LOSE = pass('Discards work in git, though there is none to lose now.')

export function ruleOnGit(
  effect: GitEffect,
  finding: Finding,
  context: Context,
  repositories: Repositories,
): (Answer | Promise<Ruling>)[] {
  const { discards, action } = effect
  const { places, step } = finding
  if (step.frame.remote || !places) {
    if (discards && !('mayBeBranch' in discards)) {
      return [ask(`Would discard work (git ${action}) in a repository that can't be looked at.`)]
    }
    return [
      step.frame.remote && effect.access === 'reads'
        ? ALLOWED
        : pass(`Runs git ${action} in a folder that can't be established.`),
    ]
  }
  return places.flatMap((folder): (Answer | Promise<Ruling>)[] => {
    const usual = ruleOnAccess(effect, folder, context.situation)
    if (!discards) return [usual]
    if (discards.what === 'commits' || discards.what === 'stash') {
      return [ruleOnHistory(discards, folder, finding, context, repositories)]
    }
    const paths = discards.mayBeBranch ? finding.others?.filter((place) => place.kind) : finding.others
    const stakes = (paths ?? [undefined]).map((place): Answer => {
      const name = shown(nameOf(place?.path ?? folder.path, context.situation))
      if (disturbanceOf(place?.path ?? context.situation.root, finding, context)) {
        return ask(`Would discard work in ${name}, which an earlier step may have changed.`)
      }
      const isMissing = place && !place.kind && STATES[discards.what]?.includes('unstaged')
      const ifUnseen = isMissing ? ask(`Would discard changes to ${name}, which can't be found to check.`) : undefined
      const states = STATES[discards.what] ?? []
      return { place, folder: folder.path, verb: 'discard', states, ifSaved: NOTHING_TO_LOSE, ifUnseen }
    })
    return [usual, ...stakes]
  })
}

function ruleOnAccess({ access, action }: GitEffect, { path }: Place, situation: Situation): Ruling {
  const zone = zoneOf(path, situation)
  if (access === 'reads' ? zone === 'home' || zone === 'elsewhere' : zone !== 'project') {
    return pass(`Runs git ${action} in ${shown(nameOf(path, situation))}, outside the project.`)
  }
  return access !== 'edits' || acceptsEdits(situation)
    ? ALLOWED
    : pass(`Changes files (git ${action}), and in this mode you approve edits.`)
}

async function ruleOnHistory(
  discards: Discard & { what: 'commits' | 'stash' },
  folder: Place,
  finding: Finding,
  context: Context,
  repositories: Repositories,
): Promise<Ruling> {
  // An earlier step may make the very commit or stash that this one drops.
  const isStale = earlier(finding, context).some(({ effect }) => {
    return effect.kind === 'git' ? effect.access !== 'reads' && MOVES_REFS.test(effect.action) : effect.kind !== 'write'
  })
  if (discards.what === 'stash') {
    const stash = isStale ? undefined : await repositories.ask(folder.path, ['for-each-ref', 'refs/stash'])
    return stash === '' ? NOTHING_TO_LOSE : ask('Would drop stashed work, of which there is no other copy.')
  }
  const { branch, keeping = '' } = discards
  // Branches that go together can't vouch for each other.
  const going = finding.step.effects.flatMap((effect) =>
    effect.kind === 'git' && effect.discards?.what === 'commits' ? (effect.discards.branch ?? []) : [],
  )
  const others = branch ? [...going.map((name) => `--exclude=${name}`), '--branches'] : [keeping]
  const args = [
    'rev-list',
    '--count',
    ...(discards.mayBeNew ? ['--ignore-missing'] : []),
    branch ? `refs/heads/${branch}` : 'HEAD',
    '--not',
    ...others,
    '--remotes',
    '--tags',
    '--',
  ]
  const isPlain = !isStale && !isMarked(args.join('')) && !keeping.startsWith('-')
  const count = isPlain ? (await repositories.ask(folder.path, args))?.trim() : undefined
  if (count === '0') return NOTHING_TO_LOSE
  const holder = branch ? `the branch ${shown(branch)}` : 'this branch'
  return ask(
    count
      ? `Would drop ${count === '1' ? '1 commit' : `${count} commits`} that only ${holder} holds. Push or merge first.`
      : `Would drop commits that only ${holder} may hold.`,
  )
}
