import { totalmem } from 'node:os'
import { join } from 'node:path'
import { remember } from '../core/bounded.ts'
import { messageOf } from '../core/text.ts'
import { GB, MB } from '../core/units.ts'
import type { TaskKind } from '../shell/effects.ts'
import type { Database } from '../store/database.ts'
import { LazyDatabase } from '../store/lazy-database.ts'
import type { Workload } from './workload.ts'

export interface Run {
  bytes: number
  ms: number
}

export interface Estimate {
  bytes: number
  /** Whether `bytes` was seen, in this command or one of its family, and is no guess. */
  isLearned: boolean
  /** Both are absent until this very command has been seen to end. */
  usualMs?: number
  longestMs?: number
}

const MIGRATIONS = ['CREATE TABLE profiles (name TEXT NOT NULL UNIQUE, runs TEXT NOT NULL)']
const MAX_PROFILES = 4000
const MAX_RUNS = 8
const GUESSES: Partial<Record<TaskKind, number>> = { install: 512 * MB, format: 256 * MB }
const DEFAULT_GUESS = GB
const LARGEST_GUESS_SHARE = 1 / 4
/** One test file says little of the whole suite, so a relative can lower the guess only this far. */
const SMALLEST_FAMILY_SHARE = 1 / 2

/** The last few runs of each project's commands. Learning goes on in memory when the disk fails. */
export class Profiles {
  readonly #db: LazyDatabase
  readonly #log: (message: string) => void
  readonly #unsaved = new Set<string>()
  #runs?: Map<string, Run[]>

  constructor(folder: string, log: (message: string) => void) {
    this.#db = new LazyDatabase(join(folder, 'room.db'), MIGRATIONS, log)
    this.#log = log
  }

  /** Reads the file, once. */
  load(): Map<string, Run[]> {
    if (this.#runs) return this.#runs
    const runs = new Map<string, Run[]>()
    this.#safely(() => {
      const rows = this.#db.read((db) => db.prepare('SELECT name, runs FROM profiles ORDER BY rowid').all()) ?? []
      for (const row of rows as { name: string; runs: string }[]) runs.set(row.name, JSON.parse(row.runs))
    })
    this.#runs = runs
    return runs
  }

  /** No estimate is larger. */
  get largestBytes(): number {
    let largest = guess([])
    for (const runs of this.load().values()) for (const { bytes } of runs) largest = Math.max(largest, bytes)
    return largest
  }

  /** The largest recent peak, since a cached or a narrow run says little about the next. */
  estimate({ key, family, tasks }: Workload): Estimate {
    const own = this.load().get(key)
    const runs = own ?? this.load().get(family)
    if (!runs) return { bytes: guess(tasks), isLearned: false }
    const durations = own?.map(({ ms }) => ms).sort((a, b) => a - b) ?? []
    return {
      bytes: Math.max(own ? 0 : guess(tasks) * SMALLEST_FAMILY_SHARE, ...runs.map(({ bytes }) => bytes)),
      isLearned: true,
      usualMs: durations[Math.floor(durations.length / 2)],
      longestMs: durations.at(-1),
    }
  }

  learn({ key, family }: Workload, run: Run): void {
    const runs = this.load()
    // Saving comes after the next command has been let in.
    if (this.#unsaved.size === 0) setImmediate(() => this.#save())
    for (const name of [key, family]) {
      remember(runs, name, [...(runs.get(name) ?? []), run].slice(-MAX_RUNS), MAX_PROFILES)
      this.#unsaved.add(name)
    }
  }

  close(): void {
    this.#save()
    this.#db.close()
  }

  #save(): void {
    if (this.#unsaved.size === 0) return
    const write = (db: Database): void => {
      const replace = db.prepare('REPLACE INTO profiles VALUES (?, ?)')
      for (const name of this.#unsaved) replace.run(name, JSON.stringify(this.load().get(name)))
      db.exec(`DELETE FROM profiles WHERE rowid <=
                 (SELECT rowid FROM profiles ORDER BY rowid DESC LIMIT 1 OFFSET ${MAX_PROFILES})`)
    }
    this.#safely(() => this.#db.transact(write))
    this.#unsaved.clear()
  }

  #safely(work: () => void): void {
    try {
      work()
    } catch (error) {
      this.#log(`The sizes of commands could not be read or saved: ${messageOf(error)}`)
    }
  }
}

function guess(tasks: readonly TaskKind[]): number {
  const largest = Math.max(0, ...tasks.map((task) => GUESSES[task] ?? DEFAULT_GUESS)) || DEFAULT_GUESS
  return Math.min(largest, totalmem() * LARGEST_GUESS_SHARE)
}
