import { randomBytes } from 'node:crypto'
import { CrewError } from '../errors.ts'
import type { Window } from './schema.ts'
import type { Db, Store } from './store.ts'

const ID_BYTES = 8

/** One transaction, or one look at the store. */
export interface Work {
  db: Db
  store: Store
  now: number
  /** Rouses those who wait on a topic, once the transaction has committed. */
  hint(topic: string): void
}

/** Work done for a window whose credential and epoch have just been checked. */
export interface Acting extends Work {
  me: Window
}

/** Rows are locked in one order: a window, then tasks, then the team. */
export async function transact<T>(store: Store, clock: () => number, run: (work: Work) => Promise<T>): Promise<T> {
  const topics = new Set<string>()
  const result = await store.transaction(async (db) => {
    const result = await run({ db, store, now: clock(), hint: (topic) => topics.add(topic) })
    if (topics.size > 0) await store.publish(db, [...topics])
    return result
  })
  for (const topic of topics) store.hints.send(topic)
  return result
}

/** Holds the team's row until the transaction ends, and returns an id that no earlier commit exceeds. */
export async function takeTurn({ db }: Work, teamId: string): Promise<number> {
  const team = await db
    .updateTable('teams')
    .set((row) => ({ last_id: row('last_id', '+', 1) }))
    .where('id', '=', teamId)
    .returning('last_id')
    .executeTakeFirstOrThrow()
  return team.last_id
}

export function newId(): string {
  return randomBytes(ID_BYTES).toString('hex')
}

export function isoTime(ms: number): string {
  return new Date(ms).toISOString()
}

export function refuseBeyond(count: number, limit: number, things: string): void {
  if (count >= limit) throw new CrewError('limit', `There are already ${limit} ${things}, which is the limit.`)
}

/** Beside a window's id and a team's id, the one other topic: the team's locks and parked mail. */
export function crewTopic(teamId: string): string {
  return `crew ${teamId}`
}
