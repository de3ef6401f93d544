import { digest } from '../credentials.ts'
import { CrewError } from '../errors.ts'
import { LIFETIMES, LIMITS } from '../limits.ts'
import type { Args } from '../tools/operations.ts'
import { freeTasksOf } from './claims.ts'
import { freeLocksOf } from './locks.ts'
import { adoptParkedMail } from './marks.ts'
import type { Window } from './schema.ts'
import { agentOf, isConnected, isStanding } from './window-facts.ts'
import { type Acting, isoTime, newId, refuseBeyond, takeTurn, type Work } from './work.ts'

export interface Enrolled {
  address: string
  epoch: number
}

type Enrolment = Omit<Args<'resume_window'>, 'current'>

export async function registerWindow(acting: Acting, args: Args<'register_window'>): Promise<Enrolled> {
  const { db, me, now } = acting
  requireToken(me)
  const mine = db.selectFrom('windows').where('agent_id', '=', me.agent_id)
  const known = await mine.selectAll().where('key', '=', args.key).executeTakeFirst()
  if (known?.credential_hash === digest(args.credential) && known.closed_at === null) return enrolled(known)
  if (known && (isConnected(known, now) || isStanding(known))) {
    throw new CrewError('conflict', `${known.address} is live. Only its own credential can resume it.`)
  }
  if (known) return reopen(acting, known, args)

  await takeTurn(acting, me.team_id)
  const live = await mine
    .select('id')
    .where('closed_at', 'is', null)
    .where('seen_at', '>', now - LIFETIMES.presence)
    .execute()
  refuseBeyond(live.length, LIMITS.windowsPerAgent, `open windows of ${agentOf(me.address)}`)
  const address = await freeAddress(acting, me.team_id, `${agentOf(me.address)}/${args.name}`)
  const window = await db
    .insertInto('windows')
    .values({
      ...freshState(acting, args),
      id: newId(),
      team_id: me.team_id,
      agent_id: me.agent_id,
      key: args.key,
      address,
      epoch: 1,
    })
    .returningAll()
    .executeTakeFirstOrThrow()
  await adoptParkedMail(acting, window)
  return enrolled(window)
}

export async function resumeWindow(acting: Acting, args: Args<'resume_window'>): Promise<Enrolled> {
  requireToken(acting.me)
  const next = digest(args.credential)
  const window = await acting.db
    .selectFrom('windows')
    .selectAll()
    .where('agent_id', '=', acting.me.agent_id)
    .where('credential_hash', 'in', [digest(args.current), next])
    .executeTakeFirst()
  if (!window) throw new CrewError('not_found', 'No window of yours has that credential.')
  return window.credential_hash === next ? enrolled(window) : reopen(acting, window, args)
}

/** The keep-alive. It says nothing of what the window is doing. */
export async function renewWindow({ db, me, now }: Acting, args: Args<'renew_window'>): Promise<{ until: string }> {
  requireWindow(me)
  const expires_at = now + LIFETIMES.credential
  await db.updateTable('windows').set({ expires_at, wake_from: args.wake_from }).where('id', '=', me.id).execute()
  return { until: isoTime(expires_at) }
}

export async function closeWindow(acting: Acting): Promise<{ closed: true }> {
  requireWindow(acting.me)
  await end(acting, acting.me)
  return { closed: true }
}

export async function end(work: Work, window: Window): Promise<void> {
  await work.db.updateTable('windows').set({ closed_at: work.now, watcher: null }).where('id', '=', window.id).execute()
  await freeTasksOf(work, window)
  await freeLocksOf(work, window)
  work.hint(window.id)
}

/** The wanted address, or the first numbered one that is free. The caller holds the team's turn. */
export async function freeAddress({ db }: Work, teamId: string, wanted: string): Promise<string> {
  const inTeam = db.selectFrom('windows').select('id').where('team_id', '=', teamId)
  for (let number = 1; ; number++) {
    const address = number === 1 ? wanted : `${wanted}-${number}`
    if (!(await inTeam.where('address', '=', address).executeTakeFirst())) return address
  }
}

async function reopen(acting: Acting, window: Window, enrolment: Enrolment): Promise<Enrolled> {
  const reopened = await acting.db
    .updateTable('windows')
    .set({ ...freshState(acting, enrolment), epoch: window.epoch + 1, closed_at: null, watcher: null, state: 'idle' })
    .where('id', '=', window.id)
    .where('epoch', '=', window.epoch)
    .returningAll()
    .executeTakeFirst()
  if (!reopened) throw new CrewError('fenced', `${window.address} has been resumed elsewhere.`)
  await takeTurn(acting, window.team_id)
  await adoptParkedMail(acting, reopened)
  acting.hint(window.id)
  return enrolled(reopened)
}

type FreshColumn = 'token_id' | 'credential_hash' | 'expires_at' | 'seen_at' | 'active_at'

function freshState(
  { me, now }: Acting,
  enrolment: Enrolment,
): Pick<Window, FreshColumn | 'host' | 'root' | 'project' | 'wake_from'> {
  return {
    token_id: me.id,
    credential_hash: digest(enrolment.credential),
    expires_at: now + LIFETIMES.credential,
    seen_at: now,
    active_at: now,
    host: enrolment.host,
    root: enrolment.root ?? null,
    project: enrolment.project ?? null,
    wake_from: enrolment.wake_from,
  }
}

function enrolled({ address, epoch }: Window): Enrolled {
  return { address, epoch }
}

function requireToken(me: Window): void {
  if (!isStanding(me)) throw new CrewError('invalid', "This takes an agent's token, not a window's credential.")
}

function requireWindow(me: Window): void {
  if (isStanding(me)) throw new CrewError('invalid', "This takes a window's credential, not an agent's token.")
}
