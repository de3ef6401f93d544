import { CONCERNS, type Concern } from './concerns.ts'

export type TaskKind = 'build' | 'test' | 'lint' | 'format' | 'install' | 'serve'

export interface ReadEffect {
  kind: 'read'
  path: string
  /** `names` sees no content. `tree` reads all beneath. `handed` is given to a program that may do more with it. */
  how?: 'names' | 'tree' | 'handed'
  /** It looks at a link itself, and not at where that leads. */
  stopsAtLinks?: boolean
  /** Set when it prints from files beneath a folder, which it doesn't name. */
  shows?: Sieve
}

/** What a program picks out of a folder. What is absent doesn't narrow. */
export interface Sieve {
  /** It prints the lines that match one of these regular expressions. */
  patterns?: string[]
  /** Globs for the names of the files that it takes, and of the files and the folders that it leaves out. */
  names?: string[]
  skippedFiles?: string[]
  skippedFolders?: string[]
}

export interface WriteEffect {
  kind: 'write'
  path: string
  /**
   * Absent when the content is replaced. `edit` keeps most of it, `create` all of it. `output` is what a task makes,
   * and `format` what it tidies. `unpack` writes files that can't be named into a folder.
   */
  how?: 'edit' | 'create' | 'attributes' | 'output' | 'format' | 'unpack'
  /** When `path` is a folder, what is written is the entry named like `source.path`. */
  source?: { path: string; by: 'copy' | 'move' | 'link' }
}

export interface DeleteEffect {
  kind: 'delete'
  path: string
  recursive?: boolean
  /** The content lives on at this path. */
  movedTo?: string
}

/** What a git command throws away. With no `paths`, all of the work tree is meant. */
export type Discard =
  | { what: 'changes' | 'unstaged' | 'untracked' | 'ignored'; paths?: string[]; mayBeBranch?: boolean }
  | { what: 'commits'; branch?: string; keeping?: string; mayBeNew?: boolean }
  | { what: 'stash' }

export interface GitEffect {
  kind: 'git'
  /** The subcommand. One that only reads is given in full: `stash list`. */
  action: string
  folder?: string
  /** `records` leaves the work tree's files alone, and `edits` doesn't. */
  access?: 'reads' | 'records' | 'edits'
  discards?: Discard
}

/** One thing that a command would do. A path is absolute where it could be established. */
export type Effect =
  | ReadEffect
  | WriteEffect
  | DeleteEffect
  | GitEffect
  | { kind: 'task'; task: TaskKind; folder?: string; heavy?: boolean }
  | { kind: 'run'; program: string; script?: string }
  /** `sends` is set for anything but a plain GET. */
  | { kind: 'network'; host?: string; sends?: boolean }
  /** A read-only query of something outside the project. */
  | { kind: 'service'; action: string }
  | { kind: 'concern'; concern: Concern; action: string }
  /** Hides what would run. `computed` is set when the cause is a value that is known only at run time. */
  | { kind: 'unknown'; why: string; computed?: boolean }

/** One simple command of a line, wherever it was nested. */
export interface Part {
  /** The program and its arguments, with wrappers taken off. */
  argv: string[]
  effects: Effect[]
}

const READS = { names: 'lists', tree: 'reads all of', handed: 'is handed' }
const WRITES = {
  edit: 'edits',
  create: 'creates',
  attributes: 'changes the attributes of',
  output: 'writes output to',
  format: 'formats',
  unpack: 'writes files into',
}
const TASKS = {
  build: 'builds',
  test: 'runs tests',
  lint: 'checks the code',
  format: 'formats the code',
  install: 'installs the declared dependencies',
  serve: 'starts a server',
}
const DISCARDS = {
  changes: 'unsaved changes',
  unstaged: 'unstaged changes',
  untracked: 'untracked files',
  ignored: 'ignored files',
  commits: 'commits',
  stash: 'stashed work',
}

/** A phrase whose subject is the command: "deletes /srv/shop/dist". */
export function describeEffect(effect: Effect): string {
  switch (effect.kind) {
    case 'read':
      return `${effect.how ? READS[effect.how] : 'reads'} ${effect.path}`
    case 'write':
      return `${effect.how ? WRITES[effect.how] : 'writes'} ${effect.path}`
    case 'delete':
      return `${effect.movedTo ? 'moves' : 'deletes'} ${effect.path}`
    case 'task':
      return TASKS[effect.task]
    case 'run':
      return `runs ${effect.program}`
    case 'network':
      return `${effect.sends ? 'sends to' : 'reaches'} ${effect.host ?? 'the network'}`
    case 'git':
      if (effect.discards) return `discards ${DISCARDS[effect.discards.what]} (git ${effect.action})`
      return `${effect.access === 'reads' ? 'reads' : 'changes'} the repository (git ${effect.action})`
    case 'service':
      return `queries ${effect.action}`
    case 'concern':
      return CONCERNS[effect.concern][1]
    case 'unknown':
      return effect.why
  }
}
