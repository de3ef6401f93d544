import { CrewError } from '../errors.ts'
import { LIMITS } from '../limits.ts'
import type { Args } from '../tools/operations.ts'
import { report } from './record.ts'
import {
  findTask,
  fullViewOf,
  hasStatus,
  isBlocked,
  SUMMARY_COLUMNS,
  summaryOf,
  type TaskSummary,
  type TaskView,
} from './task-views.ts'
import { type Acting, refuseBeyond, takeTurn } from './work.ts'

export interface TaskPage {
  tasks: TaskSummary[]
  next?: number
}

/** A task can depend only on tasks that exist already, so no cycle can form. */
export async function createTask(acting: Acting, args: Args<'create_task'>): Promise<{ task: TaskView }> {
  const { db, me, now } = acting
  const needs: number[] = []
  for (const key of new Set(args.depends_on)) needs.push((await findTask(acting, key)).serial)
  const turn = await takeTurn(acting, me.team_id)
  refuseBeyond(await countUnfinished(acting), LIMITS.unfinishedTasks, 'unfinished tasks')

  const key = args.key ?? (await freeKey(acting, turn))
  const task = await db
    .insertInto('tasks')
    .values({
      team_id: me.team_id,
      key,
      title: args.title,
      project: me.project,
      priority: args.priority,
      status: 'open',
      creator_id: me.id,
      creator: me.address,
      updated_at: now,
      description: args.description,
      metadata: args.metadata && JSON.stringify(args.metadata),
    })
    .onConflict((conflict) => conflict.doNothing())
    .returningAll()
    .executeTakeFirst()
  if (!task) throw new CrewError('conflict', `There is already a task ${JSON.stringify(key)}.`)
  if (needs.length > 0) {
    await db
      .insertInto('dependencies')
      .values(needs.map((serial) => ({ task: task.serial, needs: serial })))
      .execute()
  }
  await report(
    acting,
    me.team_id,
    `${me.address} created task ${JSON.stringify(key)}: ${JSON.stringify(args.title)}.`,
    me.id,
  )
  return { task: await fullViewOf(acting, task) }
}

/** Models choose keys such as `task-3` themselves. The caller holds the team's turn. */
async function freeKey({ db, me }: Acting, from: number): Promise<string> {
  const inTeam = db.selectFrom('tasks').select('serial').where('team_id', '=', me.team_id)
  for (let number = from; ; number++) {
    const key = `task-${number}`
    if (!(await inTeam.where('key', '=', key).executeTakeFirst())) return key
  }
}

export async function getTask(acting: Acting, { key }: Args<'get_task'>): Promise<{ task: TaskView }> {
  return { task: await fullViewOf(acting, await findTask(acting, key)) }
}

export async function listTasks(
  { db, me, now }: Acting,
  { status, after = 0, limit }: Args<'list_tasks'>,
): Promise<TaskPage> {
  const rows = await db
    .selectFrom('tasks')
    .select(SUMMARY_COLUMNS)
    .select((task) => task.parens(isBlocked(task)).as('blocked'))
    .where('team_id', '=', me.team_id)
    .where((task) => (status ? hasStatus(task, status, now) : task('status', 'in', ['open', 'claimed'])))
    .where('serial', '>', after)
    .orderBy('serial')
    .limit(limit + 1)
    .execute()
  return {
    tasks: rows.slice(0, limit).map((row) => summaryOf(row, Boolean(row.blocked), now)),
    next: rows.length > limit ? rows[limit - 1]?.serial : undefined,
  }
}

export async function countUnfinished({ db, me }: Acting): Promise<number> {
  const { count } = await db
    .selectFrom('tasks')
    .select((row) => row.fn.countAll<number>().as('count'))
    .where('team_id', '=', me.team_id)
    .where('status', 'in', ['open', 'claimed'])
    .executeTakeFirstOrThrow()
  return count
}
