import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Part } from '../../shell/effects.ts'

/** What a git command would do to the unsaved changes of a work tree. */
export interface Upheaval {
  /** For a person: "stash", "discard". */
  verb: string
  folder: string
  tracked: boolean
  untracked: boolean
  /** Empty for the whole work tree. */
  pathspecs: string[]
}

interface Words {
  /** Whether one of these options is given, alone or in a cluster such as `-fd`. */
  has(...options: string[]): boolean
  operands: string[]
  /** What follows `--`. */
  paths: string[]
  folder: string
}

type Reach = Partial<Omit<Upheaval, 'folder'>> & Pick<Upheaval, 'verb'>

const TAKE_A_VALUE = ['-m', '--message', '-s', '--source', '-e', '--exclude']
const HARMLESS_STASH = ['list', 'show', 'pop', 'apply', 'drop', 'clear', 'create', 'store']
const SWITCH: Reach = { verb: 'switch branch under', untracked: true }

const autostash = ({ has }: Words): Reach | false => has('--autostash') && { verb: 'stash' }

const COMMANDS: Record<string, (words: Words) => Reach | false> = {
  stash: ({ has, operands: [action = 'push', ...rest], paths }) =>
    !HARMLESS_STASH.includes(action) && {
      verb: 'stash',
      untracked: has('-u', '--include-untracked', '-a', '--all'),
      pathspecs: action === 'push' ? [...rest, ...paths] : [],
    },
  reset: ({ has }) => has('--hard', '--merge', '--keep') && { verb: 'reset' },
  clean: ({ has, operands, paths }) =>
    !has('-n', '--dry-run', '-X') && {
      verb: 'delete',
      tracked: false,
      untracked: true,
      pathspecs: [...operands, ...paths],
    },
  restore: ({ has, operands, paths }) =>
    (!has('-S', '--staged') || has('-W', '--worktree')) && { verb: 'discard', pathspecs: [...operands, ...paths] },
  switch: () => SWITCH,
  checkout({ has, operands, paths, folder }) {
    const files = has('-b', '-B') ? [] : operands.filter((operand) => existsSync(resolve(folder, operand)))
    // A lone word may name a branch as well as a folder, and then git takes the branch.
    const mayBeBranch = operands.length === 1 && !operands[0]?.includes('.')
    if (paths.length > 0) return { verb: 'discard', pathspecs: paths }
    return files.length > 0 && !mayBeBranch ? { verb: 'discard', pathspecs: files } : SWITCH
  },
  rebase: autostash,
  merge: autostash,
  pull: autostash,
}

export function upheavalsOf({ argv, effects }: Part, cwd: string): Upheaval[] {
  return effects.flatMap((effect) => {
    if (effect.kind !== 'git') return []
    const { action, folder = cwd } = effect
    const reach = Object.hasOwn(COMMANDS, action) && COMMANDS[action]?.(wordsAfter(action, argv, folder))
    return reach ? [{ folder, tracked: true, untracked: false, pathspecs: [], ...reach }] : []
  })
}

function wordsAfter(action: string, argv: string[], folder: string): Words {
  const start = argv.findIndex((word, at) => word === action && argv[at - 1] !== '-C')
  const rest = argv.slice(start + 1)
  const end = rest.includes('--') ? rest.indexOf('--') : rest.length
  const takesValue = (word = ''): boolean => TAKE_A_VALUE.includes(word) || (action === 'stash' && /^-\w+m$/.test(word))
  const words = rest.slice(0, end).filter((_, at) => !takesValue(rest[at - 1]))
  const options = words.flatMap((word) =>
    /^-\w+$/.test(word) ? [...word.slice(1)].map((letter) => `-${letter}`) : [word],
  )
  return {
    has: (...wanted) => wanted.some((option) => options.includes(option)),
    operands: words.filter((word) => !word.startsWith('-')),
    paths: rest.slice(end + 1),
    folder,
  }
}
