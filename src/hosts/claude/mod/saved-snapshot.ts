import { type Locations, snapshotPath } from '../../../core/locations.ts'
import type { Snapshot } from '../../../runtime/wire.ts'
import { parseSnapshot } from '../../local-decision.ts'
import type { Client } from './client.ts'

/** The snapshot that the daemon last compiled for a project. */
export async function readSnapshot(client: Client, locations: Locations, root: string): Promise<Snapshot | undefined> {
  return parseSnapshot(await client.facts.read(snapshotPath(locations, root)))
}

/** Whether the files that a snapshot was compiled from are still as they were. */
export async function isCurrent(client: Client, { sources }: Snapshot): Promise<boolean> {
  const stats = await Promise.all(sources.map(({ path }) => client.stat(path)))
  return sources.every(({ size, mtimeMs }, index) => {
    const now = stats[index]
    if (!now || mtimeMs === undefined) return !now && mtimeMs === undefined
    return Math.abs(now.mtimeMs - mtimeMs) < 1 && (now.kind !== 'file' || now.size === size)
  })
}
