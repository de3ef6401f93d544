import { join } from 'node:path'
import * as z from 'zod/mini'
import type { Locations } from '../core/locations.ts'
import { isInTheClear } from '../system/endpoint.ts'
import { readText, writeAtomically } from '../system/files.ts'

export const DEFAULT_BASE_URL = 'https://api.typesafe.ai'
/** Pinned, since `jev-latest` moves and the thresholds with it. */
export const DEFAULT_MODEL = 'jev-1.14.0'

const schema = z.object({
  version: z.literal(1),
  baseUrl: z.string(),
  model: z.string(),
  /** Absent for a server that needs none. */
  key: z.optional(z.string()),
})

export type Credentials = Omit<z.infer<typeof schema>, 'version'>

export const credentialsPath = (locations: Locations): string => join(locations.config, 'credentials.json')

/** `undefined` when nobody has logged in. Throws, quoting nothing of the file, when it is damaged. */
export function readCredentials(locations: Locations): Credentials | undefined {
  const path = credentialsPath(locations)
  try {
    const text = readText(path)
    return text === undefined ? undefined : checked(schema.parse(JSON.parse(text)))
  } catch {
    throw new Error(`${path} is damaged or can't be read`)
  }
}

export function writeCredentials(locations: Locations, credentials: Credentials): void {
  writeAtomically(credentialsPath(locations), `${JSON.stringify({ version: 1, ...checked(credentials) }, null, 2)}\n`)
}

/** Refuses what would expose the key or the commands on the way, or could not stand in a header. */
export function checked({ baseUrl, model, key }: Credentials): Credentials {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') throw new Error('The base URL must start with https://')
  if (url.username || url.password || url.search) throw new Error('The base URL must hold no login and no query.')
  if (isInTheClear(url)) {
    throw new Error(`Plain HTTP would show your commands and key to the network. Use https://${url.host}`)
  }
  if (key !== undefined && !/^[!-~]+$/.test(key))
    throw new Error('The key holds a space or a character that no key has.')
  if (!model.trim()) throw new Error('The model needs a name.')
  // The SDK adds the path itself, and servers often document theirs with it.
  const base = url.origin + url.pathname.replace(/(?:\/v1(?:\/systemone)?)?\/*$/, '')
  return { baseUrl: base, model: model.trim(), key }
}
