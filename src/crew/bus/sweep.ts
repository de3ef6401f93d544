import { setImmediate as breathe } from 'node:timers/promises'
import { LIFETIMES } from '../limits.ts'
import { expireLease, freeTasksOf } from './claims.ts'
import { expireLocks, freeLocksOf } from './locks.ts'
import { MARKS } from './schema.ts'
import type { Work } from './work.ts'

/** Rows dropped in one transaction: few enough that a daemon's other callers don't notice. */
const BATCH = 100

type Transact = <T>(run: (work: Work) => Promise<T>) => Promise<T>

/** Does a little in one transaction, and says whether there may be more. */
type Chore = (work: Work) => Promise<boolean>

async function finish(transact: Transact, chores: Chore[]): Promise<void> {
  for (const chore of chores) while (await transact(chore)) await breathe()
}

export function expire(transact: Transact): Promise<void> {
  return finish(transact, [expireLease, expireLocks, freeSilentWindow])
}

export function prune(transact: Transact): Promise<void> {
  return finish(transact, [pruneReceipts, pruneWindows, pruneMessages, pruneTasks, pruneDeletedNote])
}

/** A silent window loses what it holds, but is not closed: its laptop may only be asleep. */
async function freeSilentWindow(work: Work): Promise<boolean> {
  const { db, store, now } = work
  const holders = db
    .selectFrom('locks')
    .select('holder_id')
    .$castTo<{ holder_id: string | null }>()
    .union(db.selectFrom('tasks').select('holder_id').where('lease_until', '>', 0))
  const silent = db
    .selectFrom('windows')
    .selectAll()
    .where('id', 'in', holders.$castTo<{ holder_id: string }>())
    .where('seen_at', '<=', now - LIFETIMES.presence)
    .whereRef('id', '!=', 'token_id')
    .limit(1)
  const window = await store.skipLocked(silent).executeTakeFirst()
  if (!window) return false
  await freeTasksOf(work, window)
  await freeLocksOf(work, window)
  return true
}

async function pruneReceipts({ db, now }: Work): Promise<boolean> {
  const old = db
    .selectFrom('receipts')
    .select(['window_id', 'request_id'])
    .where('at', '<', now - LIFETIMES.receipt)
    .limit(BATCH)
  const { numDeletedRows } = await db
    .deleteFrom('receipts')
    .where((row) => row(row.refTuple('window_id', 'request_id'), 'in', old.$asTuple('window_id', 'request_id')))
    .executeTakeFirst()
  return numDeletedRows > 0
}

async function pruneWindows({ db, now }: Work): Promise<boolean> {
  const old = db
    .selectFrom('windows')
    .select('id')
    .where('seen_at', '<', now - LIFETIMES.history)
    .whereRef('id', '!=', 'token_id')
    .limit(BATCH)
  const ids = (await db.deleteFrom('windows').where('id', 'in', old).returning('id').execute()).map(({ id }) => id)
  if (ids.length === 0) return false
  await db.deleteFrom('marks').where('mailbox', 'in', ids).execute()
  await db.deleteFrom('cursors').where('window_id', 'in', ids).execute()
  return true
}

async function pruneMessages({ db, now }: Work): Promise<boolean> {
  const oldest = await db
    .selectFrom('messages')
    .select(['serial', 'at', 'team_id', 'id'])
    .orderBy('serial')
    .limit(BATCH)
    .execute()
  const old = oldest.filter(({ at }) => at < now - LIFETIMES.history)
  if (old.length === 0) return false
  await db
    .deleteFrom('messages')
    .where(
      'serial',
      'in',
      old.map(({ serial }) => serial),
    )
    .execute()
  for (const [teamId, through] of new Map(old.map(({ team_id, id }) => [team_id, id]))) {
    const mailboxes = db
      .selectFrom('windows')
      .select('id')
      .where('team_id', '=', teamId)
      .union(db.selectFrom('agents').select('id').where('team_id', '=', teamId))
    await db
      .deleteFrom('marks')
      .where('mailbox', 'in', mailboxes)
      .where('kind', 'in', MARKS)
      .where('message_id', '<=', through)
      .execute()
  }
  return true
}

async function pruneTasks({ db, now }: Work): Promise<boolean> {
  const old = db
    .selectFrom('tasks')
    .select('serial')
    .where('status', '=', 'done')
    .where('updated_at', '<', now - LIFETIMES.history)
    .limit(BATCH)
  const gone = await db.deleteFrom('tasks').where('serial', 'in', old).returning('serial').execute()
  if (gone.length === 0) return false
  const serials = gone.map(({ serial }) => serial)
  await db
    .deleteFrom('dependencies')
    .where((row) => row('task', 'in', serials).or('needs', 'in', serials))
    .execute()
  return true
}

/** Only live notes count towards the limit, so the versions of deleted ones would pile up for ever. */
async function pruneDeletedNote({ db, now }: Work): Promise<boolean> {
  const deletion = await db
    .selectFrom('note_versions')
    .select(['team_id', 'key', 'version'])
    .where('value', 'is', null)
    .where('at', '<', now - LIFETIMES.history)
    .limit(1)
    .executeTakeFirst()
  if (!deletion) return false
  await db
    .deleteFrom('note_versions')
    .where('team_id', '=', deletion.team_id)
    .where('key', '=', deletion.key)
    .where('version', '<=', deletion.version)
    .execute()
  return true
}
