import { sql } from 'kysely'
import { CrewError } from '../errors.ts'
import { LIMITS } from '../limits.ts'
import type { Args } from '../tools/operations.ts'
import { report } from './record.ts'
import type { Row } from './schema.ts'
import { type Acting, isoTime, refuseBeyond, takeTurn } from './work.ts'

const PREVIEW_CHARACTERS = 200

interface Stamp {
  version: number
  by: string
  at: string
}

export interface NoteView extends Stamp {
  key: string
  value: string
  history: (Stamp & { deleted?: true })[]
}

export interface NoteSummary extends Stamp {
  key: string
  preview: string
}

const SUMMARY_COLUMNS = [
  'key',
  'version',
  'author',
  'at',
  sql<string>`substr(value, 1, ${sql.lit(PREVIEW_CHARACTERS)})`.as('preview'),
] as const

export function setNote(acting: Acting, args: Args<'set_note'>): Promise<{ key: string; version: number }> {
  return addVersion(acting, args, args.value)
}

export function deleteNote(acting: Acting, args: Args<'delete_note'>): Promise<{ key: string; version: number }> {
  return addVersion(acting, args, null)
}

/** A deletion is a version too, so a stale writer can't mistake a note that was made again for the one it read. */
async function addVersion(
  acting: Acting,
  { key, expected_version }: Args<'delete_note'>,
  value: string | null,
): Promise<{ key: string; version: number }> {
  const { db, me, now } = acting
  const { team_id } = me
  await takeTurn(acting, team_id)
  const [last] = await historyOf(acting, key)
  const current = last && !last.deleted ? last.version : 0
  if (current === 0 && value === null) throw noSuchNote(key)
  if (expected_version !== undefined && expected_version !== current) {
    const standing = current === 0 ? 'does not exist' : `is at version ${current}, by ${last?.by}`
    throw new CrewError('conflict', `The note ${JSON.stringify(key)} ${standing}. Read it, then write again.`)
  }
  if (current === 0) refuseBeyond(await countNotes(acting), LIMITS.notes, 'notes')

  const version = (last?.version ?? 0) + 1
  const row = { team_id, key, version, author: me.address, at: now, value }
  await db.insertInto('note_versions').values(row).execute()
  await db.deleteFrom('notes').where('team_id', '=', team_id).where('key', '=', key).execute()
  if (value !== null) await db.insertInto('notes').values(row).execute()
  await db
    .deleteFrom('note_versions')
    .where('team_id', '=', team_id)
    .where('key', '=', key)
    .where('version', '<=', version - LIMITS.noteVersions)
    .execute()
  await report(
    acting,
    team_id,
    `${me.address} ${value === null ? 'deleted' : 'wrote'} the note ${JSON.stringify(key)}.`,
    me.id,
  )
  return { key, version }
}

export async function getNote(acting: Acting, { key, version }: Args<'get_note'>): Promise<NoteView> {
  const history = await historyOf(acting, key)
  const row = await acting.db
    .selectFrom('note_versions')
    .selectAll()
    .where('team_id', '=', acting.me.team_id)
    .where('key', '=', key)
    .where('version', '=', version ?? history[0]?.version ?? 0)
    .executeTakeFirst()
  if (row?.value) return { key, value: row.value, ...stampOf(row), history }
  if (history.length === 0) throw noSuchNote(key)
  const kept = history.filter(({ deleted }) => !deleted).map((stamp) => stamp.version)
  const fate = row ? `was deleted by ${row.author}` : `has no version ${version}`
  throw new CrewError('not_found', `The note ${JSON.stringify(key)} ${fate}. Its versions: ${kept.join(', ')}.`)
}

export async function listNotes(
  { db, me }: Acting,
  { prefix = '', after = '', limit }: Args<'list_notes'>,
): Promise<{ notes: NoteSummary[]; next?: string }> {
  const rows = await db
    .selectFrom('notes')
    .select(SUMMARY_COLUMNS)
    .where('team_id', '=', me.team_id)
    .where(sql`substr(key, 1, ${sql.lit([...prefix].length)})`, '=', prefix)
    .where('key', '>', after)
    .orderBy('key')
    .limit(limit + 1)
    .execute()
  return { notes: rows.slice(0, limit).map(summaryOf), next: rows.length > limit ? rows[limit - 1]?.key : undefined }
}

export async function searchNotes(
  { db, store, me }: Acting,
  { query, limit }: Args<'search_notes'>,
): Promise<{ notes: NoteSummary[] }> {
  const rows = await db
    .selectFrom(store.search('notes', query).as('found'))
    .select(SUMMARY_COLUMNS)
    .where('team_id', '=', me.team_id)
    .orderBy('recency', 'desc')
    .limit(limit)
    .execute()
  return { notes: rows.map(summaryOf) }
}

/** Newest first. */
async function historyOf({ db, me }: Acting, key: string): Promise<NoteView['history']> {
  const rows = await db
    .selectFrom('note_versions')
    .select((row) => ['version', 'author', 'at', row('value', 'is', null).as('deleted')])
    .where('team_id', '=', me.team_id)
    .where('key', '=', key)
    .orderBy('version', 'desc')
    .execute()
  return rows.map((row) => ({ ...stampOf(row), deleted: row.deleted ? true : undefined }))
}

async function countNotes({ db, me }: Acting): Promise<number> {
  const { count } = await db
    .selectFrom('notes')
    .select((row) => row.fn.countAll<number>().as('count'))
    .where('team_id', '=', me.team_id)
    .executeTakeFirstOrThrow()
  return count
}

type Stamped = Pick<Row<'notes'>, 'version' | 'author' | 'at'>

function stampOf({ version, author, at }: Stamped): Stamp {
  return { version, by: author, at: isoTime(at) }
}

function summaryOf(row: Stamped & { key: string; preview: string }): NoteSummary {
  return { key: row.key, ...stampOf(row), preview: row.preview }
}

function noSuchNote(key: string): CrewError {
  return new CrewError('not_found', `There is no note ${JSON.stringify(key)}. See list_notes.`)
}
