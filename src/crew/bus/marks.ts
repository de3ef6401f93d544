import type { SelectQueryBuilder } from 'kysely'
import { LIMITS } from '../limits.ts'
import type { Mark, Tables, Window } from './schema.ts'
import { acceptsWakeFrom } from './window-facts.ts'
import type { Acting, Work } from './work.ts'

export type MessageQuery = SelectQueryBuilder<Tables, 'messages', object>

/** A window's oldest messages that still bear a mark. */
export function marked({ db, me }: Acting, kind: Mark, limit: number): MessageQuery {
  const ids = db
    .selectFrom('marks')
    .select('message_id')
    .where('mailbox', '=', me.id)
    .where('kind', '=', kind)
    .orderBy('message_id')
    .limit(limit)
  return db.selectFrom('messages').where('team_id', '=', me.team_id).where('id', 'in', ids).orderBy('id')
}

/** Counts rows, but no further than `LIMITS.counted`. */
export async function countSome<T extends keyof Tables>(
  { db }: Work,
  rows: SelectQueryBuilder<Tables, T, object>,
): Promise<number> {
  const some = rows.select((row) => row.lit(1).as('one')).limit(LIMITS.counted)
  const { count } = await db
    .selectFrom(some.as('some'))
    .select((row) => row.fn.countAll<number>().as('count'))
    .executeTakeFirstOrThrow()
  return count
}

export function countMarks(work: Work, mailbox: string, kind: Mark): Promise<number> {
  return countSome(work, work.db.selectFrom('marks').where('mailbox', '=', mailbox).where('kind', '=', kind))
}

export async function unmark(
  work: Work,
  mailbox: string,
  kinds: readonly Mark[],
  id: number | { through: number },
): Promise<void> {
  const marks = work.db.deleteFrom('marks').where('mailbox', '=', mailbox).where('kind', 'in', kinds)
  const chosen =
    typeof id === 'number' ? marks.where('message_id', '=', id) : marks.where('message_id', '<=', id.through)
  await chosen.execute()
  work.hint(mailbox)
}

/**
 * Mail for a bare agent is also parked under the agent's id until one of its windows reads it, so that a window which
 * opens later gets it. The caller holds the team's turn, so no post falls between this and the window's opening.
 */
export async function adoptParkedMail({ db }: Work, window: Window): Promise<void> {
  const had = db.selectFrom('marks').select('message_id').where('mailbox', '=', window.id).where('kind', '=', 'unread')
  const parked = db
    .selectFrom('marks')
    .innerJoin('messages', 'messages.id', 'marks.message_id')
    .where('messages.team_id', '=', window.team_id)
    .where('mailbox', '=', window.agent_id)
    .where('sender_id', '!=', window.id)
    // What a resumed window has already must not be announced again.
    .where('message_id', 'not in', had)
  const senders = await parked.select('sender').distinct().execute()
  for (const { sender } of senders) {
    const theirs = parked
      .select((row) => [row.val(window.id).as('mailbox'), 'marks.kind', 'message_id'])
      .where('sender', '=', sender)
    await db
      .insertInto('marks')
      .columns(['mailbox', 'kind', 'message_id'])
      .expression(acceptsWakeFrom(window, sender) ? theirs : theirs.where('marks.kind', '!=', 'unannounced'))
      .onConflict((conflict) => conflict.doNothing())
      .execute()
  }
}
