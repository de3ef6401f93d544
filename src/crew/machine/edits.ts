import { appendFileSync, existsSync, mkdirSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { remember } from '../../core/bounded.ts'
import type { Locations } from '../../core/locations.ts'
import type { Judgement } from '../../guard/judgement.ts'
import { readText } from '../../system/files.ts'
import { crewFolder, ifDiskAllows } from './binding.ts'

const MAX_PATHS = 5000

/** Holds one file for each open window, so it also tells a new daemon which those are. */
export const editsFolder = (locations: Locations): string => join(crewFolder(locations), 'edits')

/** The paths whose content a call changes. Making a folder, or unpacking into one, does not change all that is in it. */
export function changesOf({ changes, parts }: Judgement): string[] {
  const takesFolders = parts
    .flatMap(({ effects }) => effects)
    .some(
      (effect) => effect.kind === 'delete' || (effect.kind === 'write' && (effect.source || effect.how === 'format')),
    )
  return takesFolders ? changes : changes.filter((path) => !isFolder(path))
}

function isFolder(path: string): boolean {
  return existsSync(`${path}/`)
}

/** The paths that one window has changed, and when. They outlive the daemon; the times don't. */
export class Edits {
  readonly times = new Map<string, number>()
  readonly #file: string

  constructor(locations: Locations, key: string) {
    this.#file = join(editsFolder(locations), key)
    for (const path of readText(this.#file)?.split('\0') ?? []) if (path) remember(this.times, path, 0, MAX_PATHS)
    this.#append([])
  }

  add(paths: readonly string[]): void {
    const unknown = paths.filter((path) => !this.times.has(path))
    for (const path of paths) remember(this.times, path, Date.now(), MAX_PATHS)
    if (unknown.length > 0) this.#append(unknown)
  }

  discard(): void {
    rmSync(this.#file, { force: true })
  }

  #append(paths: string[]): void {
    ifDiskAllows(() => {
      mkdirSync(dirname(this.#file), { recursive: true, mode: 0o700 })
      appendFileSync(this.#file, paths.map((path) => `${path}\0`).join(''), { mode: 0o600 })
    })
  }
}
