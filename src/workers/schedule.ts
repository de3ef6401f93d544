import { HOUR } from '../core/units.ts'
import type { Registered } from './run.ts'
import type { SavedWorker } from './saved.ts'

const STALE_AFTER_MS = 6 * HOUR

export interface Scheduled {
  workers(): Registered[]
  saved(name: string): SavedWorker | undefined
  /** Never rejects. */
  run(name: string, isDue: () => boolean): Promise<unknown>
}

/** Scheduled runs take turns across all projects, so that together they use one core at most. */
let turn: Promise<unknown> = Promise.resolve()

/** When one project's workers run. It keeps a single timer, set for the next run. */
export class Schedule {
  readonly #project: Scheduled
  /** An interval counts from the last run, and at the earliest from the schedule's start. */
  readonly #startedAt = Date.now()
  readonly #lastRuns = new Map<string, number>()
  readonly #queued = new Set<string>()
  #timer?: NodeJS.Timeout
  #closed = false

  constructor(project: Scheduled) {
    this.#project = project
  }

  /** Runs the workers whose output is missing or stale. */
  refresh(): void {
    for (const { name } of this.#project.workers()) {
      const isStale = (): boolean => Date.now() - (this.#project.saved(name)?.output?.at ?? 0) > STALE_AFTER_MS
      if (isStale()) this.#enqueue(name, isStale)
    }
    this.plan()
  }

  /** Queues the workers whose interval is over, and waits for the next. */
  plan(): void {
    clearTimeout(this.#timer)
    if (this.#closed) return
    let wait = Number.POSITIVE_INFINITY
    for (const { name, intervalMs } of this.#project.workers()) {
      if (!intervalMs || this.#queued.has(name)) continue
      const left = (this.#lastRuns.get(name) ?? this.#startedAt) + intervalMs - Date.now()
      if (left > 0) wait = Math.min(wait, left, STALE_AFTER_MS)
      else this.#enqueue(name, () => Date.now() - (this.#project.saved(name)?.lastRun.at ?? 0) >= intervalMs)
    }
    if (Number.isFinite(wait)) this.#timer = setTimeout(() => this.plan(), wait)
  }

  close(): void {
    this.#closed = true
    clearTimeout(this.#timer)
  }

  #enqueue(name: string, isDue: () => boolean): void {
    if (this.#queued.has(name)) return
    this.#queued.add(name)
    turn = turn.then(async () => {
      const isWanted = !this.#closed && this.#project.workers().some((worker) => worker.name === name)
      if (isWanted) await this.#project.run(name, isDue)
      this.#lastRuns.set(name, Date.now())
      this.#queued.delete(name)
      this.plan()
    })
  }
}
