import type { Runtime } from '../../runtime/feature.ts'
import { type Client, clientOf, type Link } from '../link.ts'
import type { Membership } from '../team/membership.ts'

/** The machine's line to its crew: the bus in this process, or a team's server. */
export interface Connection {
  link: Link
  token: string
  /** Calls with the agent's token. */
  asAgent: Client
  /** A team's server sweeps for itself. */
  sweep?(): Promise<void>
  close?(): Promise<void>
}

/** `onLost` is told when the local store has gone, after which the connection is of no use. */
export async function connect(runtime: Runtime, team: Membership | undefined, onLost: () => void): Promise<Connection> {
  const line = team
    ? { link: (await import('../team/link.ts')).teamLink(team.endpoint), token: team.token }
    : await (await import('./local-bus.ts')).openLocalBus(runtime, onLost)
  return { ...line, asAgent: clientOf((request, signal) => line.link({ credential: line.token }, request, signal)) }
}
