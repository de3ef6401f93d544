import { once } from 'node:events'
import { printable } from '../../core/text.ts'
import * as admin from '../../crew/bus/admin.ts'
import { Bus } from '../../crew/bus/bus.ts'
import { openPostgres } from '../../crew/bus/postgres.ts'
import type { Work } from '../../crew/bus/work.ts'
import { LIMITS } from '../../crew/limits.ts'
import { type ReportOptions, report, table } from '../output.ts'

export interface DatabaseOptions extends ReportOptions {
  database: string
}

export interface ServeOptions extends DatabaseOptions {
  host: string
  port: number
  rate?: number
}

const log = (message: string): void => console.error(`${new Date().toISOString()} ${printable(message)}`)

async function withBus<T>({ database }: DatabaseOptions, use: (bus: Bus) => Promise<T>): Promise<T> {
  if (!/^postgres(ql)?:\/\//.test(database)) throw new Error('--database must be a postgresql:// URL.')
  const bus = new Bus(await openPostgres(database, { log }))
  return use(bus).finally(() => bus.store.close())
}

function administer<T>(options: DatabaseOptions, change: (work: Work) => Promise<T>): Promise<T> {
  return withBus(options, (bus) => bus.transact(change))
}

export async function serve(options: ServeOptions): Promise<void> {
  const { startTeamServer } = await import('../../crew/team/server.ts')
  await withBus(options, async (bus) => {
    const { host, port, rate = LIMITS.callsPerMinute } = options
    const server = await startTeamServer(bus, { host, port, callsPerMinute: rate, log })
    report(options, { url: server.url }, ({ url }) => `Serving ${url}`)
    await Promise.race([once(process, 'SIGTERM'), once(process, 'SIGINT')])
    await server.close()
  })
}

export async function addTeam(team: string, options: DatabaseOptions): Promise<void> {
  await administer(options, (work) => admin.addTeam(work, team))
  report(options, { team }, () => `Added the team ${team}.`)
}

export async function addAgent(team: string, agent: string, options: DatabaseOptions): Promise<void> {
  await administer(options, (work) => admin.addAgent(work, team, agent))
  report(options, { team, agent }, () => `Added ${agent} to ${team}.`)
}

export async function issueToken(
  team: string,
  agent: string,
  options: DatabaseOptions & { label: string },
): Promise<void> {
  const issued = await administer(options, (work) => admin.issueToken(work, team, agent, options.label))
  if (!options.json) console.error(`Token ${issued.id}, for ${issued.address}. It is shown only this once.`)
  report(options, issued, ({ token }) => token)
}

export async function listTokens(team: string, options: DatabaseOptions): Promise<void> {
  const tokens = await administer(options, (work) => admin.listTokens(work, team))
  report(
    options,
    { tokens },
    () => table(tokens.map(({ id, address, revoked }) => [id, address, revoked ? 'revoked' : ''])) || 'No tokens.',
  )
}

export async function revokeToken(id: string, options: DatabaseOptions): Promise<void> {
  const ended = await administer(options, (work) => admin.revokeToken(work, id))
  report(options, { id, ended }, () =>
    ended.length > 0 ? `Revoked, which ends ${ended.join(', ')}.` : 'It was revoked already.',
  )
}
