import { createHash } from 'node:crypto'
import { rmSync } from 'node:fs'
import { join, relative } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod/mini'
import { shortHash } from '../core/hash.ts'
import { type Locations, projectFolder } from '../core/locations.ts'
import { messageOf } from '../core/text.ts'
import { realFolder, writeAtomically } from '../system/files.ts'
import type { Sources } from './sources.ts'

const MAX_PINNED_ENTRIES = 200
const MAX_PINNED_BYTES = 4 * 1024 * 1024

const pinSchema = z.object({
  version: z.literal(1),
  root: z.string(),
  files: z.array(z.tuple([z.string(), z.string()])),
})

/** Each file's name within `.gaffer`, and its SHA-256. */
export type Digests = [name: string, sha256: string][]

export interface Contents {
  digests: Digests
  /** The very bytes that were hashed, by full path. */
  bytes: Map<string, Buffer>
}

/** A file for each project, so that trusting one never disturbs another. */
function pinPath(locations: Locations, root: string): string {
  return join(locations.config, 'trust', `${shortHash(realFolder(root))}.json`)
}

/** Everything under a project's `.gaffer`. Throws when that is too much, or not all plain files. */
export function readContents(root: string, sources: Sources): Contents {
  const folder = projectFolder(root)
  const contents: Contents = { digests: [], bytes: new Map() }
  let [path, total] = [folder, 0]
  try {
    for (path of sources.walk(folder, MAX_PINNED_ENTRIES)) {
      const bytes = sources.read(path, MAX_PINNED_BYTES) ?? Buffer.alloc(0)
      total += bytes.length
      if (total > MAX_PINNED_BYTES) throw new Error(`Takes the folder past ${MAX_PINNED_BYTES / 1024} KB`)
      contents.bytes.set(path, bytes)
      contents.digests.push([relative(folder, path), createHash('sha256').update(bytes).digest('hex')])
    }
  } catch (error) {
    throw new Error(`${path}: ${messageOf(error)}`)
  }
  return contents
}

/** A pin that can't be read is no pin. */
export function readPin(locations: Locations, root: string, sources: Sources): Digests | undefined {
  try {
    const bytes = sources.read(pinPath(locations, root), MAX_PINNED_BYTES)
    const pin = bytes && pinSchema.parse(JSON.parse(bytes.toString()))
    return pin?.root === realFolder(root) ? pin.files : undefined
  } catch {
    return undefined
  }
}

/** The folder's contents if they are exactly what was pinned. */
export function trustedContents(root: string, pin: Digests, sources: Sources): Contents | undefined {
  try {
    const contents = readContents(root, sources)
    return isDeepStrictEqual(contents.digests, pin) ? contents : undefined
  } catch {
    return undefined
  }
}

export function writePin(locations: Locations, root: string, files: Digests): void {
  const pin: z.infer<typeof pinSchema> = { version: 1, root: realFolder(root), files }
  writeAtomically(pinPath(locations, root), `${JSON.stringify(pin)}\n`)
}

export function removePin(locations: Locations, root: string): void {
  rmSync(pinPath(locations, root), { force: true })
}
