import { posix } from 'node:path'
import { SECOND } from '../../core/units.ts'
import { CrewError } from '../errors.ts'
import { LIMITS } from '../limits.ts'
import { overlap } from '../overlap.ts'
import type { Args } from '../tools/operations.ts'
import { report, tell } from './record.ts'
import type { Row, Window } from './schema.ts'
import { type Acting, crewTopic, isoTime, newId, refuseBeyond, takeTurn, type Work } from './work.ts'

export interface LockView {
  /** A lock has one of `path` and `name`. */
  path?: string
  name?: string
  project: string
  holder: string
  reason?: string
  expires_at: string
}

type Lock = Row<'locks'>
type Target = Pick<Lock, 'kind' | 'project' | 'path'>

const named = (lock: Target): string => JSON.stringify(lock.path)

export async function acquireLock(
  acting: Acting,
  args: Args<'acquire_lock'>,
): Promise<{ acquired: boolean; lock: LockView }> {
  const { db, me, now } = acting
  const target = targetOf(me, args)
  const locks = await settledLocks(acting, me.team_id)
  const rival = locks.find((lock) => lock.holder_id !== me.id && excludes(lock, target))
  if (rival) return { acquired: false, lock: viewOf(rival) }

  const held = locks.find((lock) => isSame(lock, target))
  if (!held) refuseBeyond(locks.length, LIMITS.locks, 'locks')
  const terms = { reason: args.reason ?? held?.reason ?? null, expires_at: now + args.ttl_seconds * SECOND }
  const lock = {
    ...(held ?? { ...target, id: newId(), team_id: me.team_id, holder_id: me.id, holder: me.address }),
    ...terms,
  }
  await db
    .insertInto('locks')
    .values(lock)
    .onConflict((conflict) => conflict.column('id').doUpdateSet(terms))
    .execute()
  if (!held) await report(acting, me.team_id, `${me.address} locked ${named(lock)}.`, me.id)
  acting.hint(crewTopic(me.team_id))
  return { acquired: true, lock: viewOf(lock) }
}

export async function releaseLock(acting: Acting, args: Args<'release_lock'>): Promise<{ released: boolean }> {
  const { me } = acting
  const target = targetOf(me, args)
  const lock = (await settledLocks(acting, me.team_id)).find((lock) => isSame(lock, target))
  if (!lock) return { released: false }
  if (lock.holder_id !== me.id) throw new CrewError('conflict', `${lock.holder} holds the lock on ${named(lock)}.`)
  await remove(acting, lock, `${me.address} unlocked ${named(lock)}.`, me.id)
  return { released: true }
}

export async function listLocks({ db, me, now }: Acting): Promise<{ locks: LockView[] }> {
  const locks = await db
    .selectFrom('locks')
    .selectAll()
    .where('team_id', '=', me.team_id)
    .where('expires_at', '>', now)
    .orderBy('path')
    .orderBy('id')
    .execute()
  return { locks: locks.map(viewOf) }
}

export async function freeLocksOf(work: Work, window: Window): Promise<void> {
  for (const lock of await settledLocks(work, window.team_id)) {
    if (lock.holder_id === window.id)
      await remove(work, lock, `${window.address} is gone, so ${named(lock)} is unlocked.`)
  }
}

/** Clears the expired locks of one team. False when no team has any. */
export async function expireLocks(work: Work): Promise<boolean> {
  const expired = await work.db
    .selectFrom('locks')
    .select('team_id')
    .where('expires_at', '<=', work.now)
    .limit(1)
    .executeTakeFirst()
  if (expired) await settledLocks(work, expired.team_id)
  return expired !== undefined
}

/** A team's live locks. Overlap is more than an index can check, so they change only under the team's turn. */
async function settledLocks(work: Work, teamId: string): Promise<Lock[]> {
  await takeTurn(work, teamId)
  const locks = await work.db.selectFrom('locks').selectAll().where('team_id', '=', teamId).execute()
  for (const lock of locks.filter(({ expires_at }) => expires_at <= work.now)) {
    await remove(work, lock, `The lock of ${lock.holder} on ${named(lock)} expired.`, lock.holder_id)
    await tell(work, teamId, { id: lock.holder_id, address: lock.holder }, `Your lock on ${named(lock)} expired.`)
  }
  return locks.filter(({ expires_at }) => expires_at > work.now)
}

async function remove(work: Work, lock: Lock, news: string, causedBy?: string): Promise<void> {
  await work.db.deleteFrom('locks').where('id', '=', lock.id).execute()
  await report(work, lock.team_id, news, causedBy)
  work.hint(crewTopic(lock.team_id))
}

function targetOf(me: Window, args: Args<'release_lock'>): Target {
  const project = args.project ?? me.project ?? ''
  if (args.name !== undefined && args.path === undefined) return { kind: 'name', project, path: args.name }
  if (args.path === undefined || args.name !== undefined)
    throw new CrewError('invalid', 'Give one of "path" and "name".')
  if (args.path.includes('*')) throw new CrewError('invalid', 'A path takes no pattern. Lock the folder instead.')
  return { kind: 'path', project, path: posix.normalize(args.path).replace(/(?<=.)\/$/, '') }
}

function isSame(a: Target, b: Target): boolean {
  return a.path === b.path && (a.project === b.project || (a.kind === 'name' && b.kind === 'name'))
}

function excludes(a: Target, b: Target): boolean {
  return a.kind === 'path' && b.kind === 'path' ? overlap(a, b) : isSame(a, b)
}

function viewOf({ kind, path, project, holder, reason, expires_at }: Lock): LockView {
  return { [kind]: path, project, holder, reason: reason ?? undefined, expires_at: isoTime(expires_at) }
}
