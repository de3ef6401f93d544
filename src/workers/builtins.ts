import type { WorkersConfig } from '../config/sections/workers.ts'
import { createWorker } from './catalogue.ts'
import { configOf, WORKER_NAMES } from './configs.ts'
import type { RunFlags } from './isolate.ts'
import type { WorkerManager } from './manager.ts'

/** Registers every built-in worker as the user's settings have it. */
export function registerBuiltins(manager: WorkerManager, config: WorkersConfig, flags: RunFlags = {}): void {
  for (const name of WORKER_NAMES) {
    manager.register(name, createWorker(name, manager.root, flags), configOf(name, config))
  }
}
