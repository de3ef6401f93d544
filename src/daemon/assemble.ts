import { BUILD } from '../core/build.ts'
import type { Locations } from '../core/locations.ts'
import { type Call, defineCall, type Runtime } from '../runtime/feature.ts'
import type { WatchReply } from '../runtime/wire.ts'
import { Approvals } from '../store/approvals.ts'
import { Journal } from '../store/journal.ts'
import { createFeatures } from './features.ts'
import { Pipeline } from './pipeline.ts'
import { eventsRequest, journalRequest, watchRequest } from './requests.ts'
import { createRuntime } from './runtime.ts'
import { Leaving } from './server.ts'
import { Snapshots } from './snapshots.ts'
import { statusOf } from './status.ts'
import { Unwatched } from './unwatched.ts'

/** Everything that the daemon serves, apart from the socket and the process. */
export interface Service {
  calls: ReadonlyMap<string, Call>
  idleAfterMs(): number
  /** Lets go of dead windows, and says whether anybody still needs the daemon. */
  isNeeded(): boolean
  /** With `byUser`, windows are told to start no other daemon until they need one. */
  close(byUser: boolean): Promise<void>
}

export function assemble(locations: Locations, log: Runtime['log']): Service {
  const runtime = createRuntime(locations, log)
  const { settings, conversations: windows } = runtime
  const config = (): { idle_seconds: number; journal_rows: number } => settings.for().config.daemon
  const stirAll = (): void => {
    for (const window of windows.all()) window.stir()
  }

  const features = createFeatures(runtime)
  const journal = new Journal({ folder: locations.state, maxRows: () => config().journal_rows, log })
  const approvals = new Approvals(locations.state, log)
  const snapshots = new Snapshots(runtime, features, stirAll)
  const pipeline = new Pipeline({ runtime, windows, snapshots, journal, unwatched: new Unwatched(approvals, log) })
  let leaving: { byUser: boolean } | undefined

  const calls: Record<string, Call> = {
    hello: () => ({ pid: process.pid, version: BUILD.version }),
    events: defineCall(eventsRequest, async (request, signal) => {
      const reply = await pipeline.events(request, signal)
      if (reply && leaving) throw new Leaving()
      return reply
    }),
    watch: defineCall(watchRequest, (request, signal) =>
      pipeline.watch(request, signal).catch((error: unknown): WatchReply => {
        if (leaving?.byUser) return { notices: [], stopped: true }
        throw error
      }),
    ),
    status: () => statusOf(runtime, features, journal.problem),
    journal: defineCall(journalRequest, (query) => journal.find(query)),
    flush: () => journal.flush(),
  }

  return {
    calls: new Map([calls, ...features.map((feature) => feature.calls ?? {})].flatMap(Object.entries)),
    idleAfterMs: () => config().idle_seconds * 1000,
    isNeeded() {
      windows.sweep()
      return windows.all().some(({ listening }) => listening) || features.some((feature) => feature.busy?.())
    },
    async close(byUser) {
      leaving = { byUser }
      snapshots.close()
      stirAll()
      journal.flush()
      await Promise.allSettled(features.map(async (feature) => feature.close?.()))
      journal.close()
      approvals.close()
      settings.close()
    },
  }
}
