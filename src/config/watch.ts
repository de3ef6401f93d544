import { type FSWatcher, watch } from 'node:fs'
import { basename, dirname } from 'node:path'
import { realFolder } from '../system/files.ts'
import { statOf } from './sources.ts'

const MAX_WATCHERS = 256
const EVERY_NAME = '/'

/**
 * Hears of changes to a set of paths, which need not exist. It watches folders, since an editor saves by
 * renaming a new file over the old one. It is a hint only: the system may have no watches left to give.
 */
export class PathWatcher {
  readonly #onEvent: () => void
  #watchers: FSWatcher[] = []

  constructor(onEvent: () => void) {
    this.#onEvent = onEvent
  }

  /** Replaces the set. A folder may have been replaced too, so every watch is made anew. */
  follow(paths: Iterable<string>): void {
    const wanted = [...namesByFolder(paths)].slice(0, MAX_WATCHERS)
    const watchers = wanted.flatMap(([folder, names]) => this.#watch(folder, names) ?? [])
    this.close()
    this.#watchers = watchers
  }

  close(): void {
    for (const watcher of this.#watchers.splice(0)) watcher.close()
  }

  #watch(folder: string, names: Set<string>): FSWatcher | undefined {
    try {
      return watch(folder, { persistent: false }, (_, name) => {
        if (!name || names.has(name) || names.has(EVERY_NAME) || name === basename(folder)) this.#onEvent()
      }).on('error', this.#onEvent)
    } catch {
      return undefined
    }
  }
}

function namesByFolder(paths: Iterable<string>): Map<string, Set<string>> {
  const folders = new Map<string, Set<string>>()
  const want = (folder: string, name: string): void => {
    if (statOf(folder)?.isDirectory()) folders.set(folder, (folders.get(folder) ?? new Set<string>()).add(name))
    else if (folder !== dirname(folder)) want(dirname(folder), basename(folder))
  }
  for (const path of paths) {
    want(path, EVERY_NAME)
    // Dotfile managers link the file to one kept elsewhere.
    want(realFolder(path), EVERY_NAME)
  }
  return folders
}
