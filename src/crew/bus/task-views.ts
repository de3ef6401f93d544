import type { Expression, ExpressionBuilder, SqlBool } from 'kysely'
import { CrewError } from '../errors.ts'
import type { TASK_STATUSES } from '../task-status.ts'
import type { Row, Tables } from './schema.ts'
import { type Acting, isoTime, type Work } from './work.ts'

export type TaskStatus = (typeof TASK_STATUSES)[number]

export interface TaskSummary {
  key: string
  title: string
  status: TaskStatus
  priority: number
  project?: string
  created_by: string
  holder?: string
  lease_until?: string
}

export interface TaskView extends TaskSummary {
  description?: string
  depends_on: { key: string; done: boolean }[]
  metadata?: unknown
  result?: string
}

export const SUMMARY_COLUMNS = [
  'serial',
  'key',
  'title',
  'status',
  'priority',
  'project',
  'creator',
  'holder',
  'lease_until',
] as const

type TaskRow = ExpressionBuilder<Tables, 'tasks'>

export function isBlocked(task: TaskRow): Expression<SqlBool> {
  return task.exists(
    task
      .selectFrom('dependencies')
      .innerJoin('tasks as needed', 'needed.serial', 'dependencies.needs')
      .select('needs')
      .whereRef('dependencies.task', '=', 'tasks.serial')
      .where('needed.status', '!=', 'done'),
  )
}

/** A lease that has run out counts as free at once, whether or not a sweep has come by. */
export function hasStatus(task: TaskRow, status: TaskStatus, now: number): Expression<SqlBool> {
  switch (status) {
    case 'open':
      return task.and([
        task('status', 'in', ['open', 'claimed']),
        task('lease_until', 'is', null).or('lease_until', '<=', now),
        task.not(isBlocked(task)),
      ])
    case 'blocked':
      return task('status', '=', 'open').and(isBlocked(task))
    case 'claimed':
      return task('status', '=', 'claimed').and('lease_until', '>', now)
    case 'done':
      return task('status', '=', 'done')
  }
}

export function summaryOf(
  task: Pick<Row<'tasks'>, (typeof SUMMARY_COLUMNS)[number]>,
  blocked: boolean,
  now: number,
): TaskSummary {
  const { key, title, priority } = task
  const known = { key, title, priority, project: task.project ?? undefined, created_by: task.creator }
  const holder = task.holder ?? undefined
  if (task.status === 'done') return { ...known, status: 'done', holder }
  if (task.lease_until === null || task.lease_until <= now) return { ...known, status: blocked ? 'blocked' : 'open' }
  return { ...known, status: 'claimed', holder, lease_until: isoTime(task.lease_until) }
}

export async function fullViewOf({ db, now }: Work, task: Row<'tasks'>): Promise<TaskView> {
  const needed = await db
    .selectFrom('dependencies')
    .innerJoin('tasks', 'tasks.serial', 'dependencies.needs')
    .select(['key', 'status'])
    .where('task', '=', task.serial)
    .orderBy('needs')
    .execute()
  const depends_on = needed.map(({ key, status }) => ({ key, done: status === 'done' }))
  return {
    ...summaryOf(
      task,
      depends_on.some(({ done }) => !done),
      now,
    ),
    description: task.description ?? undefined,
    depends_on,
    metadata: task.metadata ? JSON.parse(task.metadata) : undefined,
    result: task.result ?? undefined,
  }
}

export async function findTask({ db, me }: Acting, key: string): Promise<Row<'tasks'>> {
  const task = await db
    .selectFrom('tasks')
    .selectAll()
    .where('team_id', '=', me.team_id)
    .where('key', '=', key)
    .executeTakeFirst()
  if (!task) throw new CrewError('not_found', `There is no task ${JSON.stringify(key)}. See list_tasks.`)
  return task
}
