import { userInfo } from 'node:os'
import type { Runtime } from '../../runtime/feature.ts'
import { type Client, clientOf, type Link } from '../link.ts'
import type { Membership } from '../team/membership.ts'
import { databasePath } from './binding.ts'

const NAME_CHARACTERS = 32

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

/** Any text as part of an address. */
export function toName(text: string, fallback: string): string {
  const words = text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g)
  return words?.join('-').slice(0, NAME_CHARACTERS) ?? fallback
}

export async function connect(runtime: Runtime, membership: Membership | undefined): Promise<Connection> {
  const { link, token, ...rest } = membership ? await toTeam(membership) : await toLocalBus(runtime)
  return { ...rest, link, token, asAgent: clientOf((request, signal) => link({ credential: token }, request, signal)) }
}

async function toTeam({ endpoint, token }: Membership): Promise<Omit<Connection, 'asAgent'>> {
  const { teamLink } = await import('../team/link.ts')
  return { link: teamLink(endpoint), token }
}

async function toLocalBus({ locations, log }: Runtime): Promise<Omit<Connection, 'asAgent'>> {
  const [{ Bus }, { openSqlite }, { provideLocalToken }] = await Promise.all([
    import('../bus/bus.ts'),
    import('../bus/sqlite.ts'),
    import('../bus/admin.ts'),
  ])
  const bus = new Bus(
    openSqlite(databasePath(locations), (aside) => log(`The crew's store was corrupt. It is now ${aside}.`)),
  )
  const token = await bus.transact((work) => provideLocalToken(work, toName(userName(), 'me')))
  return { link: bus.call, token, sweep: () => bus.sweep(), close: () => bus.store.close() }
}

/** In a container the user may have no name. */
function userName(): string {
  try {
    return userInfo().username
  } catch {
    return ''
  }
}
