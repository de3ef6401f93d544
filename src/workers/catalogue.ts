import { resolve } from 'node:path'
import { realFolder } from '../system/files.ts'
import { userLocations } from '../system/installation.ts'
import { WORKER_CONFIGS, type WorkerName } from './configs.ts'
import { type Order, type RunFlags, runIsolated } from './isolate.ts'
import type { Reports } from './jobs/dispatch.ts'
import type { Outcome, WorkerContext, WorkerOptions } from './worker.ts'

export { WORKER_CONFIGS }

/** A worker that runs in a process of its own. It can be registered, or simply called. */
export interface IsolatedWorker<Data = unknown> {
  (context?: Partial<WorkerContext>): Promise<Outcome<Data>>
  defaults?: WorkerOptions
}

type Factory<Name extends WorkerName> = (root?: string, flags?: RunFlags) => IsolatedWorker<Reports[Name]>

export function createWorker<Name extends WorkerName>(
  name: Name,
  root = '.',
  flags: RunFlags = {},
): IsolatedWorker<Reports[Name]> {
  // Registering a worker that is off by default is asking for it.
  const defaults = { ...WORKER_CONFIGS[name], enabled: true }
  return Object.assign(isolated<Reports[Name]>({ name }, root, flags), { defaults })
}

/** The default export of a TypeScript or JavaScript file as a worker. Even a busy loop in it ends at the timeout. */
export function createFileWorker(file: string, root = '.'): IsolatedWorker {
  return isolated({ file: resolve(file) }, root, {})
}

export const createHealthWorker: Factory<'health'> = (root) => createWorker('health', root)
export const createDddWorker: Factory<'ddd'> = (root) => createWorker('ddd', root)
export const createSecurityWorker: Factory<'security'> = (root, flags) => createWorker('security', root, flags)
export const createCacheWorker: Factory<'cache'> = (root, flags) => createWorker('cache', root, flags)
export const createProgressWorker: Factory<'progress'> = (root) => createWorker('progress', root)
export const createMapWorker: Factory<'map'> = (root) => createWorker('map', root)
export const createAuditWorker: Factory<'audit'> = (root) => createWorker('audit', root)
export const createConsolidateWorker: Factory<'consolidate'> = (root) => createWorker('consolidate', root)
export const createReflexionWorker: Factory<'reflexion'> = (root) => createWorker('reflexion', root)

function isolated<Data>(job: Order['job'], folder: string, flags: RunFlags): IsolatedWorker<Data> {
  const root = realFolder(resolve(folder))
  return ({ locations = userLocations(), previous, signal } = {}) =>
    runIsolated({ ...flags, job, root, locations, previous }, signal)
}
