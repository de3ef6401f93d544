import { CrewError } from '../errors.ts'
import { LIMITS } from '../limits.ts'
import type { Args } from '../tools/operations.ts'
import { countSome, type MessageQuery } from './marks.ts'
import { ACTIVITY, activityId } from './record.ts'
import type { Row } from './schema.ts'
import { type Acting, newId, refuseBeyond, takeTurn, type Work } from './work.ts'

export interface ChannelView {
  name: string
  topic?: string
  unread: number
}

export async function addBuiltInChannels({ db }: Work, team_id: string): Promise<void> {
  await db
    .insertInto('channels')
    .values([
      { id: newId(), team_id, name: 'general', topic: 'For everybody' },
      { id: activityId(team_id), team_id, name: ACTIVITY, topic: 'What happens to tasks, locks and notes' },
    ])
    .execute()
}

export async function createChannel(
  acting: Acting,
  { name, topic }: Args<'create_channel'>,
): Promise<{ name: string; created: boolean }> {
  await takeTurn(acting, acting.me.team_id)
  const channels = await allChannels(acting)
  if (channels.some((channel) => channel.name === name)) return { name, created: false }
  refuseBeyond(channels.length, LIMITS.channels, 'channels')
  await acting.db.insertInto('channels').values({ id: newId(), team_id: acting.me.team_id, name, topic }).execute()
  return { name, created: true }
}

export async function listChannels(acting: Acting): Promise<{ channels: ChannelView[] }> {
  const channels: ChannelView[] = []
  for (const { id, name, topic } of await allChannels(acting)) {
    channels.push({ name, topic: topic ?? undefined, unread: await countSome(acting, await unreadIn(acting, id)) })
  }
  return { channels }
}

export async function findChannel({ db, me }: Acting, name: string): Promise<Row<'channels'>> {
  const channel = await db
    .selectFrom('channels')
    .selectAll()
    .where('team_id', '=', me.team_id)
    .where('name', '=', name)
    .executeTakeFirst()
  if (!channel) throw new CrewError('not_found', `There is no channel #${name}. See list_channels, or create_channel.`)
  return channel
}

export async function unreadIn({ db, me }: Acting, channelId: string): Promise<MessageQuery> {
  const cursor = await db
    .selectFrom('cursors')
    .select('message_id')
    .where('window_id', '=', me.id)
    .where('channel_id', '=', channelId)
    .executeTakeFirst()
  return db
    .selectFrom('messages')
    .where('audience', '=', channelId)
    .where('id', '>', cursor?.message_id ?? 0)
    .where('sender_id', '!=', me.id)
    .orderBy('id')
}

export async function moveCursor({ db, me }: Acting, channel_id: string, message_id: number): Promise<void> {
  await db
    .insertInto('cursors')
    .values({ window_id: me.id, channel_id, message_id })
    .onConflict((conflict) => conflict.columns(['window_id', 'channel_id']).doUpdateSet({ message_id }))
    .execute()
}

function allChannels({ db, me }: Acting): Promise<Row<'channels'>[]> {
  return db.selectFrom('channels').selectAll().where('team_id', '=', me.team_id).orderBy('name').execute()
}
