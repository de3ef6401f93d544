import { basename, relative, resolve } from 'node:path'
import { include, remember } from '../core/bounded.ts'
import { clip } from '../core/text.ts'
import { isBuildOutput } from '../guard/disposable.ts'
import type { Judgement } from '../guard/judgement.ts'
import type { HookContext } from '../hooks/events.ts'
import { maskSecrets } from '../secrets/mask.ts'
import { realFolder } from '../system/files.ts'
import { type Check, checkOf, hasEffect, mayCoverAll } from './checks.ts'

const MAX_FILES = 200
const MAX_CHECKS = 20
const MAX_COMMAND_LENGTH = 500
/** Where agents put a check's output, and the folders that they clear before a build. */
const NOT_WORK = /\.(?:log|out|tmp)$|(?:^|\/)\.git(?:\/|$)|^(?:dist|build|target|coverage)$/
const PROSE = /\.(?:md|mdx|txt|rst|adoc)$/i

export interface TurnCheck extends Check {
  /** Code has changed since. */
  stale: boolean
}

/** The evidence of one turn, from the main agent and its subagents alike. */
export class Turn {
  readonly startedAt = Date.now()
  readonly root: string
  /** Relative to the project. */
  readonly files = new Set<string>()
  interrupted = false
  /** A program ran whose effects the guard does not know: ever, and since code last changed. */
  ranUnknown = false
  ranUnknownSinceChange = false
  readonly #checks = new Map<string, TurnCheck>()

  constructor(root: string) {
    this.root = realFolder(root)
  }

  /** The latest run of each command, oldest first. */
  get checks(): TurnCheck[] {
    return [...this.#checks.values()]
  }

  get changedCode(): boolean {
    return [...this.files].some((file) => !PROSE.test(file))
  }

  note({ tool, result, judgement, cwd = this.root }: HookContext<'PostToolUse' | 'PostToolUseFailure'>): void {
    this.interrupted ||= result.interrupted === true
    if (tool.name !== 'Bash') {
      const path = String(tool.input.file_path ?? tool.input.notebook_path)
      if (result.ok) this.#change([realFolder(resolve(cwd, path))])
      return
    }

    const parts = judgement?.parts ?? []
    const command = String(tool.input.command)
    const check = checkOf(command, parts, result)
    this.#change(editsOf(command, judgement))
    if (check) {
      const short = clip(maskSecrets(command), MAX_COMMAND_LENGTH)
      remember(this.#checks, short, { ...check, command: short, stale: false }, MAX_CHECKS)
    } else if (!judgement || hasEffect(parts, 'run', 'unknown')) {
      this.ranUnknown = true
      this.ranUnknownSinceChange = true
    }
    if (result.ok && mayCoverAll(parts, check)) this.#forgetFailures()
  }

  /** The agent may have run the same checks another way, and seen them pass. */
  #forgetFailures(): void {
    this.ranUnknownSinceChange = true
    for (const [command, { outcome }] of this.#checks) {
      if (outcome === 'failed' || outcome === 'empty') this.#checks.delete(command)
    }
  }

  #change(paths: readonly string[]): void {
    const files = paths.map((path) => relative(this.root, path)).filter(isWork)
    include(this.files, files, MAX_FILES)
    if (files.every((file) => PROSE.test(file))) return
    this.ranUnknownSinceChange = false
    for (const check of this.#checks.values()) check.stale = true
  }
}

/** What a task writes or cleans away is its own affair, unless the agent's line names the file for another program. */
function editsOf(command: string, { parts = [], changes = [] }: Partial<Judgement> = {}): string[] {
  if (!hasEffect(parts, 'task')) return changes
  const byTasks = parts.filter((part) => hasEffect([part], 'task')).flatMap(({ effects }) => effects)
  const isOutput = (path: string): boolean => byTasks.some((effect) => 'path' in effect && effect.path === path)
  return changes.filter((path) => command.includes(basename(path)) && !isOutput(path))
}

export function isWork(file: string): boolean {
  return file !== '' && !/^\.\.(?:\/|$)/.test(file) && !NOT_WORK.test(file) && !isBuildOutput(file, false)
}
