import { dirname, relative } from 'node:path'
import { plural } from '../../core/text.ts'
import { MINUTE, SECOND } from '../../core/units.ts'
import type { Judgement } from '../../guard/judgement.ts'
import { Repositories, type Unsaved } from '../../guard/repository.ts'
import type { HookResult } from '../../hooks/events.ts'
import { nodeFacts } from '../../system/facts.ts'
import { realFolder } from '../../system/files.ts'
import type { LockView } from '../bus/locks.ts'
import { overlap, type Place } from '../overlap.ts'
import { quoted } from '../wording.ts'
import { changesOf } from './edits.ts'
import { placesOf } from './places.ts'
import type { Seat } from './seat.ts'
import { type Upheaval, upheavalsOf } from './upheaval.ts'
import { workTreeOf } from './work-tree.ts'

const RECENT_MS = 10 * MINUTE
const NAMED_FILES = 3

export interface Scene {
  me: Seat
  /** The machine's other live windows. */
  others: Seat[]
  locks: LockView[]
  cwd: string
}

/** Whether a call would change what another window has locked, or has just changed. */
export async function findTrespass(judgement: Judgement, scene: Scene): Promise<HookResult> {
  const changes = changesOf(judgement)
  const reason = await findLocked(changes, scene)
  return reason ? { verdict: 'ask', reason } : { context: await findRecent(changes, scene) }
}

/** Whether a git command would sweep away another window's unsaved edits. */
export async function findUpheaval({ parts }: Judgement, scene: Scene): Promise<HookResult | undefined> {
  for (const upheaval of parts.flatMap((part) => upheavalsOf(part, scene.cwd))) {
    const reason = await findUnsaved(upheaval, scene)
    if (reason) return { verdict: 'ask', reason }
  }
  return undefined
}

async function findLocked(changes: string[], { me, locks, cwd }: Scene): Promise<string | undefined> {
  const theirs = locks.filter(
    ({ holder, expires_at }) => holder !== me.binding.address && Date.parse(expires_at) > Date.now(),
  )
  if (theirs.length === 0) return undefined
  for (const path of changes) {
    const places = await placesOf(path)
    const lock = theirs.find((lock) => places.some((place) => covers(lock, place)))
    if (!lock) continue
    const why = lock.reason ? ` (${quoted(lock.reason)})` : ''
    return `${relative(cwd, path) || '.'} is locked by ${lock.holder}${why}. Ask it with ask_agent, or work on something else.`
  }
  return undefined
}

/** A model may give a file as a lock's name. A plain word such as `test` is not taken for the folder. */
function covers({ project, name = '', path = /[./]/.test(name) ? name : '' }: LockView, place: Place): boolean {
  return path !== '' && overlap(place, { project, path })
}

async function findUnsaved(upheaval: Upheaval, { others }: Scene): Promise<string | undefined> {
  const workTree = workTreeOf(realFolder(upheaval.folder))
  const neighbours = others.filter(({ edits }) =>
    [...edits.times.keys()].some((path) => path.startsWith(`${workTree}/`)),
  )
  if (!workTree || neighbours.length === 0) return undefined
  const found = await unsavedIn(workTree, upheaval.paths?.map(realFolder))
  const unsaved = found?.filter(({ state }) => upheaval.states.includes(state)).map(({ path }) => path)
  for (const other of neighbours) {
    // If git can't say, whatever that window has changed may be unsaved.
    const files = (unsaved ?? [...other.edits.times.keys()]).filter((file) => hasChanged(other, file, workTree))
    if (files.length === 0) continue
    const names = files.slice(0, NAMED_FILES).map((file) => relative(workTree, file))
    const list = [...names, ...(files.length > NAMED_FILES ? ['…'] : [])].join(', ')
    return (
      `Would ${upheaval.verb} the unsaved edits of ${other.name} in ${plural(files.length, 'file')} (${list}). ` +
      'Ask it to commit them first, or use a work tree of your own.'
    )
  }
  return undefined
}

/** A window that moved or copied a folder changed all that is in it. */
function hasChanged(seat: Seat, path: string, workTree: string): boolean {
  return path.startsWith(`${workTree}/`) && (seat.edits.times.has(path) || hasChanged(seat, dirname(path), workTree))
}

/** Asks git in the guard's way, which runs nothing that the repository configures. */
async function unsavedIn(workTree: string, paths = [workTree]): Promise<Unsaved[] | undefined> {
  const repositories = new Repositories(nodeFacts, process.platform === 'darwin')
  const repository = await repositories.holding(workTree)
  return repository && repositories.unsaved(repository, paths, false)
}

/** Speaks only when the other window was the last to change the file, so a run of edits is warned once. */
async function findRecent(changes: string[], { me, others, cwd }: Scene): Promise<string | undefined> {
  const warnings: string[] = []
  for (const path of changes) {
    const editedAt = (seat: Seat): number => seat.edits.times.get(path) ?? Number.NEGATIVE_INFINITY
    const later = others.filter((other) => other.edits.times.has(path) && editedAt(other) >= editedAt(me))
    if (later.length === 0) continue
    const last = later.reduce((a, b) => (editedAt(b) > editedAt(a) ? b : a))
    const age = Date.now() - editedAt(last)
    if (age < RECENT_MS) warnings.push(`${last.name} changed ${relative(cwd, path)} ${Math.ceil(age / SECOND)} s ago.`)
    if (await isSaved(path)) for (const other of later) other.edits.times.delete(path)
  }
  if (warnings.length === 0) return undefined
  return `Gaffer's crew: ${warnings.slice(0, NAMED_FILES).join(' ')} Read it again before relying on it, and keep that window's change.`
}

/** Once a change has been committed, what makes the file differ next is not that window's doing. */
async function isSaved(path: string): Promise<boolean> {
  const workTree = workTreeOf(path)
  return workTree !== undefined && (await unsavedIn(workTree, [path]))?.length === 0
}
