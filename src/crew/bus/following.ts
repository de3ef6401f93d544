import { setTimeout as sleep } from 'node:timers/promises'
import { type RawBuilder, sql } from 'kysely'
import { SECOND } from '../../core/units.ts'
import { digest } from '../credentials.ts'
import { LIFETIMES, LIMITS } from '../limits.ts'
import type { Args } from '../tools/operations.ts'
import { mayBeWoken } from './attention.ts'
import type { Call } from './call.ts'
import { type LockView, listLocks } from './locks.ts'
import { countMarks, marked } from './marks.ts'
import { type MessageView, previews } from './message-views.ts'
import type { Mark } from './schema.ts'
import { isWatched } from './window-facts.ts'
import { type Acting, crewTopic } from './work.ts'

const FOLLOWED_QUESTIONS = 5
/** So many hints that changed nothing are a flood of mail, which is then looked at in heaps and not message by message. */
const FLOOD = { looks: 20, pauseMs: 15 }
/** A lease with less than this left might not outlast the wait and the pause after it. */
const RENEW_WITHIN_MS = 2 * LIMITS.waitSeconds * SECOND

/** What a machine keeps at hand about a window, so that no verdict waits for the bus. */
export interface WindowState {
  unread: number
  /** The oldest unanswered questions that have not held a turn. */
  questions: MessageView[]
  watcher?: string
  /** The newest message that would wake it now, or 0. */
  wake_for: number
}

export interface CrewState {
  locks: LockView[]
  /** Whether mail waits for any window of this agent. */
  parked: boolean
}

/** `stamp` goes back as `seen`, and the next call waits until the state differs from it. */
export type Followed<State> = State & { stamp: string }

export async function followWindow(call: Call, args: Args<'follow_window'>): Promise<Followed<WindowState>> {
  const { me, now } = await call.read(async (acting) => acting)
  if (args.watcher === me.watcher && me.watcher_until - now < RENEW_WITHIN_MS) {
    await call.write(({ db }) =>
      db
        .updateTable('windows')
        .set({ watcher_until: now + LIFETIMES.watcherLease })
        .where('id', '=', me.id)
        .where('watcher', '=', me.watcher)
        .execute(),
    )
  }
  return follow(call, me.id, args, (acting) => stateOf(acting, args.watcher))
}

async function stateOf(acting: Acting, asker?: string): Promise<WindowState> {
  const { db, me, now } = acting
  // This runs for each message, so it is one statement, and the plainest to compile.
  const marks = (kind: Mark): RawBuilder<unknown> => sql`marks where mailbox = ${me.id} and kind = ${kind}`
  const { rows } = await sql<{ unread: number; unheld: number | null; unannounced: number | null }>`select
    (select count(*) from (select 1 from ${marks('unread')} limit ${sql.lit(LIMITS.counted)}) as counted) as unread,
    (select min(message_id) from ${marks('unheld')}) as unheld,
    (select max(message_id) from ${marks('unannounced')}) as unannounced`.execute(db)
  const { unread = 0, unheld, unannounced } = rows[0] ?? {}
  return {
    unread,
    questions: unheld ? await previews(marked(acting, 'unheld', FOLLOWED_QUESTIONS)) : [],
    // A watcher that slept past its lease still holds the claim if nobody has taken it.
    watcher: isWatched(me, now) || me.watcher === asker ? (me.watcher ?? undefined) : undefined,
    wake_for: me.watcher && mayBeWoken(me, now) ? (unannounced ?? 0) : 0,
  }
}

export async function followCrew(call: Call, args: Args<'follow_crew'>): Promise<Followed<CrewState>> {
  const topic = await call.read(async ({ me }) => crewTopic(me.team_id))
  return follow(call, topic, args, async (acting) => ({
    locks: (await listLocks(acting)).locks,
    parked: (await countMarks(acting, acting.me.agent_id, 'unread')) > 0,
  }))
}

async function follow<State>(
  call: Call,
  topic: string,
  { seen, timeout_seconds }: Args<'follow_crew'>,
  look: (acting: Acting) => Promise<State>,
): Promise<Followed<State>> {
  const stamped = async (): Promise<Followed<State>> => {
    const state = await call.read(look)
    return { ...state, stamp: digest(JSON.stringify(state)) }
  }
  let futileLooks = 0
  const changed = await call.until([topic], timeout_seconds, async () => {
    const state = await stamped()
    if (state.stamp !== seen) return state
    if (++futileLooks > FLOOD.looks) await sleep(FLOOD.pauseMs)
    return undefined
  })
  return changed ?? stamped()
}
