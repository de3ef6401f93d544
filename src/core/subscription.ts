import type { HostEvent } from './events.ts'

/**
 * What the guard noticed about a call, so that a handler can ask for some calls only. `unknown`: Jev may judge it.
 * `heavy`: it builds, tests or installs. `writes`: it writes or deletes files. `worktree`: it stashes,
 * resets, cleans or switches a git work tree.
 */
export type Trait = 'unknown' | 'heavy' | 'writes' | 'worktree'

/** Which calls of a tool event a handler wants. What is left out does not narrow. */
export interface CallFilter {
  tools?: readonly string[]
  /** Any one of these will do. */
  traits?: readonly Trait[]
}

/** A handler's interest in an event, as adapters see it. */
export interface Subscription extends CallFilter {
  event: HostEvent
  /** The host waits for this handler's answer. */
  awaited: boolean
  /** The handler might have refused, so an allow does not stand when it was missed. */
  guards: boolean
  /** An adapter that holds the waiting room's ticket need not ask this handler. */
  takesTicket?: boolean
  timeoutMs: number
}

export function wantsCall(filter: CallFilter, tool: string | undefined, traits: readonly Trait[] = []): boolean {
  if (filter.tools && (tool === undefined || !filter.tools.includes(tool))) return false
  return !filter.traits || filter.traits.some((trait) => traits.includes(trait))
}
