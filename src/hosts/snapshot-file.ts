import { type Locations, snapshotPath } from '../core/locations.ts'
import type { Snapshot } from '../runtime/wire.ts'
import { nodeFacts } from '../system/facts.ts'
import { parseSnapshot } from './local-decision.ts'

export function readSavedSnapshot(locations: Locations, root: string): Snapshot | undefined {
  return parseSnapshot(nodeFacts.read(snapshotPath(locations, root)))
}
