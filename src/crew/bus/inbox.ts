import type { Args } from '../tools/operations.ts'
import { findChannel, moveCursor, unreadIn } from './channels.ts'
import { marked, unmark } from './marks.ts'
import { type MessageView, type Page, PREVIEW_COLUMNS, pageOf, previewOf } from './message-views.ts'
import { type Acting, crewTopic } from './work.ts'

export async function readMessages(acting: Acting, args: Args<'read_messages'>): Promise<Page> {
  const channel = args.channel === undefined ? undefined : await findChannel(acting, args.channel)
  if (args.latest || args.after !== undefined) return readHistory(acting, args, channel?.id)
  if (!channel) return takeMail(acting, args.limit)
  const page = await pageOf(acting, await unreadIn(acting, channel.id), args.limit)
  const last = page.messages.at(-1)
  if (last) await moveCursor(acting, channel.id, last.id)
  return page
}

/** The oldest unread mail, which then counts as read. */
export async function takeMail(acting: Acting, limit: number): Promise<Page> {
  const { db, me } = acting
  const page = await pageOf(acting, marked(acting, 'unread', limit + 1), limit)
  const last = page.messages.at(-1)
  if (!last) return page
  await unmark(acting, me.id, ['unread', 'unannounced'], { through: last.id })
  const parked = page.messages.filter(({ to }) => to !== me.address).map(({ id }) => id)
  if (parked.length > 0) {
    await db.deleteFrom('marks').where('mailbox', '=', me.agent_id).where('message_id', 'in', parked).execute()
    acting.hint(crewTopic(me.team_id))
  }
  return page
}

async function readHistory(acting: Acting, args: Args<'read_messages'>, channelId?: string): Promise<Page> {
  const { db, me } = acting
  const order = args.latest ? 'desc' : 'asc'
  const serials: number[] = []
  // One bounded look for each audience: asked for both at once, a store would sort all their history.
  for (const audience of channelId ? [channelId] : [me.id, me.agent_id]) {
    const rows = await db
      .selectFrom('messages')
      .select('serial')
      .where('audience', '=', audience)
      .where('id', '>', args.after ?? 0)
      .orderBy('id', order)
      .limit(args.limit + 1)
      .execute()
    serials.push(...rows.map(({ serial }) => serial))
  }
  if (serials.length === 0) return { messages: [], more: false }
  return pageOf(acting, db.selectFrom('messages').where('serial', 'in', serials).orderBy('id', order), args.limit)
}

export async function searchMessages(
  acting: Acting,
  args: Args<'search_messages'>,
): Promise<{ messages: MessageView[] }> {
  const { db, store, me } = acting
  const channel = args.channel === undefined ? undefined : await findChannel(acting, args.channel)
  const rows = await db
    .selectFrom(store.search('messages', args.query).as('found'))
    .select(PREVIEW_COLUMNS)
    .where('team_id', '=', me.team_id)
    .where((row) =>
      channel
        ? row('audience', '=', channel.id)
        : row.or([
            row('in_channel', '=', 1).and('kind', '!=', 'notice'),
            row('sender_id', '=', me.id).and('kind', '!=', 'notice'),
            row('audience', 'in', [me.id, me.agent_id]),
          ]),
    )
    .orderBy('recency', 'desc')
    .limit(args.limit)
    .execute()
  return { messages: rows.map(previewOf) }
}
