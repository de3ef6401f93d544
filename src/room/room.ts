import type { RoomConfig } from '../config/sections/room.ts'
import { SECOND } from '../core/units.ts'
import type { HookResult } from '../hooks/events.ts'
import type { Machine } from '../system/machine.ts'
import { type Capacity, capacityOf, isLight } from './capacity.ts'
import { Door } from './door.ts'
import { type Arrival, Job, type Outcome } from './job.ts'
import type { Profiles } from './profiles.ts'
import { nextToStart } from './schedule.ts'
import type { Senses } from './senses.ts'
import { holdReason, refusalReason } from './wording.ts'

export interface RoomParts {
  config(): RoomConfig
  profiles: Pick<Profiles, 'estimate' | 'learn' | 'largestBytes'>
  senses: Pick<Senses, 'machine' | 'measure' | 'sample' | 'rest' | 'pauseMs'>
  /** Told after each sample. */
  onSample(view: View): void
}

/** The room at one instant. */
export interface View {
  now: number
  config: RoomConfig
  machine: Machine
  capacity: Capacity
  /** The jobs that others may have to wait for. */
  running: Job[]
  queue: Job[]
}

/** A young job grows fast, and may be over soon. */
const YOUNG_MS = 10 * SECOND

/** The one queue of all windows' heavy commands. */
export class WaitingRoom {
  readonly #parts: RoomParts
  /** In order of arrival. */
  readonly #jobs = new Map<string, Job>()
  readonly #doors = new Map<Job, Door>()
  #timer?: NodeJS.Timeout
  #isSampling = false

  constructor(parts: RoomParts) {
    this.#parts = parts
  }

  get isEmpty(): boolean {
    return this.#jobs.size === 0
  }

  get jobs(): Job[] {
    return [...this.#jobs.values()]
  }

  /** Answers one request about a call. With room there is no opinion, so that the call's own verdict stands. */
  async ask(id: string, arrive: () => Arrival, signal?: AbortSignal): Promise<HookResult | undefined> {
    let job = this.#jobs.get(id)
    if (!job) {
      job = this.#join(arrive())
      await this.#review()
    } else if (job.admittedAt === undefined && !signal?.aborted) await this.#doors.get(job)?.keep(signal)

    if (signal?.aborted) void this.leave(job)
    if (this.#jobs.get(id) !== job) return { verdict: 'hold', reason: 'It has left the queue.' }
    if (job.admittedAt !== undefined) {
      this.#doors.delete(job)
      return undefined
    }

    const view = this.view()
    const isOverdue = view.now - job.arrivedAt >= view.config.refuse_after_seconds * SECOND
    if (!isOverdue || view.running.length === 0) return { verdict: 'hold', reason: holdReason(job, view) }
    void this.leave(job)
    return { verdict: 'deny', reason: refusalReason(job, view) }
  }

  /** Counts a call that was started at `since` without asking. */
  enter(call: Arrival, since: number): void {
    const job = this.#join(call)
    this.#doors.delete(job)
    job.admittedAt = since
    job.isLight = isLight(job, this.#parts.senses.machine, this.#parts.config())
    this.#planSample()
  }

  /** Whether it is empty, and whichever command came next would be let in. */
  async isSpare(): Promise<boolean> {
    if (this.isEmpty) await this.#parts.senses.measure()
    return this.isEmpty && this.#parts.profiles.largestBytes <= this.view().capacity.onMachineBytes
  }

  /** Hears that a call has come back, or with no outcome that it never ran. */
  async end(id: string, outcome?: Outcome): Promise<void> {
    const job = this.#jobs.get(id)
    if (job?.admittedAt !== undefined && outcome === 'background') job.backgroundAt = Date.now()
    else if (job) await this.leave(job, outcome)
  }

  leave(job: Job, outcome?: Outcome): Promise<void> {
    this.#remove(job, outcome)
    return this.#review()
  }

  /** Lets in whoever fits now. */
  async #review(): Promise<void> {
    if (this.#doors.size > 0) await this.#parts.senses.measure()
    this.#admit()
    this.#planSample()
  }

  view(): View {
    const now = Date.now()
    const config = this.#parts.config()
    const { machine } = this.#parts.senses
    const { jobs } = this
    const running = jobs.filter((job) => job.holdsPlace(now) && !job.isLight)
    const queue = jobs.filter(({ admittedAt }) => admittedAt === undefined)
    return { now, config, machine, running, queue, capacity: capacityOf(machine, config, running) }
  }

  close(): void {
    for (const job of this.jobs) this.#remove(job)
    this.#planSample()
  }

  #join(call: Arrival): Job {
    const job = new Job(call, this.#parts.profiles.estimate(call.workload), Date.now())
    this.#jobs.set(call.id, job)
    this.#doors.set(job, new Door())
    // The pace may have been slowed for old jobs.
    if (this.jobs.every((other) => other === job || job.arrivedAt - other.arrivedAt > YOUNG_MS)) this.#stopTimer()
    return job
  }

  #remove(job: Job, outcome?: Outcome): void {
    if (this.#jobs.get(job.call.id) !== job) return
    this.#jobs.delete(job.call.id)
    this.#doors.get(job)?.open()
    this.#doors.delete(job)

    const { profiles } = this.#parts
    const lesson = job.lesson(outcome, Date.now())
    if (!lesson) return
    profiles.learn(job.call.workload, lesson)
    for (const kin of this.jobs.filter(({ call }) => call.workload.family === job.call.workload.family)) {
      kin.estimate = profiles.estimate(kin.call.workload)
    }
  }

  #admit(): void {
    sharePeaks(this.jobs)
    while (this.#doors.size > 0) {
      const { queue, running, capacity, machine, config, now } = this.view()
      const light = queue.find((job) => !config.enabled || isLight(job, machine, config))
      const job = light ?? nextToStart(queue, running, capacity, now)
      if (!job) return
      job.isLight = job === light
      job.admittedAt = now
      this.#doors.get(job)?.open()
    }
  }

  #planSample(): void {
    const { senses } = this.#parts
    if (this.#isSampling) return
    if (this.isEmpty) {
      this.#stopTimer()
      senses.rest()
      return
    }
    const now = Date.now()
    const isLively = this.#doors.size > 0 || this.jobs.some(({ admittedAt = now }) => now - admittedAt < YOUNG_MS)
    this.#timer ??= setTimeout(() => void this.#sample(), senses.pauseMs(isLively))
  }

  #stopTimer(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
  }

  async #sample(): Promise<void> {
    this.#stopTimer()
    this.#isSampling = true
    await this.#parts.senses.sample(this.jobs.filter(({ admittedAt }) => admittedAt !== undefined))
    this.#isSampling = false

    const { now, machine, config } = this.view()
    for (const job of this.jobs) {
      job.isLight &&= isLight(job, machine, config)
      if (this.#doors.get(job)?.isDeserted(now)) this.#remove(job)
      else if (job.isOver(now)) this.#remove(job, job.backgroundAt === undefined ? 'failed' : 'background')
    }
    this.#admit()
    this.#planSample()
    this.#parts.onSample(this.view())
  }
}

/** A run that has outgrown its estimate warns of the same command in other windows, before it has ended. */
function sharePeaks(jobs: readonly Job[]): void {
  for (const grown of jobs.filter((job) => job.peakBytes > job.estimate.bytes)) {
    for (const twin of jobs.filter((job) => job !== grown && job.call.workload.key === grown.call.workload.key)) {
      twin.estimate = { ...twin.estimate, bytes: Math.max(twin.estimate.bytes, grown.peakBytes) }
    }
  }
}
