import { type Dirent, lstatSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs'
import type { Facts, FolderEntry, PathFact } from '../guard/facts.ts'

const MAX_READ_BYTES = 1024 * 1024

function orUndefined<T>(attempt: () => T): T | undefined {
  try {
    return attempt()
  } catch {
    return undefined
  }
}

function kindOf(entry: Stats | Dirent): PathFact['kind'] {
  if (entry.isFile()) return 'file'
  return entry.isDirectory() ? 'dir' : 'other'
}

function stat(path: string): PathFact | undefined {
  const own = orUndefined(() => lstatSync(path, { throwIfNoEntry: false }))
  if (!own) return undefined
  const isLink = own.isSymbolicLink()
  const target = isLink ? orUndefined(() => statSync(path)) : own
  if (!target) return { kind: 'other', size: 0, isLink }
  return { kind: kindOf(target), size: target.size, isLink, realPath: orUndefined(() => realpathSync.native(path)) }
}

function list(folder: string): FolderEntry[] | undefined {
  const entries = orUndefined(() => readdirSync(folder, { withFileTypes: true }))
  return entries?.map((entry) => ({ name: entry.name, kind: kindOf(entry), isLink: entry.isSymbolicLink() }))
}

/** Only regular files are opened: a pipe or a device could block for ever. */
function read(path: string): string | undefined {
  return orUndefined(() => {
    const file = statSync(path, { throwIfNoEntry: false })
    return file?.isFile() && file.size <= MAX_READ_BYTES ? new TextDecoder().decode(readFileSync(path)) : undefined
  })
}

let runner: Promise<Pick<Facts, 'git'>> | undefined

/** Most verdicts need no git, and what starts processes is slow to load. */
const git: Facts['git'] = async (...args) => {
  runner ??= import('./run-git.ts')
  return (await runner).git(...args)
}

export const nodeFacts = { stat, list, read, git } satisfies Facts
