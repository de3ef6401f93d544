import type { Locations } from '../core/locations.ts'
import { createJev } from '../jev/feature.ts'
import { createRouter } from '../router/feature.ts'
import { createWorkers } from '../workers/feature.ts'
import { createRuntime } from './runtime.ts'
import { type DaemonStatus, statusesOf } from './status.ts'

/** What can be told with no daemon: spend, saving and findings are on disk. With no window, these features do no work. */
export async function savedStatus(locations: Locations): Promise<DaemonStatus['features']> {
  const runtime = createRuntime(locations, console.error)
  const jev = createJev(runtime)
  const workers = createWorkers(runtime)
  const features = [jev, workers, createRouter(runtime, jev.judge, workers)]
  try {
    return await statusesOf(features)
  } finally {
    for (const feature of features) await feature.close?.()
    runtime.settings.close()
  }
}
