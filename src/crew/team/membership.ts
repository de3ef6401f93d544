import { rmSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod/mini'
import type { Locations } from '../../core/locations.ts'
import { isInTheClear } from '../../system/endpoint.ts'
import { readText, writeAtomically } from '../../system/files.ts'
import { MCP_PATH } from './wire.ts'

const stored = z.object({ version: z.literal(1), endpoint: z.string(), token: z.string() })

/** The team that this machine has joined. It is read from one file, and never from the environment. */
export interface Membership {
  endpoint: string
  token: string
}

export const membershipPath = (locations: Locations): string => join(locations.config, 'credentials-team.json')

/** The MCP endpoint of a server's URL. A token is never sent in the clear to another machine. */
export function endpointOf(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error("A team server's URL begins with https://.")
  if (isInTheClear(url)) {
    throw new Error('Plain HTTP is refused except on loopback, since it would expose the token. Use https://.')
  }
  if (url.username || url.password || url.search)
    throw new Error("A team server's URL holds no user, password or query.")
  const path = url.pathname.replace(/\/+$/, '')
  return url.origin + (path.endsWith(MCP_PATH) ? path : path + MCP_PATH)
}

export function readMembership(locations: Locations): Membership | undefined {
  const path = membershipPath(locations)
  const text = readText(path)
  if (text === undefined) return undefined
  try {
    const { endpoint, token } = stored.parse(JSON.parse(text))
    return { endpoint: endpointOf(endpoint), token }
  } catch {
    // A parser's own message could quote the token.
    throw new Error(`${path} is damaged. Run \`gaffer crew join\` again, or \`gaffer crew leave\`.`)
  }
}

export function writeMembership(locations: Locations, membership: Membership | undefined): void {
  if (membership)
    writeAtomically(membershipPath(locations), `${JSON.stringify({ version: 1, ...membership }, null, 2)}\n`)
  else rmSync(membershipPath(locations), { force: true })
}
