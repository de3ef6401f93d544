import { sql } from 'kysely'
import { CrewError } from '../errors.ts'
import type { Args } from '../tools/operations.ts'
import { TEAMMATE_NOTE } from '../wording.ts'
import type { Call } from './call.ts'
import { takeMail } from './inbox.ts'
import { unmark } from './marks.ts'
import { type MessageView, previews, viewOf } from './message-views.ts'
import { findMessage, type Posted, postQuestion } from './post.ts'
import type { Acting } from './work.ts'

const MAIL_PAGE = 50
const NEWS_PAGE = 30

export interface Asked extends Pick<Posted, 'delivered_to' | 'note'> {
  /** `waiting` is no failure: the question has been delivered. */
  status: 'answered' | 'waiting'
  question_id: number
  answer?: MessageView
}

export interface Updates {
  timed_out: boolean
  messages: MessageView[]
  more: boolean
  /** The newest of what happened in the channels since the last wait. It stays unread there. */
  news: MessageView[]
  earlier_news?: true
  note?: string
}

export async function askAgent(call: Call, args: Args<'ask_agent'>): Promise<Asked> {
  const { id, delivered_to } = await questionOf(call, args)
  const mailbox = await call.read(async ({ me }) => me.id)
  const answer = await call.until([mailbox], args.timeout_seconds, () => call.write((acting) => takeAnswer(acting, id)))
  if (answer) return { status: 'answered', question_id: id, note: TEAMMATE_NOTE, answer }
  const note = 'The question was delivered and has no answer yet. Do not ask again: the answer will come as mail.'
  return { status: 'waiting', question_id: id, delivered_to, note }
}

async function questionOf(call: Call, { to, question, question_id }: Args<'ask_agent'>): Promise<Omit<Posted, 'to'>> {
  if (question_id === undefined) {
    if (to === undefined || question === undefined) throw new CrewError('invalid', 'Give "to" and "question".')
    return call.once((acting) => postQuestion(acting, to, question))
  }
  return call.read(async (acting) => {
    const { id, kind, sender_id } = await findMessage(acting, question_id)
    if (kind === 'question' && sender_id === acting.me.id) return { id }
    throw new CrewError('invalid', `Message ${id} is not a question of yours.`)
  })
}

async function takeAnswer(acting: Acting, question: number): Promise<MessageView | undefined> {
  const { db, me } = acting
  const answer = await db
    .selectFrom('messages')
    .selectAll()
    .where('team_id', '=', me.team_id)
    .where('reply_to', '=', question)
    .where('kind', '=', 'answer')
    .orderBy('reply_to')
    .orderBy('id')
    .limit(1)
    .executeTakeFirst()
  if (!answer) return undefined
  await unmark(acting, me.id, ['unread', 'unannounced'], answer.id)
  return viewOf(answer)
}

export async function waitForUpdates(call: Call, args: Args<'wait_for_updates'>): Promise<Updates> {
  const topics = await call.read(async ({ me }) => (args.mail_only ? [me.id] : [me.id, me.team_id]))
  const updates = await call.until(topics, args.timeout_seconds, () =>
    call.once(async (acting): Promise<Updates | undefined> => {
      const mail = await takeMail(acting, MAIL_PAGE)
      const news = args.mail_only ? [] : await takeNews(acting)
      if (mail.messages.length === 0 && news.length === 0) return undefined
      const earlier_news = news.length > NEWS_PAGE || undefined
      return { timed_out: false, note: TEAMMATE_NOTE, ...mail, news: news.slice(-NEWS_PAGE), earlier_news }
    }),
  )
  return updates ?? { timed_out: true, messages: [], more: false, news: [] }
}

/** What came since the last wait, however long ago that was. What came before the first wait is no news. */
async function takeNews({ db, me }: Acting): Promise<MessageView[]> {
  const { last_id } = await db
    .selectFrom('teams')
    .select('last_id')
    .where('id', '=', me.team_id)
    .executeTakeFirstOrThrow()
  if (last_id === me.waited_through) return []
  await db.updateTable('windows').set({ waited_through: last_id }).where('id', '=', me.id).execute()
  const newestFirst = db
    .selectFrom('messages')
    .where('team_id', '=', me.team_id)
    .where('in_channel', '=', sql.lit<1>(1))
    .where('id', '>', me.waited_through ?? last_id)
    .where('id', '<=', last_id)
    .where('sender_id', '!=', me.id)
    .orderBy('id', 'desc')
    .limit(NEWS_PAGE + 1)
  return (await previews(newestFirst)).reverse()
}
