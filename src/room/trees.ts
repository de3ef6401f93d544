import { SECOND } from '../core/units.ts'
import { commandLineOf, listProcesses, type ProcessInfo } from '../system/process-table.ts'
import { isAlive } from '../system/processes.ts'
import type { Job } from './job.ts'

export interface Tree {
  bytes: number
  startedAt: number
}

/** Until this age a process may still become a job's, as by `exec`. After it, it is never read again. */
const SETTLED_AFTER = 3 * SECOND
/** Start times come in hundredths of a second, from a clock of their own. */
const CLOCK_SLACK = 30
/** A shell that `exec`s its command leaves no trace of the text. Then the time of its start must do. */
const UNNAMED = { startsWithin: 2 * SECOND, livesFor: SECOND }
const MAX_DEPTH = 64
const MAX_PHRASE_CHARS = 2000

/** Finds the processes of admitted jobs, in one pass over the process table however many jobs there are. */
export class Trees {
  /** The parent of each process that belongs to no job. */
  #strangers = new Map<number, number>()
  /** A process stays its job's when its parent dies. */
  #owners = new Map<number, Job>()

  async sample(jobs: readonly Job[]): Promise<Map<Job, Tree>> {
    const strangers = new Map<number, number>()
    const processes = await listProcesses((pid) => {
      const parent = this.#strangers.get(pid)
      if (parent !== undefined) strangers.set(pid, parent)
      return parent === undefined
    })
    const family = new Family(strangers, processes)
    const current = new Set(jobs)
    const owners = new Map([...this.#owners].filter(([, job]) => current.has(job)))
    const ownerOf = ({ pid, group }: ProcessInfo): Job | undefined =>
      [...family.lineOf(pid), group].map((relative) => owners.get(relative)).find(Boolean)

    await findRoots(jobs, processes, family, ownerOf, owners)

    const trees = new Map<Job, Tree>()
    this.#owners = new Map()
    for (const process of processes) {
      const job = ownerOf(process)
      if (job) {
        const { bytes = 0, startedAt = Infinity } = trees.get(job) ?? {}
        trees.set(job, { bytes: bytes + process.rssBytes, startedAt: Math.min(startedAt, process.startedAt) })
        this.#owners.set(process.pid, job)
      } else if (Date.now() - process.startedAt > SETTLED_AFTER) strangers.set(process.pid, process.ppid)
    }
    this.#strangers = strangers
    return trees
  }

  /** While nobody looks, pids are used again. */
  forgetStrangers(): void {
    this.#strangers.clear()
  }
}

class Family {
  readonly #parents: Map<number, number>

  constructor(known: ReadonlyMap<number, number>, processes: readonly ProcessInfo[]) {
    this.#parents = new Map(known)
    for (const { pid, ppid } of processes) this.#parents.set(pid, ppid)
  }

  /** A process and its ancestors, nearest first. */
  lineOf(pid: number): number[] {
    const line: number[] = []
    for (let next: number | undefined = pid; next && line.length < MAX_DEPTH; next = this.#parents.get(next)) {
      line.push(next)
    }
    return line
  }
}

/** Gives each job that has not been seen yet the process that its host started for it. */
async function findRoots(
  jobs: readonly Job[],
  processes: readonly ProcessInfo[],
  family: Family,
  ownerOf: (process: ProcessInfo) => Job | undefined,
  owners: Map<number, Job>,
): Promise<void> {
  const unseen = jobs.filter(({ startedAt }) => startedAt === undefined)
  const earliest = Math.min(...unseen.map(({ admittedAt = 0 }) => admittedAt)) - CLOCK_SLACK
  const newcomers = processes
    .filter((process) => process.startedAt >= earliest && !ownerOf(process))
    .map((process) => ({ ...process, line: family.lineOf(process.pid) }))
    .sort((a, b) => a.line.length - b.line.length || a.startedAt - b.startedAt)

  for (const job of unseen) {
    const { admittedAt = 0, backgroundAt, call } = job
    // `make &` outlives its shell, and with it the tie to the host.
    const isOrphan = ({ group }: ProcessInfo): boolean => backgroundAt !== undefined && !isAlive(group)
    const candidates = newcomers.filter(
      (process) =>
        process.startedAt >= admittedAt - CLOCK_SLACK &&
        (process.line.indexOf(call.hostPid ?? -1) > 0 || isOrphan(process)) &&
        !ownerOf(process),
    )
    const root = (await namedIn(candidates, job)) ?? candidates.find((process) => isUnnamedRoot(process, job))
    if (root) owners.set(root.pid, job)
  }
}

/** Hosts quote a command as they wrap it, so only its words are compared. */
async function namedIn(candidates: readonly ProcessInfo[], { call }: Job): Promise<ProcessInfo | undefined> {
  if (candidates.length === 0) return undefined
  const lines = await Promise.all(candidates.map(async ({ pid }) => wordsOf(await commandLineOf(pid))))
  for (const phrase of [call.command, ...call.workload.commands]) {
    const words = wordsOf(phrase).slice(0, MAX_PHRASE_CHARS)
    const found = candidates.find((_, index) => lines[index]?.includes(words))
    if (found) return found
  }
  return undefined
}

function isUnnamedRoot({ ppid, startedAt }: ProcessInfo, { call, admittedAt = 0 }: Job): boolean {
  // While a prompt is open, a new process is likelier to be something else.
  if (call.mayPrompt || ppid !== call.hostPid) return false
  return startedAt - admittedAt < UNNAMED.startsWithin && Date.now() - startedAt >= UNNAMED.livesFor
}

function wordsOf(text: string): string {
  return ` ${text} `.replace(/\W+/g, ' ')
}
