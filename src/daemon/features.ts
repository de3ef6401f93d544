import { createCrew } from '../crew/feature.ts'
import { createFinishCheck } from '../finish/feature.ts'
import { createJev } from '../jev/feature.ts'
import { createLive } from '../live/feature.ts'
import { createRoom } from '../room/feature.ts'
import { createRouter } from '../router/feature.ts'
import type { Feature, Runtime } from '../runtime/feature.ts'
import { createWorkers } from '../workers/feature.ts'

/** The one place where features are made and handed what they need of each other. */
export function createFeatures(runtime: Runtime): Feature[] {
  const jev = createJev(runtime)
  const workers = createWorkers(runtime)
  return [
    jev,
    createRoom(runtime, jev),
    createFinishCheck(runtime, jev.judge),
    workers,
    createCrew(runtime),
    createLive(runtime, jev.judge),
    createRouter(runtime, jev.judge, workers),
  ]
}
