import { watchSettings } from '../config/live.ts'
import type { Locations } from '../core/locations.ts'
import { HookExecutor } from '../hooks/executor.ts'
import { HookRegistry } from '../hooks/registry.ts'
import type { Runtime } from '../runtime/feature.ts'
import { Windows } from './windows.ts'

/** Whoever makes one closes its `settings`. */
export function createRuntime(
  locations: Locations,
  log: Runtime['log'],
): Omit<Runtime, 'conversations'> & { conversations: Windows } {
  const registry = new HookRegistry()
  const executor = new HookExecutor(registry)
  return { locations, settings: watchSettings(locations), registry, executor, conversations: new Windows(log), log }
}
