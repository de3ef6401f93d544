import { lstatSync, readFileSync, type Stats } from 'node:fs'
import { join } from 'node:path'
import { BUILD } from '../../core/build.ts'
import { plural } from '../../core/text.ts'
import { MB } from '../../core/units.ts'
import type { WorkerName } from '../configs.ts'
import type { Job } from '../jobs/job.ts'
import { outputFolder, readVersioned, writeVersioned } from '../saved.ts'

const MAX_FILE_MB = 4
/** A scan that is cut off at its timeout goes on from here the next time. */
const SAVE_EVERY_MS = 10_000
/** As far as git looks for a zero byte. */
const SNIFFED_BYTES = 8000
const BINARY_NAME = /\.(?:png|jpe?g|gif|webp|ico|pdf|zip|t?gz|xz|jar|woff2?|ttf|otf|mp[34]|mov|wasm|so|dylib|exe)$/i
const UTF16_MARKS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' }

/** A file's size and times, and what was found in it. A binary file has no result. */
type Entry<T> = [stamp: string, result?: T]

export interface Scan<T> {
  /** By path, for each text file. */
  results: Map<string, T>
  /** How many files had changed, and so were read. */
  read: number
  gaps: string[]
}

/** Gives each text file to `examine`, or reuses the result of last time when the file has not changed. */
export function scanFiles<T>(
  { root, locations }: Job,
  name: WorkerName,
  paths: string[],
  examine: (text: string, path: string) => T,
): Scan<T> {
  const file = join(outputFolder(locations, root), `${name}.scan`)
  const saved = readVersioned<{ build: number; entries: [string, Entry<T>][] }>(file)
  const wanted = new Set(paths)
  // Another build may look for other things.
  const entries = new Map(saved?.build === BUILD.at ? saved.entries.filter(([path]) => wanted.has(path)) : [])
  const save = (): void => writeVersioned(file, { build: BUILD.at, entries: [...entries] })
  const results = new Map<string, T>()
  const missed: string[] = []
  let read = 0
  let savedAt = Date.now()

  for (const path of paths.filter((path) => !BINARY_NAME.test(path))) {
    try {
      const stats = lstatSync(`${root}/${path}`, { throwIfNoEntry: false })
      // A name that is not UTF-8 reaches us with this mark in it, and then names no file.
      if (!stats && path.includes('\uFFFD')) missed.push(path)
      if (!stats?.isFile()) continue
      const stamp = `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`
      if (entries.get(path)?.[0] !== stamp) {
        const text = textOf(`${root}/${path}`, stats)
        entries.set(path, text === undefined ? [stamp] : [stamp, examine(text, path)])
        read++
      }
      const result = entries.get(path)?.[1]
      if (result !== undefined) results.set(path, result)
    } catch {
      missed.push(path)
    }
    if (Date.now() - savedAt < SAVE_EVERY_MS) continue
    save()
    savedAt = Date.now()
  }
  if (read > 0) save()
  return { results, read, gaps: gapOf(missed, `unreadable or over ${MAX_FILE_MB} MB`) }
}

export function gapOf(paths: string[], why: string): string[] {
  if (paths.length === 0) return []
  return [`Skipped ${plural(paths.length, 'file')}, ${why} (${paths[0]}${paths.length > 1 ? ', …' : ''}).`]
}

function textOf(file: string, { size }: Stats): string | undefined {
  if (size > MAX_FILE_MB * MB) throw new Error('too large')
  const bytes = readFileSync(file)
  const encoding = UTF16_MARKS[bytes.toString('hex', 0, 2)]
  if (encoding) return new TextDecoder(encoding).decode(bytes)
  return bytes.subarray(0, SNIFFED_BYTES).includes(0) ? undefined : bytes.toString().replace(/^\uFEFF/, '')
}

/** Gives the line of each offset. Offsets asked for in rising order cost one pass over the text in all. */
export function lineFinder(text: string): (offset: number) => number {
  let line = 1
  let next = text.indexOf('\n')
  let last = 0
  return (offset) => {
    if (offset < last) [line, next] = [1, text.indexOf('\n')]
    last = offset
    for (; next !== -1 && next < offset; next = text.indexOf('\n', next + 1)) line++
    return line
  }
}
