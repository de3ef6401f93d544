import { LIFETIMES } from '../limits.ts'
import type { Args } from '../tools/operations.ts'
import { countMarks, marked, unmark } from './marks.ts'
import { type MessageView, previews } from './message-views.ts'
import { type Digest, teamDigest } from './presence.ts'
import type { Window } from './schema.ts'
import { isIdle, recentWakes, wakesLeft } from './window-facts.ts'
import type { Acting } from './work.ts'

const SHOWN_MESSAGES = 5

/** Some of a window's mail, and how much is unread in all. */
export interface Mail {
  shown: MessageView[]
  unread: number
}

export interface Opening {
  address: string
  mail: Mail
  /** What to pass to `mark_announced` once the model has been told. */
  through: number
  digest: Digest
}

type Done = Record<string, never>

export async function reportTurn(acting: Acting, args: Args<'report_turn'>): Promise<Done> {
  const { db, me, now } = acting
  // Where the host doesn't say, a prompt that follows a wake is taken for the wake's own.
  const typed = args.typed ?? (args.state === 'working' && me.state !== 'woken')
  await db
    .updateTable('windows')
    .set({ state: args.state, active_at: now, wakes: typed ? '[]' : me.wakes })
    .where('id', '=', me.id)
    .execute()
  acting.hint(me.id)
  return {}
}

export async function getOpening(acting: Acting): Promise<Opening> {
  const { me } = acting
  const through = await lastUnannounced(acting)
  const shown = await previews(marked(acting, 'unread', SHOWN_MESSAGES))
  const mail = { shown, unread: await countMarks(acting, me.id, 'unread') }
  return {
    address: me.address,
    mail,
    through: Math.max(through, shown.at(-1)?.id ?? 0),
    digest: await teamDigest(acting),
  }
}

export async function markAnnounced(acting: Acting, { through }: Args<'mark_announced'>): Promise<Done> {
  await unmark(acting, acting.me.id, ['unannounced'], { through })
  return {}
}

export async function markHeld(acting: Acting, { question }: Args<'mark_held'>): Promise<Done> {
  await unmark(acting, acting.me.id, ['unheld', 'unannounced'], question)
  return {}
}

/** What has been announced is the window's, not the watcher's, so a successor inherits it. */
export async function startWatch(acting: Acting, { watcher, by }: Args<'start_watch'>): Promise<Done> {
  const { db, me, now } = acting
  // A host starts a watching hook as a turn ends.
  const state = by === 'hook' ? 'idle' : me.state
  await db
    .updateTable('windows')
    .set({ watcher, watcher_kind: by, watcher_until: now + LIFETIMES.watcherLease, state })
    .where('id', '=', me.id)
    .execute()
  acting.hint(me.id)
  return {}
}

export async function endWatch(acting: Acting, { watcher }: Args<'end_watch'>): Promise<Done> {
  const { db, me } = acting
  await db
    .updateTable('windows')
    .set({ watcher: null })
    .where('id', '=', me.id)
    .where('watcher', '=', watcher)
    .execute()
  acting.hint(me.id)
  return {}
}

export function mayBeWoken(window: Window, now: number): boolean {
  return window.wake_from !== 'nobody' && isIdle(window, now) && wakesLeft(window, now) > 0
}

/** Spends one wake on all that is new. Only the window's current watcher gets it. */
export async function takeWake(acting: Acting, { watcher }: Args<'take_wake'>): Promise<{ mail?: Mail }> {
  const { db, me, now } = acting
  if (me.watcher !== watcher || !mayBeWoken(me, now)) return {}
  const through = await lastUnannounced(acting)
  if (through === 0) return {}
  const shown = await previews(marked(acting, 'unannounced', SHOWN_MESSAGES).where('id', '<=', through))
  await unmark(acting, me.id, ['unannounced'], { through })
  if (shown.length === 0) return {}
  const wakes = JSON.stringify([...recentWakes(me, now), now])
  await db.updateTable('windows').set({ state: 'woken', wakes }).where('id', '=', me.id).execute()
  return { mail: { shown, unread: await countMarks(acting, me.id, 'unread') } }
}

/** 0 when all has been announced. */
async function lastUnannounced({ db, me }: Acting): Promise<number> {
  const { last } = await db
    .selectFrom('marks')
    .select((row) => row.fn.max<number | null>('message_id').as('last'))
    .where('mailbox', '=', me.id)
    .where('kind', '=', 'unannounced')
    .executeTakeFirstOrThrow()
  return last ?? 0
}
