import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../core/text.ts'
import { maskSecrets } from '../secrets/mask.ts'
import type { Lock } from '../system/lock.ts'
import { assess } from './alerts.ts'
import { outputFolder, readSaved, type SavedWorker, writeSaved } from './saved.ts'
import type { Outcome, Worker, WorkerContext, WorkerOptions, WorkerResult } from './worker.ts'

const DEFAULT_TIMEOUT_MS = 60_000
const RETRY_LOCK_MS = 100

export interface Registered extends WorkerOptions {
  name: string
  worker: Worker
}

type Place = Omit<WorkerContext, 'previous'>

/** Runs `work` as the only instance of a worker in a project, among all processes. It waits for its turn. */
export async function exclusively<T>(
  name: string,
  { locations, root, signal }: Place,
  work: () => Promise<T>,
): Promise<T> {
  const { tryLockFile } = await import('../system/lock.ts')
  const folder = outputFolder(locations, root)
  let lock: Lock | undefined
  while (!lock) {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    lock = tryLockFile(join(folder, `${name}.lock`))
    if (!lock) await sleep(RETRY_LOCK_MS, undefined, { signal })
  }
  try {
    return await work()
  } finally {
    lock.release()
  }
}

/** One run, held against its thresholds and saved. A run that was stopped is no failure, and leaves no trace. */
export async function runAndSave(registered: Registered, place: Place): Promise<WorkerResult> {
  const { name, thresholds = [] } = registered
  const before = readSaved(place.locations, place.root, name)
  const started = performance.now()
  const outcome = await attempt(registered, { ...place, previous: before?.output?.data })
  place.signal.throwIfAborted()

  const lastRun = { at: Date.now(), ms: Math.round(performance.now() - started), error: outcome.error }
  const saved: SavedWorker = {
    root: place.root,
    runs: (before?.runs ?? 0) + 1,
    failures: (before?.failures ?? 0) + (outcome.success ? 0 : 1),
    lastRun,
    output: outcome.success ? { at: lastRun.at, data: outcome.data } : before?.output,
    alerts: before?.alerts ?? [],
  }
  const assessment = outcome.success ? assess(name, thresholds, outcome.data, saved.alerts) : undefined
  writeSaved(place.locations, name, { ...saved, alerts: assessment?.standing ?? saved.alerts })
  return { worker: name, ...outcome, ms: lastRun.ms, alerts: assessment?.changed ?? [] }
}

async function attempt(
  { worker, timeoutMs = DEFAULT_TIMEOUT_MS }: Registered,
  context: WorkerContext,
): Promise<Outcome> {
  const run = new AbortController()
  const stop = (): void => run.abort(context.signal.reason)
  const timer = setTimeout(() => run.abort(new Error(`Timed out after ${timeoutMs / 1000} s.`)), timeoutMs)
  const aborted = new Promise<never>((_, reject) => {
    run.signal.addEventListener('abort', () => reject(run.signal.reason))
  })
  context.signal.addEventListener('abort', stop)
  try {
    context.signal.throwIfAborted()
    return outcomeOf(await Promise.race([aborted, worker({ ...context, signal: run.signal })]))
  } catch (error) {
    return failure(error)
  } finally {
    clearTimeout(timer)
    context.signal.removeEventListener('abort', stop)
  }
}

export function outcomeOf(returned: unknown): Outcome {
  const { success, data, error } = (returned ?? {}) as Partial<Outcome>
  if (success === false) return { ...failure(error ?? 'It gave no reason.'), data }
  return { success: true, data: success === true && data !== undefined ? data : returned }
}

export function failure(error: unknown): Outcome {
  return { success: false, error: maskSecrets(messageOf(error)) }
}
