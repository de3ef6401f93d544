import { DEEP, GUESS, isPattern, isUnknown, matches, STAR, TOKEN } from '../shell/marks.ts'
import { baseName, child, isWithin, parentOf, withoutSlash } from '../shell/paths.ts'
import type { Facts, FolderEntry, PathFact } from './facts.ts'
import type { Situation } from './judgement.ts'
import { zoneOf } from './zones.ts'

/** Where a path really leads. */
export interface Place {
  path: string
  /** Absent when nothing is there. */
  kind?: PathFact['kind']
  /** In bytes, where it is known. */
  size?: number
  /** The link that leads here, with its own folder resolved. */
  link?: string
  /** The place stands for whatever has this name, at any depth beneath `path`. */
  pattern?: string
  /** It is one of all the entries of this folder, as in `folder/*`. */
  among?: string
}

export interface Purpose {
  /** False for what acts on a link itself, as `rm` does. */
  follows: boolean
  /** A missing path matters too, because something would be made there. */
  creates: boolean
}

const MAX_LOOKUPS = 2000
const MAX_MATCHES = 2000
const MAX_PATH_LENGTH = 4096

class Unresolved extends Error {}

/** Finds where the paths of one call lead, asking for each fact once. */
export class Survey {
  /** Where a missing path would lead matters only if the call may put something there. */
  expectsWrites = false
  private readonly stats = new Map<string, Promise<PathFact | undefined>>()
  private readonly listings = new Map<string, Promise<FolderEntry[] | undefined>>()

  constructor(
    private readonly situation: Situation,
    private readonly facts: Facts,
  ) {}

  /** The places that a marked path stands for, or `undefined` when that can't be established. */
  async find(marked: string, purpose: Purpose): Promise<Place[] | undefined> {
    if (isUnknown(marked) || marked.length > MAX_PATH_LENGTH) return undefined
    const path = marked.replaceAll(GUESS, '')
    try {
      const isFolder = path.endsWith('/')
      const places = await this.expand(withoutSlash(path), { ...purpose, follows: purpose.follows || isFolder })
      return isFolder && isPattern(baseName(path)) ? places.filter(({ kind }) => kind !== 'file') : places
    } catch (error) {
      if (error instanceof Unresolved) return undefined
      throw error
    }
  }

  private async expand(path: string, purpose: Purpose): Promise<Place[]> {
    if (!isPattern(path) && !/\/\.\.(?:\/|$)/.test(path)) return [await this.resolve(path, purpose)]
    const [base = '', tail] = path.split(`/${DEEP}/`)
    if (tail !== undefined) {
      if (tail.includes('..') || path.lastIndexOf(DEEP) > base.length + 1) throw new Unresolved()
      const pattern = tail.includes('/') && !purpose.follows ? undefined : baseName(tail)
      if (pattern === undefined) throw new Unresolved()
      const folders = await this.expand(base || '/', { follows: true, creates: false })
      return folders.map((folder) => (folder.kind === 'file' ? folder : { ...folder, among: undefined, pattern }))
    }
    const name = baseName(path)
    const isFixed = !isPattern(parentOf(path)) && !parentOf(path).includes('/..')
    if (isFixed && isPattern(name) && !name.includes(TOKEN)) void this.list(parentOf(path))
    const folders = await this.expand(parentOf(path), { follows: true, creates: purpose.creates })
    const found = await Promise.all(
      folders.map((folder) => this.enter(folder, name, isFixed ? parentOf(path) : folder.path, purpose)),
    )
    if (found.flat().length > MAX_MATCHES) return folders.map((folder) => ({ ...folder, pattern: name }))
    return found.flat()
  }

  private async enter(folder: Place, name: string, spelled: string, purpose: Purpose): Promise<Place[]> {
    if (name === '..') {
      if (isPattern(folder.path)) throw new Unresolved()
      return [{ path: parentOf(folder.path), kind: 'dir' }]
    }
    const missing: Place = { path: child(folder.path, name) }
    if (folder.kind !== 'dir') return folder.kind ? [] : [missing]
    if (!isPattern(name)) return [await this.resolve(missing.path, purpose)]
    // A fresh name in a temporary folder, as mktemp makes, is nothing that is there now.
    if (name.includes(TOKEN) && zoneOf(folder.path, this.situation) === 'temporary') return [missing]
    const among = name === STAR || name === `.${STAR}` ? folder.path : undefined
    const entries = await this.list(name.includes(TOKEN) ? folder.path : spelled)
    const found =
      entries?.filter((entry) => matches(name, entry.name) && (name[0] === '.' || entry.name[0] !== '.')) ?? []
    // The program would take such a name for an option.
    if (found.some((entry) => entry.name.startsWith('-'))) throw new Unresolved()
    const places = found.map(async ({ name: own, kind, isLink }) => {
      const path = child(folder.path, own)
      return { ...(isLink ? await this.resolve(path, purpose) : { path, kind }), among }
    })
    return found.length > 0 ? Promise.all(places) : [{ ...missing, among }]
  }

  private async resolve(path: string, purpose: Purpose): Promise<Place> {
    if (this.isReal(path)) return { path, kind: 'dir' }
    const parent = (): Promise<Place> => this.resolve(parentOf(path), { follows: true, creates: true })
    const inParent = async (): Promise<string> => child((await parent()).path, baseName(path))
    const pending = this.stat(path)
    // Asked now, so that a new file costs no second round.
    if (purpose.creates && !this.isReal(parentOf(path))) void this.stat(parentOf(path))
    const fact = await pending
    if (!fact && !purpose.creates && this.goesByName(path)) return { path }
    if (!fact) {
      // Any of the folders above may be missing too, and one round for them all beats a round for each.
      for (let above = parentOf(path); !this.isReal(above); above = parentOf(above)) void this.stat(above)
      return { path: await inParent() }
    }
    if (fact.isLink && !purpose.follows) return { path: await inParent(), kind: 'other', link: path }
    if (!fact.realPath) throw new Unresolved()
    return { path: fact.realPath, kind: fact.kind, size: fact.size, link: fact.isLink ? path : undefined }
  }

  /** Whether a path that is missing, and is only looked at, needs no resolving. The working folder may lie behind a link. */
  private goesByName(path: string): boolean {
    const { root, cwd } = this.situation
    return isWithin(path, root) || (!this.expectsWrites && !isWithin(path, cwd))
  }

  /** The project's folder and the home folder come resolved, and with them all that lie above. */
  private isReal(path: string): boolean {
    const { root, locations } = this.situation
    return isWithin(root, path) || isWithin(locations.home, path)
  }

  private stat(path: string): Promise<PathFact | undefined> {
    return this.remember(this.stats, path, () => this.facts.stat(path))
  }

  list(folder: string): Promise<FolderEntry[] | undefined> {
    return this.remember(this.listings, folder, () => this.facts.list(folder))
  }

  private remember<T>(known: Map<string, Promise<T>>, path: string, lookUp: () => T | Promise<T>): Promise<T> {
    if (!known.has(path) && known.size >= MAX_LOOKUPS) throw new Unresolved()
    const answer = known.get(path) ?? Promise.resolve(lookUp())
    known.set(path, answer)
    // An answer that was asked for ahead may never be awaited.
    answer.catch(() => {})
    return answer
  }
}
