import { child, isWithin } from '../shell/paths.ts'
import type { Facts } from './facts.ts'

/** A path that git couldn't give back as it is now. */
export interface Unsaved {
  path: string
  state: 'staged' | 'unstaged' | 'untracked' | 'ignored' | 'deleted'
  /** Git didn't look inside. */
  isFolder: boolean
}

export interface Repository {
  top: string
  /** Options that keep git from running anything that the repository configures. */
  muzzle: string[]
}

const SAFE_OPTIONS = [
  '--no-optional-locks',
  '--no-pager',
  '-c',
  'core.fsmonitor=false',
  '-c',
  'core.hooksPath=/dev/null',
]
/** A partial clone would otherwise fetch what it lacks, through a transport that the repository names. */
const SAFE_ENVIRONMENT = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none', GIT_TERMINAL_PROMPT: '0' }
const STATUS = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=dirty']
const MAX_PATHSPECS = 200
const NOT_FOUND = 1

/** What git prints, or `undefined` when it fails. */
export async function askGit(facts: Facts, folder: string, args: string[]): Promise<string | undefined> {
  const output = await facts.git(folder, [...SAFE_OPTIONS, ...args], SAFE_ENVIRONMENT)
  return output?.status === 0 ? output.stdout : undefined
}

/** Looks at git's state for one call. */
export class Repositories {
  private readonly found = new Map<string, Promise<Repository | undefined>>()

  constructor(
    private readonly facts: Facts,
    private readonly ignoresCase: boolean,
  ) {}

  holding(folder: string): Promise<Repository | undefined> {
    const repository = this.found.get(folder) ?? this.open(folder)
    this.found.set(folder, repository)
    return repository
  }

  /** `git status` runs a file's clean filter to compare it, so each filter must be found and turned off by name. */
  private async open(folder: string): Promise<Repository | undefined> {
    const [top, filters] = await Promise.all([
      this.ask(folder, ['rev-parse', '--show-toplevel']),
      this.facts.git(
        folder,
        [...SAFE_OPTIONS, 'config', '-z', '--name-only', '--get-regexp', '^filter\\.'],
        SAFE_ENVIRONMENT,
      ),
    ])
    if (!top || !filters || filters.status > NOT_FOUND || filters.stdout.includes('=')) return undefined
    const names = new Set(
      filters.stdout
        .split('\0')
        .filter(Boolean)
        .map((key) => key.slice(0, key.lastIndexOf('.'))),
    )
    const muzzle = [...names].flatMap((name) =>
      ['clean=', 'process=', 'required=false'].flatMap((off) => ['-c', `${name}.${off}`]),
    )
    return { top: top.replace(/\n$/, ''), muzzle }
  }

  ask(folder: string, args: string[]): Promise<string | undefined> {
    return askGit(this.facts, folder, args)
  }

  /** One `git status` for all of these paths. */
  async unsaved(
    { top, muzzle }: Repository,
    paths: readonly string[],
    withIgnored: boolean,
  ): Promise<Unsaved[] | undefined> {
    const isWhole = paths.length > MAX_PATHSPECS || paths.some((path) => path === top || !isWithin(path, top))
    const magic = this.ignoresCase ? ':(literal,icase)' : ':(literal)'
    const pathspecs = isWhole ? [] : paths.map((path) => magic + path.slice(top.length + 1))
    const ignored = withIgnored ? ['--ignored=matching'] : []
    const [status, submodules, hidden] = await Promise.all([
      this.ask(top, [...muzzle, ...STATUS, ...ignored, '--', ...pathspecs]),
      withIgnored ? this.facts.read(child(top, '.gitmodules')) : undefined,
      isWhole ? [] : this.hiddenIn(top, pathspecs),
    ])
    if (status === undefined) return undefined
    // Git would look into a submodule under that repository's own settings, so each counts as unsaved.
    const nested = [...(submodules ?? '').matchAll(/^\s*path\s*=\s*(.*\S)/gm)].map(([, path]) => `?? ${path}/`)
    return [...status.split('\0'), ...nested, ...hidden].flatMap((entry) => {
      const state = stateOf(entry.slice(0, 2))
      return state ? { state, path: child(top, entry.slice(3).replace(/\/$/, '')), isFolder: entry.endsWith('/') } : []
    })
  }

  /** Git is told not to look at a file that is assume-unchanged or skip-worktree, so each counts as changed. */
  private async hiddenIn(top: string, pathspecs: readonly string[]): Promise<string[]> {
    const entries = (await this.ask(top, ['ls-files', '-v', '-z', '--', ...pathspecs]))?.split('\0') ?? []
    const paths = entries.filter((entry) => /^[hsS]/.test(entry)).map((entry) => entry.slice(2))
    // A sparse checkout marks the files that it leaves out in the same way.
    const facts = await Promise.all(paths.slice(0, MAX_PATHSPECS).map((path) => this.facts.stat(child(top, path))))
    return paths.filter((_, at) => facts[at]).map((path) => ` M ${path}`)
  }
}

function stateOf(code: string): Unsaved['state'] | undefined {
  if (code === '??') return 'untracked'
  if (code === '!!') return 'ignored'
  if (code === '') return undefined
  if (/^[ D]+$/.test(code)) return 'deleted'
  return /^.[ D]$/.test(code) ? 'staged' : 'unstaged'
}
