import { uptime } from 'node:os'
import { join } from 'node:path'
import * as z from 'zod/mini'
import type { Locations } from '../../core/locations.ts'
import { SECOND } from '../../core/units.ts'
import { readText, writeAtomically } from '../../system/files.ts'
import { hasEnded } from '../../system/processes.ts'
import { digest } from '../credentials.ts'

const schema = z.object({
  version: z.literal(1),
  conversation: z.string(),
  host: z.string(),
  root: z.string(),
  /** The process whose end is the window's end, whether that is the host or a proxy, and when it was bound. */
  pid: z.optional(z.int().check(z.gt(0))),
  owner: z.enum(['host', 'proxy']),
  bound_at: z.number(),
  /** `local`, or a team server's URL; and a fingerprint of that and the token, so a credential goes nowhere else. */
  endpoint: z.string(),
  crew: z.string(),
  credential: z.string(),
  epoch: z.int(),
  /** Absent until the window is registered, which is put off for as long as it is alone. */
  address: z.optional(z.string()),
  /** A closed binding keeps its credential for a resume, but is nobody to a hook. */
  closed: z.boolean(),
})

/** What ties a host's conversation to a window. Only the daemon writes one, so no two writers race. */
export type Binding = z.infer<typeof schema>

export type Silence = 'absent' | 'damaged' | 'closed' | 'gone'

export const crewFolder = (locations: Locations): string => join(locations.state, 'crew')
export const bindingsFolder = (locations: Locations): string => join(crewFolder(locations), 'bindings')
export const databasePath = (locations: Locations): string => join(crewFolder(locations), 'crew.db')
/** Exists while the crew holds a lock or parked mail, which matter even to a window that is alone. */
export const pendingPath = (locations: Locations): string => join(crewFolder(locations), 'pending')

/** Stands for a conversation in file names and on a team's server. */
export const keyOf = (conversation: string): string => digest(conversation)

export const bindingPath = (locations: Locations, key: string): string => join(bindingsFolder(locations), `${key}.json`)

export function readBinding(locations: Locations, key: string): Binding | 'absent' | 'damaged' {
  try {
    const text = readText(bindingPath(locations, key))
    if (text === undefined) return 'absent'
    const binding = schema.parse(JSON.parse(text))
    return keyOf(binding.conversation) === key ? binding : 'damaged'
  } catch {
    return 'damaged'
  }
}

/** For a copy of what the daemon has in memory. A full disk costs the copy, and must not cost a verdict. */
export function ifDiskAllows(write: () => void): void {
  try {
    write()
  } catch {
    // The next daemon starts without it.
  }
}

export function writeBinding(locations: Locations, binding: Binding): void {
  ifDiskAllows(() => writeAtomically(bindingPath(locations, keyOf(binding.conversation)), JSON.stringify(binding)))
}

/** After a reboot its pid may be anybody's. */
export function isGone({ pid, bound_at }: Binding): boolean {
  return bound_at < Date.now() - (uptime() + 1) * SECOND || (pid !== undefined && hasEnded(pid))
}

/** The binding that a hook may act with, or why there is none. */
export function inspectBinding(locations: Locations, conversation: string): Binding | Silence {
  const binding = readBinding(locations, keyOf(conversation))
  if (typeof binding === 'string') return binding
  if (binding.closed) return 'closed'
  return isGone(binding) ? 'gone' : binding
}
