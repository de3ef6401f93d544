import { CrewError } from '../errors.ts'
import type { Args } from '../tools/operations.ts'
import { findChannel } from './channels.ts'
import { unmark } from './marks.ts'
import { ACTIVITY, type Draft, record } from './record.ts'
import { MARKS, type Mark, type Row, type Window } from './schema.ts'
import { acceptsWakeFrom, isConnected, isWatched, wakesLeft } from './window-facts.ts'
import { type Acting, crewTopic, type Work } from './work.ts'

export interface Posted {
  id: number
  to: string
  /** For mail: the connected windows that have it, and whether it wakes each of them when idle. */
  delivered_to?: { address: string; wakes: boolean }[]
  note?: string
}

type Destination = Pick<Draft, 'audience' | 'recipient' | 'in_channel'> & { window?: Window }
type Heading = Omit<Row<'messages'>, 'body' | 'metadata' | 'serial' | 'at' | 'size' | 'team_id' | 'reply_to'>

export async function postMessage(acting: Acting, args: Args<'post_message'>): Promise<Posted> {
  const { me } = acting
  const parent = args.reply_to === undefined ? undefined : await findMessage(acting, args.reply_to)
  const destination = await destinationOf(acting, args, parent)
  // Only a window that was asked can answer, and only to the one that asked.
  const answers =
    parent?.kind === 'question' && parent.sender_id !== me.id && reaches(destination, parent.sender_id, parent.sender)
  const posted = await send(acting, destination, {
    kind: answers ? 'answer' : 'message',
    body: args.body,
    reply_to: args.reply_to,
    metadata: args.metadata && JSON.stringify(args.metadata),
  })
  if (answers) await settle(acting, parent)
  return posted
}

export async function postQuestion(acting: Acting, to: string, body: string): Promise<Posted> {
  return send(acting, await addressed(acting, to), { kind: 'question', body })
}

async function send(
  acting: Acting,
  { window, ...destination }: Destination,
  content: Pick<Draft, 'kind' | 'body' | 'reply_to' | 'metadata'>,
): Promise<Posted> {
  const { db, me, now } = acting
  const id = await record(acting, {
    ...destination,
    ...content,
    team_id: me.team_id,
    sender_id: me.id,
    sender: me.address,
  })
  const to = destination.recipient
  if (destination.in_channel) return { id, to }

  const windows = window
    ? [window]
    : (await openWindowsOf(acting, destination.audience)).filter(({ id }) => id !== me.id)
  const mailboxes = windows.map((reader) => ({ mailbox: reader.id, wakes: acceptsWakeFrom(reader, me.address) }))
  if (!window) {
    mailboxes.push({ mailbox: destination.audience, wakes: true })
    acting.hint(crewTopic(me.team_id))
  }
  const kinds: Mark[] = content.kind === 'question' ? ['unread', 'unanswered', 'unheld'] : ['unread']
  const marks = mailboxes.flatMap(({ mailbox, wakes }) =>
    (wakes ? [...kinds, 'unannounced' as const] : kinds).map((kind) => ({ mailbox, kind, message_id: id })),
  )
  await db.insertInto('marks').values(marks).execute()
  for (const reader of windows) acting.hint(reader.id)

  const delivered_to = windows
    .filter((reader) => isConnected(reader, now))
    .map((reader) => ({
      address: reader.address,
      wakes: acceptsWakeFrom(reader, me.address) && isWatched(reader, now) && wakesLeft(reader, now) > 0,
    }))
  const note = delivered_to.length > 0 ? undefined : `${to} is not connected. The message is kept until it is.`
  return { id, to, delivered_to, note }
}

/** An answered question troubles none of the windows that it went to. */
async function settle(acting: Acting, question: Heading): Promise<void> {
  const { me } = acting
  const siblings = question.audience === me.id ? [] : await openWindowsOf(acting, me.agent_id)
  for (const mailbox of new Set([me.id, question.audience, ...siblings.map(({ id }) => id)])) {
    await unmark(acting, mailbox, MARKS, question.id)
  }
}

function reaches({ audience, recipient }: Destination, windowId: string, address: string): boolean {
  return audience === windowId || address.startsWith(`${recipient}/`)
}

async function destinationOf(
  acting: Acting,
  { to, channel }: Args<'post_message'>,
  parent?: Heading,
): Promise<Destination> {
  if (to !== undefined && channel !== undefined) throw new CrewError('invalid', 'Give "to" or "channel", not both.')
  if (channel !== undefined) return inChannel(acting, channel)
  if (to === undefined && (!parent || parent.kind === 'notice')) {
    throw new CrewError(
      'invalid',
      'Say where it goes: give "to", "channel", or the "reply_to" of a teammate\'s message.',
    )
  }
  const backwards = parent?.in_channel || parent?.sender_id === acting.me.id ? parent.recipient : parent?.sender
  const target = to ?? backwards ?? ''
  return target.startsWith('#') ? inChannel(acting, target.slice(1).toLowerCase()) : addressed(acting, target)
}

async function inChannel(acting: Acting, name: string): Promise<Destination> {
  if (name === ACTIVITY) throw new CrewError('invalid', `Only the crew itself writes to #${ACTIVITY}.`)
  return { audience: (await findChannel(acting, name)).id, recipient: `#${name}`, in_channel: 1 }
}

async function addressed(acting: Acting, to: string): Promise<Destination> {
  const { db, me } = acting
  const recipient = to.toLowerCase()
  if (recipient === me.address) throw new CrewError('invalid', `${recipient} is this window.`)
  const window = await db
    .selectFrom('windows')
    .selectAll()
    .where('team_id', '=', me.team_id)
    .where('address', '=', recipient)
    .executeTakeFirst()
  const audience = window ?? (await findAgent(acting, me.team_id, recipient))
  if (!audience) throw new CrewError('not_found', `Nobody has the address "${to}". See list_agents.`)
  return { audience: audience.id, recipient, in_channel: 0, window }
}

export function findAgent({ db }: Work, teamId: string, name: string): Promise<Row<'agents'> | undefined> {
  return db.selectFrom('agents').selectAll().where('team_id', '=', teamId).where('name', '=', name).executeTakeFirst()
}

function openWindowsOf({ db, me }: Acting, agentId: string): Promise<Window[]> {
  return db
    .selectFrom('windows')
    .selectAll()
    .where('team_id', '=', me.team_id)
    .where('closed_at', 'is', null)
    .where('agent_id', '=', agentId)
    .execute()
}

/** Other windows' mail is answered for as if it did not exist. */
export async function findMessage({ db, me }: Acting, id: number): Promise<Heading> {
  const found = await db
    .selectFrom('messages')
    .select(['id', 'kind', 'audience', 'recipient', 'in_channel', 'sender_id', 'sender'])
    .where('team_id', '=', me.team_id)
    .where('id', '=', id)
    .executeTakeFirst()
  const visible =
    found && (found.in_channel || found.sender_id === me.id || [me.id, me.agent_id].includes(found.audience))
  if (!visible) throw new CrewError('not_found', `You have no message with the id ${id}.`)
  return found
}
