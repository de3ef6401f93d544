import { messageOf } from '../core/text.ts'
import type { HookResult } from '../hooks/events.ts'
import { HookProcess } from './hook-process.ts'
import { type Mark, sharedClock } from './marker.ts'
import type { Plan } from './plan.ts'
import { type FromHost, MAX_LOAD_MS, type ReloadMessage, type ToHost } from './protocol.ts'
import { type RemoteCall, Trips } from './trips.ts'

export type Report = Exclude<FromHost, { kind: 'answer' }>
export type Reply = (message: ToHost) => void

interface Listener {
  onReport(report: Report, reply: Reply): void
  onOutput(text: string): void
}

const PATROL_MS = 100
/** The process's own guard gets this long to end a loop first, since that costs the siblings nothing. */
const GUARD_GRACE_MS = 400
const OVERDUE_GRACE_MS = 10_000
/** Deaths in a row for which no file can be blamed. */
const MAX_MISHAPS = 3

/** Keeps one project's hooks running. A file that kills or jams their process is left out of the next one. */
export class Supervisor {
  readonly #plan: Plan
  readonly #listener: Listener
  readonly #trips = new Trips()
  readonly #loading = new Set<number>()
  #process?: HookProcess
  #startedAt = 0
  #mishaps = 0
  #patrol?: NodeJS.Timeout

  constructor(plan: Plan, listener: Listener) {
    this.#plan = { ...plan, files: plan.files.map((file) => ({ ...file })) }
    this.#listener = listener
  }

  get pid(): number | undefined {
    return this.#process?.pid
  }

  get isIdle(): boolean {
    return this.#trips.isEmpty
  }

  start(): void {
    this.#process?.kill()
    this.#process = undefined
    this.#loading.clear()
    for (const [file, { failure }] of this.#plan.files.entries()) if (failure === undefined) this.#loading.add(file)
    try {
      if (this.#loading.size > 0) this.#launch()
      else this.stop()
    } catch (error) {
      this.#giveUp(messageOf(error))
    }
  }

  /** No later process loads the outdated copies. */
  reload(change: Omit<ReloadMessage, 'kind'>): void {
    for (const [index, file] of this.#plan.files.entries()) {
      if (!change.outdated.includes(index)) continue
      file.failure ??= 'was saved again meanwhile'
      this.#loading.delete(index)
    }
    for (const file of change.files) this.#loading.add(this.#plan.files.push({ ...file }) - 1)
    this.#startedAt = sharedClock()
    this.#process?.send({ kind: 'reload', ...change })
    this.#keepWatch()
  }

  /** The calls run in order, each after the one before has ended. */
  call(calls: RemoteCall[], isAwaited: boolean): Promise<HookResult | undefined>[] {
    const { message, answers } = this.#trips.begin(calls, isAwaited)
    if (!this.#process) this.#trips.abandonAll(this.#whyNot)
    this.#process?.send(message)
    this.#keepWatch()
    return answers
  }

  stop(): void {
    this.#process?.kill()
    this.#process = undefined
    this.#trips.abandonAll(this.#whyNot)
  }

  readonly #whyNot = (file: number): string => this.#plan.files[file]?.failure ?? "the hooks' process was replaced"

  #launch(): void {
    this.#process = new HookProcess(this.#plan, {
      onMessage: (message) => this.#hear(message),
      onOutput: this.#listener.onOutput,
      onDeath: (how, mark) => this.#replace(mark, `crashed the hooks' process (${how})`, how),
    })
    this.#startedAt = sharedClock()
    for (const message of this.#trips.resume(this.#whyNot)) this.#process.send(message)
    this.#keepWatch()
  }

  #hear(message: FromHost): void {
    if (message.kind === 'answer') {
      this.#mishaps = 0
      this.#trips.answer(message.trip, message)
    } else if (message.kind === 'failed') {
      this.#fail(message.file, message.why)
      if (message.isFatal) this.start()
      else if (this.#plan.files.every(({ failure }) => failure !== undefined)) this.stop()
    } else {
      if (message.kind === 'loaded') this.#loading.delete(message.file)
      this.#tell(message)
    }
  }

  /** A reply goes to the process that asked, never to its successor. */
  #tell(report: Report): void {
    const asker = this.#process
    this.#listener.onReport(report, (message) => asker?.send(message))
  }

  #fail(index: number, why: string): void {
    const file = this.#plan.files[index]
    this.#loading.delete(index)
    if (!file || file.failure !== undefined) return
    file.failure = why
    this.#tell({ kind: 'failed', file: index, why })
  }

  #replace(mark: Mark | undefined, offence: string, mishap: string): void {
    if (mark) this.#fail(mark.file, offence)
    if (mark || ++this.#mishaps < MAX_MISHAPS) this.start()
    else this.#giveUp(mishap)
  }

  #giveUp(why: string): void {
    for (const file of this.#plan.files.keys()) this.#fail(file, `has no process to run in (${why})`)
    this.stop()
  }

  /** The timer runs only while an answer is owed. */
  #keepWatch(): void {
    this.#patrol ??= setTimeout(() => {
      this.#patrol = undefined
      if (!this.#process || (this.#trips.isEmpty && this.#loading.size === 0)) return
      this.#inspect(this.#process.mark)
      this.#keepWatch()
    }, PATROL_MS)
  }

  #inspect(mark: Mark | undefined): void {
    const now = sharedClock()
    const isAnybodyWaiting = this.#trips.isAnyAwaited || this.#loading.size > 0
    const isInTheWay = isAnybodyWaiting && mark && now > mark.until + GUARD_GRACE_MS
    const isLoadOverdue = this.#loading.size > 0 && now > this.#startedAt + MAX_LOAD_MS + OVERDUE_GRACE_MS
    if (isInTheWay || isLoadOverdue || this.#trips.isAnyOverdue(OVERDUE_GRACE_MS)) {
      this.#replace(mark, "blocked the hooks' process for too long", 'it stopped answering')
    }
  }
}
