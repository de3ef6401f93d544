import type { Settings } from '../config/settings.ts'
import { remember } from '../core/bounded.ts'
import { shortHash } from '../core/hash.ts'
import { snapshotPath } from '../core/locations.ts'
import { messageOf } from '../core/text.ts'
import { subscriptionsOf } from '../hooks/raise.ts'
import { GUARD } from '../runtime/answers.ts'
import type { Feature, Runtime } from '../runtime/feature.ts'
import { SNAPSHOT_FORMAT, type Snapshot } from '../runtime/wire.ts'
import { writeAtomically } from '../system/files.ts'
import { Leaving } from './server.ts'

const MAX_PROJECTS = 256

/** Compiles what adapters need to decide alone, and keeps it on disk for when the daemon is down. */
export class Snapshots {
  readonly #runtime: Runtime
  readonly #features: readonly Feature[]
  readonly #compiled = new Map<string, { snapshot: Snapshot; settings: Settings; generation: number }>()
  #generation = 0
  #isClosed = false

  constructor(runtime: Runtime, features: readonly Feature[], onChange: () => void) {
    this.#runtime = runtime
    this.#features = features
    const outdate = (): void => {
      this.#generation++
      onChange()
    }
    runtime.registry.onChange(outdate)
    runtime.settings.onChange(outdate)
  }

  /** Resolves once every feature is ready for the project, so that no handler is missing from it. */
  async for(root: string): Promise<Snapshot> {
    const known = this.#compiled.get(root)
    if (known?.generation === this.#generation && known.settings === this.#runtime.settings.for(root))
      return known.snapshot

    if (!this.#isClosed) await Promise.all(this.#features.map((feature) => feature.prepare?.(root)))
    if (this.#isClosed) throw new Leaving()
    const settings = this.#runtime.settings.for(root)
    const snapshot = this.#compile(root, settings)
    if (snapshot.stamp !== this.#compiled.get(root)?.snapshot.stamp) this.#save(root, snapshot)
    remember(this.#compiled, root, { snapshot, settings, generation: this.#generation }, MAX_PROJECTS)
    return snapshot
  }

  /** Features unregister their handlers as they close, and a snapshot without those would let adapters allow too much. */
  close(): void {
    this.#isClosed = true
    this.#generation++
  }

  #compile(root: string, { rules, problems, sources }: Settings): Snapshot {
    const subscriptions = this.#runtime.registry
      .list()
      // Adapters have the guard in them, so it is never a reason for a trip.
      .filter(
        (handler) => handler.enabled && (handler.root ?? root) === root && !(handler.builtin && handler.name === GUARD),
      )
      .flatMap(subscriptionsOf)
    const features = this.#features.filter((feature) => feature.isOn?.()).map(({ name }) => name)
    const content = { format: SNAPSHOT_FORMAT, rules, subscriptions, problems, sources, features } as const
    return { ...content, stamp: shortHash(JSON.stringify(content)) }
  }

  #save(root: string, snapshot: Snapshot): void {
    try {
      writeAtomically(snapshotPath(this.#runtime.locations, root), JSON.stringify(snapshot))
    } catch (error) {
      this.#runtime.log(`A snapshot could not be saved: ${messageOf(error)}`)
    }
  }
}
