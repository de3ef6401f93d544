import type { Updateable } from 'kysely'
import { SECOND } from '../../core/units.ts'
import { CrewError } from '../errors.ts'
import type { Args } from '../tools/operations.ts'
import { report, tell } from './record.ts'
import type { Row, Tables, Window } from './schema.ts'
import { findTask, fullViewOf, hasStatus, type TaskView } from './task-views.ts'
import type { Acting, Work } from './work.ts'

/** Losing a race is an answer, not an error. */
export type Claim = { claimed: true; task: TaskView } | { claimed: false; reason: string; task?: TaskView }

type Task = Row<'tasks'>
type Change = Updateable<Tables['tasks']>

const UNCLAIMED = { status: 'open', holder_id: null, holder: null, lease_until: null } as const

const named = (task: Pick<Task, 'key'>): string => `task ${JSON.stringify(task.key)}`

export async function claimTask(acting: Acting, args: Args<'claim_task'>): Promise<Claim> {
  const task = await findTask(acting, args.key)
  if (task.status === 'claimed' && task.holder_id === acting.me.id) {
    return { claimed: true, ...(await renewTaskLease(acting, args)) }
  }
  const won = await claim(acting, task, args.lease_seconds)
  if (won) return won
  const view = await fullViewOf(acting, await findTask(acting, args.key))
  return { claimed: false, reason: standingOf(view), task: view }
}

export async function claimNextTask(acting: Acting, args: Args<'claim_next_task'>): Promise<Claim> {
  const { db, store, me, now } = acting
  const anywhere = db
    .selectFrom('tasks')
    .selectAll()
    .where('team_id', '=', me.team_id)
    .where((task) => hasStatus(task, 'open', now))
    .orderBy('priority', 'desc')
    .orderBy('serial')
    .limit(1)
  const project = args.any_project ? null : me.project
  const here = project ? anywhere.where((task) => task('project', '=', project).or('project', 'is', null)) : anywhere
  const task = await store.skipLocked(here).executeTakeFirst()
  const won = task && (await claim(acting, task, args.lease_seconds))
  if (won) return won
  const elsewhere = project && (await anywhere.where('project', '!=', project).executeTakeFirst())
  return { claimed: false, reason: elsewhere ? 'Only other projects have a free task.' : 'No task is free.' }
}

async function claim(acting: Acting, task: Task, seconds: number): Promise<Claim | undefined> {
  const { db, me, now } = acting
  const claimed = await db
    .updateTable('tasks')
    .set({
      status: 'claimed',
      holder_id: me.id,
      holder: me.address,
      lease_until: now + seconds * SECOND,
      updated_at: now,
    })
    .where('serial', '=', task.serial)
    .where((row) => hasStatus(row, 'open', now))
    .returningAll()
    .executeTakeFirst()
  if (!claimed) return undefined
  if (task.lease_until !== null && task.lease_until <= now) await tellOfLapse(acting, task)
  await report(acting, me.team_id, `${me.address} claimed ${named(task)}.`, me.id)
  return { claimed: true, task: await fullViewOf(acting, claimed) }
}

export async function renewTaskLease(acting: Acting, args: Args<'renew_task_lease'>): Promise<{ task: TaskView }> {
  const task = await changeOwn(acting, args.key, { lease_until: acting.now + args.lease_seconds * SECOND })
  return { task: await fullViewOf(acting, task) }
}

export async function releaseTask(acting: Acting, { key }: Args<'release_task'>): Promise<{ task: TaskView }> {
  const { me } = acting
  const task = await changeOwn(acting, key, UNCLAIMED)
  await report(acting, me.team_id, `${me.address} released ${named(task)}.`, me.id)
  return { task: await fullViewOf(acting, task) }
}

export async function completeTask(
  acting: Acting,
  { key, result }: Args<'complete_task'>,
): Promise<{ task: TaskView }> {
  const { me } = acting
  const task = await changeOwn(acting, key, { status: 'done', lease_until: null, result })
  const news = `${me.address} completed ${named(task)}.`
  await report(acting, me.team_id, news, me.id)
  if (task.creator_id !== me.id) await tell(acting, me.team_id, { id: task.creator_id, address: task.creator }, news)
  return { task: await fullViewOf(acting, task) }
}

/** A claim is one window's: another window of the same agent is a stranger to it. */
async function changeOwn(acting: Acting, key: string, change: Change): Promise<Task> {
  const { db, me, now } = acting
  const task = await db
    .updateTable('tasks')
    .set({ ...change, updated_at: now })
    .where('team_id', '=', me.team_id)
    .where('key', '=', key)
    .where('status', '=', 'claimed')
    .where('holder_id', '=', me.id)
    .returningAll()
    .executeTakeFirst()
  if (task) return task
  const view = await fullViewOf(acting, await findTask(acting, key))
  throw new CrewError('conflict', `You don't hold ${named(view)}. ${standingOf(view)}`)
}

function standingOf({ status, holder, lease_until, depends_on }: TaskView): string {
  const missing = depends_on.filter(({ done }) => !done).map(named)
  return {
    open: 'It is free: claim it.',
    blocked: `It waits for ${missing.join(', ')}.`,
    claimed: `${holder} holds it until ${lease_until}.`,
    done: `${holder} has completed it.`,
  }[status]
}

export async function freeTasksOf(work: Work, window: Window): Promise<void> {
  const freed = await work.db
    .updateTable('tasks')
    .set({ ...UNCLAIMED, updated_at: work.now })
    .where('team_id', '=', window.team_id)
    .where('status', '=', 'claimed')
    .where('holder_id', '=', window.id)
    .returning('key')
    .execute()
  for (const task of freed) await report(work, window.team_id, `${window.address} is gone, so ${named(task)} is free.`)
}

/** Frees one task whose lease has run out. False when there is none. */
export async function expireLease(work: Work): Promise<boolean> {
  const { db, store, now } = work
  const lapsed = db.selectFrom('tasks').selectAll().where('lease_until', '<=', now).limit(1)
  const task = await store.skipLocked(lapsed).executeTakeFirst()
  if (!task) return false
  await db
    .updateTable('tasks')
    .set({ ...UNCLAIMED, updated_at: now })
    .where('serial', '=', task.serial)
    .execute()
  await tellOfLapse(work, task)
  await report(work, task.team_id, `The lease of ${task.holder} ran out, so ${named(task)} is free.`)
  return true
}

async function tellOfLapse(work: Work, { team_id, holder_id, holder, key }: Task): Promise<void> {
  if (holder_id === null || holder === null) return
  await tell(work, team_id, { id: holder_id, address: holder }, `Your lease on ${named({ key })} ran out.`)
}
