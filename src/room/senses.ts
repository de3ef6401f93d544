import { availableParallelism, totalmem } from 'node:os'
import { messageOf } from '../core/text.ts'
import { type Machine, measureMachine } from '../system/machine.ts'
import type { Job } from './job.ts'
import { Trees } from './trees.ts'

const PAUSE_MS = { lively: 200, calm: 1000, longest: 2000 }
/** Where a sample is dear, as `ps` is, samples are spaced to take a twentieth of the time. */
const PAUSE_PER_COST = 20

/** What the room sees of the machine. Nothing here rejects: a room that can't see goes by its caps alone. */
export class Senses {
  machine = unmeasured()
  readonly #failures = new Map<string, string>()
  readonly #trees = new Trees()
  #costMs = 0
  #lastCostMs = 0

  get problems(): string[] {
    return [...this.#failures].map(([subject, why]) => `The waiting room can't see ${subject}: ${why}`)
  }

  async measure(): Promise<void> {
    this.machine = (await this.#attempt("the machine's memory", measureMachine)) ?? unmeasured()
  }

  /** Tells each job what its processes use. */
  async sample(jobs: readonly Job[]): Promise<void> {
    const started = performance.now()
    const trees = jobs.length > 0 ? await this.#attempt('processes', () => this.#trees.sample(jobs)) : undefined
    if (trees) for (const job of jobs) job.observe(trees.get(job), Date.now())
    else this.#trees.forgetStrangers()
    await this.measure()
    // One slow sample, such as the first, says little.
    const costMs = performance.now() - started
    this.#costMs = Math.min(costMs, this.#lastCostMs)
    this.#lastCostMs = costMs
  }

  pauseMs(isLively: boolean): number {
    const affordable = Math.min(this.#costMs * PAUSE_PER_COST, PAUSE_MS.longest)
    return Math.max(affordable, isLively ? PAUSE_MS.lively : PAUSE_MS.calm)
  }

  /** Called when sampling stops. */
  rest(): void {
    this.#trees.forgetStrangers()
    this.#costMs = 0
    this.#lastCostMs = 0
  }

  async #attempt<T>(subject: string, look: () => Promise<T>): Promise<T | undefined> {
    try {
      const seen = await look()
      this.#failures.delete(subject)
      return seen
    } catch (error) {
      this.#failures.set(subject, messageOf(error))
      return undefined
    }
  }
}

function unmeasured(): Machine {
  return { totalBytes: totalmem(), availableBytes: totalmem(), cpus: availableParallelism(), load: 0 }
}
