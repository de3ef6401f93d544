import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Unsaved } from '../../guard/repository.ts'
import { findProgram } from '../../shell/catalogue.ts'
import type { GitEffect, Part } from '../../shell/effects.ts'
import { isMarked } from '../../shell/marks.ts'
import { has, readArguments } from '../../shell/options.ts'

/** What a git command would do to the unsaved changes of a work tree. */
export interface Upheaval {
  /** For a person: "stash", "discard". */
  verb: string
  folder: string
  states: Unsaved['state'][]
  /** Absent for the whole work tree. */
  paths?: string[]
}

type Reach = Omit<Upheaval, 'folder'>

const TRACKED: Unsaved['state'][] = ['staged', 'unstaged']
const ALL: Unsaved['state'][] = [...TRACKED, 'untracked']
const SWITCH: Reach = { verb: 'switch branch under', states: ALL }

/** The guard asks what would be lost. A stash or a switch loses nothing, but still pulls files from under a window. */
export function upheavalsOf({ argv, effects }: Part, cwd: string): Upheaval[] {
  const changing = effects.filter((effect): effect is GitEffect => effect.kind === 'git' && effect.access !== 'reads')
  return changing.flatMap((effect) => {
    const folder = effect.folder && !isMarked(effect.folder) ? effect.folder : cwd
    const reach = reachOf(effect, argv, folder, changing.length === 1)
    return reach ? [{ ...reach, folder }] : []
  })
}

function reachOf(
  { action, access, discards }: GitEffect,
  argv: string[],
  folder: string,
  isAlone: boolean,
): Reach | false {
  switch (discards?.what) {
    case 'untracked':
      return { verb: 'delete', states: ['untracked'], paths: discards.paths }
    case 'changes':
    case 'unstaged':
      if (isAlone && discards.mayBeBranch && !discards.paths?.every(existsSync)) return SWITCH
      return { verb: 'discard', states: TRACKED, paths: discards.paths }
    case undefined:
      break
    default:
      return false
  }
  if (action === 'switch' || action === 'checkout') return SWITCH
  if (action === 'reset') return access === 'edits' && { verb: 'reset', states: TRACKED }
  if (action === 'stash') return access === 'edits' && stashOf(argv, folder)
  return argv.includes('--autostash') && { verb: 'stash', states: TRACKED }
}

function stashOf(argv: string[], folder: string): Reach | false {
  const call = readArguments(findProgram('git')?.program ?? {}, argv.slice(1))
  const [, command = 'push'] = call.words
  if (command !== 'push' && command !== 'save') return false
  const isPlain =
    command === 'push' && call.operands.length > 0 && call.operands.every((path) => existsSync(resolve(folder, path)))
  return {
    verb: 'stash',
    states: has(call, '-u --include-untracked -a --all') ? ALL : TRACKED,
    paths: isPlain ? call.operands.map((path) => resolve(folder, path)) : undefined,
  }
}
