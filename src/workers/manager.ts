import { resolve } from 'node:path'
import type { Locations } from '../core/locations.ts'
import { realFolder } from '../system/files.ts'
import { userLocations } from '../system/installation.ts'
import type { Alert } from './alerts.ts'
import { exclusively, failure, type Registered, runAndSave } from './run.ts'
import { readSaved } from './saved.ts'
import { Schedule } from './schedule.ts'
import { statusLineFor, statusOfWorker, type WorkerStatus } from './status.ts'
import type { Worker, WorkerOptions, WorkerResult } from './worker.ts'

/** A name becomes a file's name. */
const NAME = /^[a-z0-9][\w.-]{0,63}$/i

/**
 * Runs a project's workers, on demand or on their intervals, and keeps their output in Gaffer's state folder.
 *
 * @example
 * const manager = new WorkerManager(process.cwd())
 * manager.register('health', createHealthWorker(process.cwd()))
 * const { success, data, error } = await manager.runWorker('health')
 */
export class WorkerManager {
  readonly root: string
  readonly #locations: Locations
  readonly #workers = new Map<string, Registered>()
  readonly #running = new Map<string, Promise<WorkerResult>>()
  readonly #watchers = new Set<(result: WorkerResult) => void>()
  #stopper = new AbortController()
  #schedule?: Schedule

  constructor(root = '.', { locations = userLocations() }: { locations?: Locations } = {}) {
    this.root = realFolder(resolve(root))
    this.#locations = locations
  }

  /** Takes the place of any worker of that name. */
  register(name: string, worker: Worker, options: WorkerOptions = {}): void {
    if (!NAME.test(name))
      throw new Error(`A worker's name is up to 64 letters, digits, dots and dashes, not "${name}".`)
    if (typeof worker !== 'function') throw new TypeError(`The worker "${name}" must be a function.`)
    this.#workers.set(name, { ...worker.defaults, ...options, name, worker })
    this.#schedule?.plan()
  }

  unregister(name: string): boolean {
    return this.#workers.delete(name)
  }

  /** Never rejects. Calls made while the worker runs here share that run. */
  runWorker<Data = unknown>(name: string): Promise<WorkerResult<Data>> {
    const running = this.#running.get(name) ?? this.#run(name).finally(() => this.#running.delete(name))
    this.#running.set(name, running)
    return running as Promise<WorkerResult<Data>>
  }

  /** Runs the enabled workers, one after another. */
  async runAll(): Promise<WorkerResult[]> {
    const results: WorkerResult[] = []
    for (const { name } of this.#enabled()) results.push(await this.runWorker(name))
    return results
  }

  /** Returns at once. Workers whose output is missing or over 6 hours old run now, and all run on their intervals. */
  start(): void {
    this.#schedule ??= new Schedule({
      workers: () => this.#enabled(),
      saved: (name) => readSaved(this.#locations, this.root, name),
      run: (name, isDue) => this.#runIfDue(name, isDue),
    })
    this.#schedule.refresh()
  }

  /** Ends the intervals, and cancels whatever is running. */
  stop(): void {
    this.#schedule?.close()
    this.#schedule = undefined
    this.#stopper.abort(new Error('The run was stopped.'))
    this.#stopper = new AbortController()
  }

  /** Calls `watcher` after each run. Returns the undo. */
  onResult(watcher: (result: WorkerResult) => void): () => void {
    this.#watchers.add(watcher)
    return () => this.#watchers.delete(watcher)
  }

  /** Calls `watcher` when a threshold is crossed, in either direction. Returns the undo. */
  onAlert(watcher: (alert: Alert) => void): () => void {
    return this.onResult(({ alerts }) => {
      for (const alert of alerts) watcher(alert)
    })
  }

  /** Each worker's saved state, whichever process ran it. */
  status(): WorkerStatus[] {
    return [...this.#workers.values()].map(({ name, enabled = true }) => {
      return statusOfWorker(name, enabled, readSaved(this.#locations, this.root, name))
    })
  }

  /** The standing alerts in a few words, or nothing while all is well. */
  statusLine(): string | undefined {
    return statusLineFor(this.status())
  }

  #enabled(): Registered[] {
    return [...this.#workers.values()].filter(({ enabled = true }) => enabled)
  }

  async #run(name: string): Promise<WorkerResult> {
    const result = await this.#runIfDue(name, () => true)
    return result ?? { worker: name, ...failure('The run was stopped.'), ms: 0, alerts: [] }
  }

  /** `isDue` is asked once the lock is ours, since whoever had it may have just done the work. */
  async #runIfDue(name: string, isDue: () => boolean): Promise<WorkerResult | undefined> {
    const place = { root: this.root, locations: this.#locations, signal: this.#stopper.signal }
    const registered = this.#workers.get(name)
    let result: WorkerResult | undefined
    try {
      if (!registered) throw new Error(`No worker named "${name}" is registered.`)
      result = await exclusively(name, place, async () => (isDue() ? runAndSave(registered, place) : undefined))
    } catch (error) {
      if (!place.signal.aborted) result = { worker: name, ...failure(error), ms: 0, alerts: [] }
    }
    if (result) this.#tell(result)
    return result
  }

  /** A watcher that throws does so on its own, as an event listener would. */
  #tell(result: WorkerResult): void {
    for (const watcher of this.#watchers) queueMicrotask(() => watcher(result))
  }
}
