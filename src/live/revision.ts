import { isDeepStrictEqual } from 'node:util'
import type { Settings } from '../config/settings.ts'
import { projectFolder } from '../core/locations.ts'
import { filesBehind, type Stamps } from './imports.ts'

/** Node itself may have loaded any other kind as an ES module, which it never forgets. */
const FORGETTABLE = /\.(?:[cm]?ts|json)$/

/** The code behind a project's hooks, at one moment. */
export interface Revision {
  /** By the path of each of the user's own hooks. */
  own: Map<string, Stamps | undefined>
  /** The project's hooks, which come and go together, with its trust. */
  trusted: string
}

/** What a save means for a process that goes on running. */
export interface Reload {
  /** The user's hooks that stay as they are. */
  kept: string[]
  /** Imported files that must be read again. */
  forget: string[]
}

export function revisionOf(root: string, { hookFiles, sources }: Settings): Revision {
  const pinned = sources.filter(({ path }) => path.startsWith(`${projectFolder(root)}/`))
  return {
    own: new Map(hookFiles.user.map((path) => [path, filesBehind(path)])),
    trusted: hookFiles.project.length > 0 ? JSON.stringify(pinned) : '',
  }
}

/** `undefined` when only a new process is sure to run nothing but the new code. */
export function reloadBetween(before: Revision, after: Revision): Reload | undefined {
  const isTraced = [...before.own.values(), ...after.own.values()].every(Boolean)
  if (!isTraced || before.trusted !== after.trusted) return undefined
  const filesOf = (hook: string): string[] => [...(before.own.get(hook)?.keys() ?? [])]
  const hooks = [...before.own.keys()]
  const kept = hooks.filter((hook) => isDeepStrictEqual(before.own.get(hook), after.own.get(hook)))
  const inUse = new Set(kept.flatMap(filesOf))
  const forget = hooks.flatMap(filesOf).filter((file) => !inUse.has(file))
  // A hook's own file, which is listed first, is always read anew.
  const imported = new Set(hooks.flatMap((hook) => filesOf(hook).slice(1)))
  return forget.every((file) => FORGETTABLE.test(file) || !imported.has(file)) ? { kept, forget } : undefined
}
