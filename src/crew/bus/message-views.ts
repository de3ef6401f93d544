import { sql } from 'kysely'
import { LIMITS } from '../limits.ts'
import type { MessageQuery } from './marks.ts'
import type { Row } from './schema.ts'
import { isoTime, type Work } from './work.ts'

export const PREVIEW_CHARACTERS = 400

export interface MessageView {
  id: number
  at: string
  kind: Row<'messages'>['kind']
  from: string
  to: string
  reply_to?: number
  body: string
  /** Set on a preview that shows only the start of the body. */
  cut?: true
  metadata?: unknown
}

export interface Page {
  messages: MessageView[]
  more: boolean
}

type Shown = Pick<Row<'messages'>, 'id' | 'at' | 'kind' | 'sender' | 'recipient' | 'reply_to' | 'size' | 'body'>

export const PREVIEW_COLUMNS = [
  'id',
  'at',
  'kind',
  'sender',
  'recipient',
  'reply_to',
  'size',
  sql<string>`substr(body, 1, ${sql.lit(PREVIEW_CHARACTERS + 1)})`.as('body'),
] as const

export function viewOf(row: Shown & { metadata?: string | null }): MessageView {
  return {
    id: row.id,
    at: isoTime(row.at),
    kind: row.kind,
    from: row.sender,
    to: row.recipient,
    reply_to: row.reply_to ?? undefined,
    body: row.body,
    metadata: row.metadata ? JSON.parse(row.metadata) : undefined,
  }
}

export function previewOf(row: Shown): MessageView {
  const characters = [...row.body]
  if (characters.length <= PREVIEW_CHARACTERS) return viewOf(row)
  return { ...viewOf(row), body: characters.slice(0, PREVIEW_CHARACTERS).join(''), cut: true }
}

export async function previews(query: MessageQuery): Promise<MessageView[]> {
  return (await query.select(PREVIEW_COLUMNS).execute()).map(previewOf)
}

/** The first messages of a query in full, oldest first: at most `limit`, and no more than one reply can carry. */
export async function pageOf({ db }: Work, query: MessageQuery, limit: number): Promise<Page> {
  const candidates = await query
    .select(['serial', 'size'])
    .limit(limit + 1)
    .execute()
  const chosen: number[] = []
  let bytes = 0
  for (const { serial, size } of candidates.slice(0, limit)) {
    bytes += size
    if (chosen.length > 0 && bytes > LIMITS.bodyBytes) break
    chosen.push(serial)
  }
  if (chosen.length === 0) return { messages: [], more: false }
  const rows = await db.selectFrom('messages').selectAll().where('serial', 'in', chosen).orderBy('id').execute()
  return { messages: rows.map(viewOf), more: candidates.length > chosen.length }
}
