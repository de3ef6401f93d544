import type { Insertable } from 'kysely'
import type { Tables } from './schema.ts'
import { takeTurn, type Work } from './work.ts'

/** The channel where the bus reports on tasks, locks and notes. */
export const ACTIVITY = 'activity'

/** The sender of notices. No address looks like it. */
const BUS = '(crew)'

export type Draft = Omit<Insertable<Tables['messages']>, 'id' | 'at' | 'size'>

/** Stores a message, and holds its team's turn from here to the commit. */
export async function record(work: Work, draft: Draft): Promise<number> {
  const id = await takeTurn(work, draft.team_id)
  const size = Buffer.byteLength(draft.body) + Buffer.byteLength(draft.metadata ?? '')
  await work.db
    .insertInto('messages')
    .values({ ...draft, id, at: work.now, size })
    .execute()
  if (draft.in_channel) work.hint(draft.team_id)
  return id
}

/** Reports to the whole team. It is no news to `causedBy`, a window's id. */
export async function report(work: Work, teamId: string, body: string, causedBy = ''): Promise<void> {
  await record(work, {
    team_id: teamId,
    kind: 'notice',
    audience: activityId(teamId),
    recipient: `#${ACTIVITY}`,
    in_channel: 1,
    sender_id: causedBy,
    sender: BUS,
    body,
  })
}

/** Leaves a notice in a window's mail. It wakes nobody. */
export async function tell(
  work: Work,
  teamId: string,
  to: { id: string; address: string },
  body: string,
): Promise<void> {
  const id = await record(work, {
    team_id: teamId,
    kind: 'notice',
    audience: to.id,
    recipient: to.address,
    in_channel: 0,
    sender_id: '',
    sender: BUS,
    body,
  })
  await work.db.insertInto('marks').values({ mailbox: to.id, kind: 'unread', message_id: id }).execute()
  work.hint(to.id)
}

/** Known without a look-up, since nearly every write reports there. */
export function activityId(teamId: string): string {
  return `${ACTIVITY} ${teamId}`
}
