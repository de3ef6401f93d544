import { plural } from '../core/text.ts'
import { matches } from '../shell/marks.ts'
import { isWithin, overlap, parentOf } from '../shell/paths.ts'
import { isBuildOutput } from './disposable.ts'
import type { Situation } from './judgement.ts'
import type { Repositories, Repository, Unsaved } from './repository.ts'
import { ask, type Ruling } from './ruling.ts'
import type { Place } from './survey.ts'
import { nameOf, projectOf } from './zones.ts'

/** A question for git: would this lose anything that it can't give back? */
export interface Stake {
  /** Absent for the whole of the repository that holds `folder`. */
  place?: Place
  /** The folder from which the repository is found. */
  folder: string
  verb: 'delete' | 'overwrite' | 'discard'
  /** The states that count as lost. */
  states: readonly Unsaved['state'][]
  /** The ruling when nothing is lost, and the one when all that goes is build output. */
  ifSaved: Ruling
  ifOutput?: Ruling
  /** The ruling when git says nothing at all about the place. */
  ifUnseen?: Ruling
  /** Replaces the `ask` that a loss otherwise gets, for untracked and ignored files. */
  ifUntracked?: Ruling
  ifIgnored?: Ruling
}

export const ALL_STATES: Stake['states'] = ['staged', 'unstaged', 'untracked', 'ignored']
const NAMES_SHOWN = 3

export function stakeIn(place: Place, verb: Stake['verb'], ifSaved: Ruling): Stake {
  const folder = place.kind === 'dir' ? place.path : parentOf(place.path)
  return { place, folder, verb, states: ALL_STATES, ifSaved }
}

/** Settles all the stakes of a call, with one `git status` for each repository. */
export async function settle(
  stakes: readonly Stake[],
  repositories: Repositories,
  situation: Situation,
): Promise<Map<Stake, Ruling>> {
  const holders = await Promise.all(stakes.map((stake) => repositories.holding(stake.folder)))
  const statuses = new Map<string, Promise<Unsaved[] | undefined>>()
  const statusOf = (repository: Repository): Promise<Unsaved[] | undefined> => {
    const known = statuses.get(repository.top)
    if (known) return known
    const own = stakes.filter((_, at) => holders[at]?.top === repository.top)
    const paths = [...new Set(own.map((stake) => stake.place?.path ?? repository.top))]
    const status = repositories.unsaved(
      repository,
      paths,
      own.some((stake) => stake.states.includes('ignored')),
    )
    statuses.set(repository.top, status)
    return status
  }
  const rulings = stakes.map(async (stake, at): Promise<[Stake, Ruling]> => {
    const repository = holders[at]
    const unsaved = repository && (await statusOf(repository))
    return [
      stake,
      repository && unsaved ? weigh(stake, repository.top, unsaved, situation) : withoutGit(stake, situation),
    ]
  })
  return new Map(await Promise.all(rulings))
}

function withoutGit({ place, folder, verb, ifOutput, ifUntracked }: Stake, situation: Situation): Ruling {
  const name = nameOf(place?.path ?? folder, situation)
  if (verb === 'discard') return ask(`Would discard work in ${name}, where git's state can't be read.`)
  if (ifOutput && isBuildOutput(place?.pattern ?? name, false)) return ifOutput
  return ifUntracked ?? ask(`Would ${verb} ${name}, and no git repository holds a copy.`)
}

function weigh(stake: Stake, top: string, unsaved: readonly Unsaved[], situation: Situation): Ruling {
  const { verb, states } = stake
  const { path, pattern }: Place = stake.place ?? { path: top }
  const relative = (full: string): string => full.slice((projectOf(full, situation) ?? top).length + 1)
  if (path === top && verb !== 'discard' && !pattern && !isBuildOutput(relative(path), false)) {
    return ask(`Would ${verb} ${nameOf(path, situation)}, a git repository with all its history.`)
  }
  const lower = path.toLowerCase()
  const touched = unsaved.filter(
    (entry) => states.includes(entry.state) && overlap(entry.path.toLowerCase(), lower) && isHit(entry, path, pattern),
  )
  const lost = touched.filter((entry) => {
    const gone = isWithin(path, entry.path) ? path : entry.path
    if (entry.state === 'staged' || entry.state === 'unstaged') return true
    const isIgnored = entry.state === 'ignored'
    if (!entry.isFolder && situation.created?.has(gone)) return false
    // Inside an ignored folder, only that folder's own name shows what it is for.
    const isOutput = isBuildOutput(relative(entry.path), isIgnored) || isBuildOutput(relative(gone), false)
    return !isOutput && !(pattern && entry.isFolder && isBuildOutput(pattern, false))
  })
  if (lost.length === 0) {
    if (stake.ifUnseen && !unsaved.some((entry) => overlap(entry.path, path))) return stake.ifUnseen
    const isAllOutput = isBuildOutput(pattern ?? '', false) || touched.some((entry) => isWithin(path, entry.path))
    return (isAllOutput && stake.ifOutput) || stake.ifSaved
  }
  if (stake.ifIgnored && lost.every((entry) => entry.state === 'ignored')) return stake.ifIgnored
  if (stake.ifUntracked && lost.every((entry) => entry.state === 'untracked')) return stake.ifUntracked
  return ask(
    describeLoss(
      verb,
      lost.map((entry) => (isWithin(path, entry.path) ? { ...entry, path } : entry)),
      situation,
    ),
  )
}

/** Whether a search by name beneath `base` would find this entry, or something in or above it. */
function isHit(entry: Unsaved, base: string, pattern: string | undefined): boolean {
  if (pattern === undefined || entry.isFolder) return true
  return entry.path
    .slice(parentOf(base).length)
    .split('/')
    .some((name) => matches(pattern, name))
}

function describeLoss(verb: Stake['verb'], lost: readonly Unsaved[], situation: Situation): string {
  const changed = lost.filter(({ state }) => state === 'staged' || state === 'unstaged')
  const untracked = lost.filter(({ state }) => state === 'untracked')
  const worst = [changed, untracked].find((group) => group.length > 0) ?? lost
  const names = worst.slice(0, NAMES_SHOWN).map((entry) => nameOf(entry.path, situation))
  const list = `(${names.join(', ')}${worst.length > NAMES_SHOWN ? ', …' : ''})`
  if (worst === changed) {
    return `Would ${verb} unsaved changes in ${plural(worst.length, 'file')} ${list}. Commit or stash them first.`
  }
  if (worst === untracked) {
    return `Would ${verb} ${plural(worst.length, 'untracked file')} ${list}, of which git has no copy.`
  }
  return `Would ${verb} ignored data that is not build output ${list}, of which git has no copy.`
}
