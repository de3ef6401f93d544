import { MB, MINUTE, SECOND } from '../core/units.ts'
import type { Estimate, Run } from './profiles.ts'
import type { Workload } from './workload.ts'

/** A heavy tool call, as it comes to the door. */
export interface Arrival {
  id: string
  conversation: string
  root: string
  /** As the agent wrote it. Mask it before it is shown. */
  command: string
  workload: Workload
  hostPid?: number
  inSubagent: boolean
  /** The user may be asked first, and may never answer. */
  mayPrompt: boolean
}

/** How a call that ran came back. With `background`, its processes go on. */
export type Outcome = 'succeeded' | 'failed' | 'interrupted' | 'background'

/** How long a place is kept for a command of which no process has been seen. */
const UNSEEN_GRACE = {
  watched: { prompt: 10 * SECOND, sure: MINUTE },
  /** With no host process to look under, it may well be running. */
  blind: { prompt: MINUTE, sure: 10 * MINUTE },
}
const FORGET_UNSEEN_AFTER = 60 * MINUTE
const FIND_BACKGROUND_WITHIN = 2 * SECOND
/** The host's report of a call's end, which says how it went, comes just after its processes end. */
const AWAIT_REPORT = SECOND
const SERVER_STEADY_FOR = 5 * SECOND
/** In `npm install && npm start`, a short lull may still be the install. */
const CHAINED_SERVER_STEADY_FOR = 30 * SECOND
/** A background command that stays level for this long is a server that we did not recognise. */
const BACKGROUND_STEADY_FOR = 5 * MINUTE
const GROWTH = 1.05
/** A failure sooner than this, as at a syntax error, did not show what the command needs. */
const TELLING_FAILURE = 3 * SECOND
/** A command can end between two samples. It is taken to be small. */
const UNSEEN_RUN = { ms: 1.5 * SECOND, bytes: 32 * MB }

/** One heavy command, from joining the queue to giving up its place. */
export class Job {
  readonly call: Arrival
  readonly arrivedAt: number
  estimate: Estimate
  admittedAt?: number
  /** It never waited, and nobody waits for it. */
  isLight = false
  usedBytes = 0
  peakBytes = 0
  startedAt?: number
  backgroundAt?: number
  #seenAt?: number
  #isGone = false
  #level = { bytes: 0, since: 0 }

  constructor(call: Arrival, estimate: Estimate, now: number) {
    this.call = call
    this.estimate = estimate
    this.arrivedAt = now
  }

  /** What it holds of the room's memory, used yet or not. */
  get claimBytes(): number {
    return Math.max(this.estimate.bytes, this.peakBytes)
  }

  /** Takes a sample of its processes, or `undefined` when there are none. */
  observe(tree: { bytes: number; startedAt: number } | undefined, now: number): void {
    this.usedBytes = tree?.bytes ?? 0
    this.#isGone = !tree && this.#seenAt !== undefined
    if (!tree) return
    this.startedAt ??= tree.startedAt
    this.#seenAt = now
    this.peakBytes = Math.max(this.peakBytes, tree.bytes)
    if (tree.bytes > this.#level.bytes * GROWTH) this.#level = { bytes: tree.bytes, since: now }
  }

  /** A place lapses while a prompt goes unanswered, and counts again if the command then starts. */
  holdsPlace(now: number): boolean {
    if (this.admittedAt === undefined) return false
    if (this.#seenAt !== undefined) return true
    const grace = UNSEEN_GRACE[this.call.hostPid === undefined ? 'blind' : 'watched']
    return now - this.admittedAt < (this.call.mayPrompt ? grace.prompt : grace.sure)
  }

  /** Whether it is done with the room, though no event has said so. */
  isOver(now: number): boolean {
    const isBackground = this.backgroundAt !== undefined
    if (this.#seenAt === undefined) {
      if (this.backgroundAt !== undefined) return now - this.backgroundAt > FIND_BACKGROUND_WITHIN
      return now - this.arrivedAt > FORGET_UNSEEN_AFTER
    }
    if (this.#isGone) return isBackground || now - this.#seenAt > AWAIT_REPORT
    const steadyMs = now - this.#level.since
    const { isEndless, commands } = this.call.workload
    if (isEndless) return steadyMs >= (commands.length > 1 ? CHAINED_SERVER_STEADY_FOR : SERVER_STEADY_FOR)
    return isBackground && steadyMs >= BACKGROUND_STEADY_FOR
  }

  /** What this run teaches about the next, if anything. */
  lesson(outcome: Outcome | undefined, now: number): Run | undefined {
    if (this.admittedAt === undefined) return undefined
    if (this.startedAt === undefined) {
      const ms = now - this.admittedAt
      const wasMissed = outcome === 'succeeded' && this.call.hostPid !== undefined && ms < UNSEEN_RUN.ms
      return wasMissed ? { bytes: UNSEEN_RUN.bytes, ms } : undefined
    }
    const run = { bytes: this.peakBytes, ms: Math.round(now - this.startedAt) }
    const isWhole = outcome === 'failed' ? run.ms >= TELLING_FAILURE : outcome && outcome !== 'interrupted'
    return isWhole || run.bytes > this.estimate.bytes ? run : undefined
  }
}
