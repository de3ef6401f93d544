import type { Args } from '../tools/operations.ts'
import { countUnfinished, listTasks } from './board.ts'
import { type LockView, listLocks } from './locks.ts'
import { countMarks } from './marks.ts'
import { previews } from './message-views.ts'
import { activityId } from './record.ts'
import type { Window } from './schema.ts'
import type { TaskSummary } from './task-views.ts'
import { agentOf, isConnected, isIdle, isStanding, isWatched, wakesLeft } from './window-facts.ts'
import { type Acting, isoTime } from './work.ts'

const DIGEST_TASKS = 20
const DIGEST_EVENTS = 10

export interface WindowView {
  address: string
  you?: true
  host: string
  folder?: string
  status?: string
  /** `direct` is a console or a plain MCP client, whose turns nobody reports. */
  state: 'working' | 'idle' | 'direct'
  last_active: string
  /** How mail would wake it when idle, and whose. `nothing` means that it finds its mail only by looking. */
  wake: { by: 'mod' | 'hook'; from: Window['wake_from']; left_this_hour: number } | { by: 'nothing' }
}

export interface Self extends WindowView {
  team: string
  agent: string
  epoch: number
  unread: number
  unanswered: number
  tasks: string[]
  locks: LockView[]
}

export interface Digest {
  windows: WindowView[]
  unfinished_tasks: number
  tasks: TaskSummary[]
  locks: LockView[]
  activity: { at: string; text: string }[]
}

export async function whoami(acting: Acting): Promise<Self> {
  const { db, me, now } = acting
  const team = await db.selectFrom('teams').select('name').where('id', '=', me.team_id).executeTakeFirstOrThrow()
  const tasks = await db
    .selectFrom('tasks')
    .select('key')
    .where('team_id', '=', me.team_id)
    .where('status', '=', 'claimed')
    .where('holder_id', '=', me.id)
    .where('lease_until', '>', now)
    .execute()
  return {
    ...viewOf(acting, me),
    team: team.name,
    agent: agentOf(me.address),
    epoch: me.epoch,
    unread: await countMarks(acting, me.id, 'unread'),
    unanswered: await countMarks(acting, me.id, 'unanswered'),
    tasks: tasks.map(({ key }) => key),
    locks: (await listLocks(acting)).locks.filter(({ holder }) => holder === me.address),
  }
}

export async function heartbeat(
  acting: Acting,
  args: Args<'heartbeat'>,
): Promise<{ address: string; status?: string; unread: number }> {
  const { db, me } = acting
  const status = (args.status ?? me.status) || null
  if (status !== me.status) await db.updateTable('windows').set({ status }).where('id', '=', me.id).execute()
  return { address: me.address, status: status ?? undefined, unread: await countMarks(acting, me.id, 'unread') }
}

/** An agent with no window is listed too: mail for it is kept. */
export async function listAgents(acting: Acting): Promise<{ agents: { name: string; windows: WindowView[] }[] }> {
  const { db, me } = acting
  const agents = await db
    .selectFrom('agents')
    .select('name')
    .where('team_id', '=', me.team_id)
    .orderBy('name')
    .execute()
  const windows = await connectedWindows(acting)
  return {
    agents: agents.map(({ name }) => ({ name, windows: windows.filter(({ address }) => agentOf(address) === name) })),
  }
}

/** Nothing in it is anybody's mail. */
export async function teamDigest(acting: Acting): Promise<Digest> {
  const { db, me } = acting
  const recent = db
    .selectFrom('messages')
    .where('audience', '=', activityId(me.team_id))
    .orderBy('id', 'desc')
    .limit(DIGEST_EVENTS)
  return {
    windows: await connectedWindows(acting),
    unfinished_tasks: await countUnfinished(acting),
    tasks: (await listTasks(acting, { limit: DIGEST_TASKS })).tasks,
    locks: (await listLocks(acting)).locks,
    activity: (await previews(recent)).reverse().map(({ at, body }) => ({ at, text: body })),
  }
}

async function connectedWindows(acting: Acting): Promise<WindowView[]> {
  const { db, me, now } = acting
  const open = await db
    .selectFrom('windows')
    .selectAll()
    .where('team_id', '=', me.team_id)
    .where('closed_at', 'is', null)
    .execute()
  return open
    .filter((window) => isConnected(window, now))
    .map((window) => viewOf(acting, window))
    .sort((a, b) => (a.address < b.address ? -1 : 1))
}

function viewOf({ me, now }: Acting, window: Window): WindowView {
  const by = isWatched(window, now) && window.wake_from !== 'nobody' ? window.watcher_kind : null
  const turn = isIdle(window, now) ? 'idle' : 'working'
  return {
    address: window.address,
    you: window.id === me.id || undefined,
    host: window.host,
    folder: window.root ?? undefined,
    status: window.status ?? undefined,
    state: isStanding(window) ? 'direct' : turn,
    last_active: isoTime(window.active_at),
    wake: by ? { by, from: window.wake_from, left_this_hour: wakesLeft(window, now) } : { by: 'nothing' },
  }
}
