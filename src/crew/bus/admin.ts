import { digest, newSecret } from '../credentials.ts'
import { CrewError } from '../errors.ts'
import { name as validName } from '../tools/fields.ts'
import { checked } from '../tools/operations.ts'
import { addBuiltInChannels } from './channels.ts'
import { findAgent } from './post.ts'
import type { Row } from './schema.ts'
import { end, freeAddress } from './windows.ts'
import { newId, takeTurn, type Work } from './work.ts'

export interface IssuedToken {
  id: string
  address: string
  /** Shown this once: only its hash is stored. */
  token: string
}

export interface TokenView {
  id: string
  address: string
  revoked: boolean
}

export async function addTeam(work: Work, name: string): Promise<void> {
  const team = { id: newId(), name: checked("A team's name", validName, name), last_id: 0 }
  const added = await work.db
    .insertInto('teams')
    .values(team)
    .onConflict((conflict) => conflict.doNothing())
    .returning('id')
    .executeTakeFirst()
  if (!added) throw new CrewError('conflict', `There is already a team named ${name}.`)
  await addBuiltInChannels(work, team.id)
}

export async function addAgent(work: Work, teamName: string, name: string): Promise<void> {
  const team = await findTeam(work, teamName)
  const added = await work.db
    .insertInto('agents')
    .values({ id: newId(), team_id: team.id, name: checked("An agent's name", validName, name) })
    .onConflict((conflict) => conflict.doNothing())
    .returning('id')
    .executeTakeFirst()
  if (!added) throw new CrewError('conflict', `${teamName} already has an agent named ${name}.`)
}

export async function issueToken(work: Work, teamName: string, agentName: string, label: string): Promise<IssuedToken> {
  const team = await findTeam(work, teamName)
  const agent = await findAgent(work, team.id, agentName)
  if (!agent) throw new CrewError('not_found', `${teamName} has no agent named ${agentName}.`)
  await takeTurn(work, team.id)
  const id = newId()
  const token = newSecret('token')
  const address = await freeAddress(work, team.id, `${agent.name}/${checked('A label', validName, label)}`)
  await work.db
    .insertInto('windows')
    .values({
      id,
      team_id: team.id,
      agent_id: agent.id,
      token_id: id,
      key: id,
      address,
      credential_hash: digest(token),
      epoch: 1,
      host: 'direct',
      seen_at: 0,
      active_at: 0,
      wake_from: 'nobody',
    })
    .execute()
  return { id, address, token }
}

export async function listTokens(work: Work, teamName: string): Promise<TokenView[]> {
  const team = await findTeam(work, teamName)
  const rows = await work.db
    .selectFrom('windows')
    .select(['id', 'address', 'credential_hash'])
    .where('team_id', '=', team.id)
    .whereRef('id', '=', 'token_id')
    .orderBy('address')
    .execute()
  return rows.map(({ id, address, credential_hash }) => ({ id, address, revoked: credential_hash === null }))
}

/** Ends the token's windows with it, and returns their addresses. */
export async function revokeToken(work: Work, id: string): Promise<string[]> {
  const revoke = work.db.updateTable('windows').set({ credential_hash: null }).where('token_id', '=', id).returningAll()
  // The token's own row first: that waits for a registration under way, whose window the next statement then sees.
  if (!(await revoke.where('id', '=', id).executeTakeFirst())) {
    throw new CrewError('not_found', `There is no token with the id ${id}.`)
  }
  const open = (await revoke.execute()).filter((window) => window.closed_at === null)
  for (const window of open) await end(work, window)
  return open.map(({ address }) => address)
}

/** Sets up one user's own crew if need be, and gives it a fresh token, which is then kept in memory only. */
export async function provideLocalToken(work: Work, user: string): Promise<string> {
  const token = newSecret('token')
  const renewed = await work.db
    .updateTable('windows')
    .set({ credential_hash: digest(token) })
    .whereRef('id', '=', 'token_id')
    .returning('id')
    .executeTakeFirst()
  if (renewed) return token
  await addTeam(work, 'local')
  await addAgent(work, 'local', user)
  return (await issueToken(work, 'local', user, 'console')).token
}

async function findTeam({ db }: Work, name: string): Promise<Row<'teams'>> {
  const team = await db.selectFrom('teams').selectAll().where('name', '=', name).executeTakeFirst()
  if (!team) throw new CrewError('not_found', `There is no team named ${name}.`)
  return team
}
