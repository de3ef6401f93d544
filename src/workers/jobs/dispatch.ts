import { statSync } from 'node:fs'
import { loadSettings } from '../../config/load.ts'
import type { WorkerName } from '../configs.ts'
import type { Order } from '../isolate.ts'
import { failure, outcomeOf } from '../run.ts'
import type { Outcome, Worker } from '../worker.ts'
import type { Job } from './job.ts'

const JOBS = {
  health: async () => (await import('./health.ts')).health,
  audit: async () => (await import('./audit.ts')).audit,
  consolidate: async () => (await import('./consolidate.ts')).consolidate,
  reflexion: async () => (await import('./reflexion.ts')).reflexion,
  map: async () => (await import('./map.ts')).map,
  security: async () => (await import('./security.ts')).security,
  ddd: async () => (await import('./ddd.ts')).ddd,
  progress: async () => (await import('./progress.ts')).progress,
  cache: async () => (await import('./cache.ts')).cache,
} satisfies Record<WorkerName, unknown>

/** Each built-in worker's data. */
export type Reports = { [Name in WorkerName]: Awaited<ReturnType<Awaited<ReturnType<(typeof JOBS)[Name]>>>> }

export async function carryOut({ job, ...order }: Order): Promise<Outcome> {
  try {
    if (!statSync(order.root, { throwIfNoEntry: false })?.isDirectory())
      throw new Error(`${order.root} is not a folder.`)
    if ('file' in job) return outcomeOf(await runFile(job.file, order))
    const run = await JOBS[job.name]()
    const settings = loadSettings(order.locations, order.root)
    return { success: true, data: await run({ ...order, settings } as Job<never>) }
  } catch (error) {
    return failure(error)
  }
}

async function runFile(file: string, { root, locations, previous }: Omit<Order, 'job'>): Promise<unknown> {
  const { createJiti } = await import('jiti')
  const worker = await createJiti(file, { fsCache: false }).import<Worker>(file, { default: true })
  if (typeof worker !== 'function') throw new Error(`${file} must export a function as its default.`)
  // The process is killed instead of being asked, so this signal never aborts.
  return worker({ root, locations, previous, signal: new AbortController().signal })
}
