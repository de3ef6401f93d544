import { basename, relative } from 'node:path'
import { shortHash } from '../core/hash.ts'
import type { Part, TaskKind } from '../shell/effects.ts'

/** What a command amounts to, whatever its pipes, redirections and wrappers. */
export interface Workload {
  /** Names this very work in this project. It is a hash, so that no command is stored. */
  key: string
  /** Names the same programs and subcommands with any arguments: `pytest a.py` tells something of `pytest b.py`. */
  family: string
  /** Empty for a command that only Jev took for heavy. */
  tasks: TaskKind[]
  /** A server or a watcher, which does not end by itself. */
  isEndless: boolean
  /** The simple commands that do the work. */
  commands: string[]
}

const MAX_NAMED_CHARS = 500
const WATCH_ARGUMENT = /^(--watch(All)?(=true)?|--continuous|([\w-]+:)*watch(:[\w-]+)*)$/
const SUBCOMMAND = /^[a-z][\w:-]*$/
const FAMILY_SUBCOMMANDS = 2

export function workloadOf(parts: readonly Part[], project: string, folder: { root: string; cwd: string }): Workload {
  const taskParts = parts.filter((part) => tasksOf(part).length > 0)
  const working = taskParts.length > 0 ? taskParts : parts.filter(runsAProgram)
  const tasks = working.flatMap(tasksOf)
  const commands = working.map(({ argv }) => argv.join(' '))
  // `cd api && make` is other work than `cd web && make`.
  const moves = parts.flatMap(({ argv: [program, target = ''] }) => (program === 'cd' ? target : []))
  const place = [project, relative(folder.root, folder.cwd), ...moves]
  const nameOf = (words: string[]): string =>
    shortHash([...place, ...words].join('\n').replaceAll(`${folder.root}/`, '').slice(0, MAX_NAMED_CHARS))
  return {
    key: nameOf(commands),
    family: nameOf(['family', ...working.map(familyOf)]),
    tasks,
    isEndless: tasks.includes('serve') || working.some(({ argv }) => argv.some((word) => WATCH_ARGUMENT.test(word))),
    commands,
  }
}

function tasksOf({ effects }: Part): TaskKind[] {
  return effects.flatMap((effect) => (effect.kind === 'task' ? effect.task : []))
}

function runsAProgram({ effects }: Part): boolean {
  return effects.some(({ kind }) => kind === 'run' || kind === 'unknown')
}

function familyOf(part: Part): string {
  const [program = '', ...words] = part.argv
  // Without a task to go by, `python train.py` and `python plot.py` may have nothing in common.
  if (tasksOf(part).length === 0) return [program, words.find((word) => !word.startsWith('-'))].join(' ')
  const leading = words.slice(0, FAMILY_SUBCOMMANDS)
  const end = leading.findIndex((word) => !SUBCOMMAND.test(word))
  return [basename(program), ...(end < 0 ? leading : leading.slice(0, end))].join(' ')
}
