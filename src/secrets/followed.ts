import type { FolderEntry } from '../guard/facts.ts'
import { trace } from '../shell/analyse.ts'
import type { Where } from '../shell/line.ts'
import { findSecrets } from './find.ts'
import type { Echo } from './mask.ts'

export interface Disk {
  read(path: string): string | undefined
  list(folder: string): FolderEntry[] | undefined
}

/** As deep and as wide as the guard follows scripts. */
const MAX_ROUNDS = 7
const MAX_FILES = 200
/** Only a variable's value is expanded. `"new-token": "…"` and `rotate-secret: …` are a script and a target. */
const ASSIGNS = /= ?\\?["']?$/
const ASSIGNS_CHARS = 4

/**
 * The secrets that are assigned in the scripts, package scripts and Makefiles that a command runs. The guard expands
 * them in the command's parts, where no name gives them away. `words` are those parts' words.
 */
export function secretsBehind(command: string, words: readonly string[], where: Where, disk: Disk): Echo[] {
  if (words.every((word) => command.includes(word))) return []
  return textsFollowed(command, where, disk).flatMap((text) =>
    findSecrets(text)
      .filter(({ start }) => ASSIGNS.test(text.slice(Math.max(0, start - ASSIGNS_CHARS), start)))
      .map(({ kind, start, end }) => ({ kind, value: text.slice(start, end) })),
  )
}

function textsFollowed(command: string, where: Where, disk: Disk): string[] {
  const files = new Map<string, string | undefined>()
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const wanted = [...trace(command, { ...where, files }).wanted]
    if (files.size + wanted.length > MAX_FILES) break
    for (const path of wanted) files.set(path, path.endsWith('/') ? foldersIn(path, disk) : disk.read(path))
    if (wanted.every((path) => files.get(path) === undefined)) break
  }
  return [...files.values()].filter((text) => text !== undefined)
}

/** In the form in which the analyser takes a workspace's folders. */
function foldersIn(folder: string, disk: Disk): string | undefined {
  const folders = disk.list(folder)?.filter(({ kind }) => kind !== 'file')
  return folders?.map(({ name }) => name).join('/')
}
