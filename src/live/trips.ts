import type { HookContext, HookResult } from '../hooks/events.ts'
import { endsBatch } from '../hooks/result.ts'
import { sharedClock } from './marker.ts'
import type { HandlerRef, Outcome, TripMessage } from './protocol.ts'

export interface RemoteCall extends HandlerRef {
  timeoutMs: number
  context: HookContext
}

interface Trip {
  /** Those not answered yet. The first is running. */
  calls: (RemoteCall & { settle(outcome: Outcome): void })[]
  isAwaited: boolean
  /** When the first began. */
  since: number
}

/** The calls that a hooks' process has yet to answer. They outlive the process, so that its successor can. */
export class Trips {
  readonly #open = new Map<number, Trip>()
  #count = 0

  get isEmpty(): boolean {
    return this.#open.size === 0
  }

  get isAnyAwaited(): boolean {
    return [...this.#open.values()].some(({ isAwaited }) => isAwaited)
  }

  begin(calls: RemoteCall[], isAwaited: boolean): { message: TripMessage; answers: Promise<HookResult | undefined>[] } {
    const trip: Trip = { calls: [], isAwaited, since: sharedClock() }
    const answerTo = (call: RemoteCall): Promise<HookResult | undefined> =>
      new Promise((resolve, reject) => {
        const settle = ({ result, error }: Outcome): void =>
          error === undefined ? resolve(result) : reject(new Error(error))
        trip.calls.push({ ...call, settle })
      })
    const answers = calls.map(answerTo)
    this.#open.set(++this.#count, trip)
    return { message: messageFor(this.#count, trip), answers }
  }

  answer(id: number, outcome: Outcome): void {
    const trip = this.#open.get(id)
    if (!trip) return
    trip.calls.shift()?.settle(outcome)
    trip.since = sharedClock()
    if (trip.calls.length === 0 || endsBatch(outcome.result)) this.#open.delete(id)
  }

  /** Whether a call is so late that the process's own timer for it can't have run. */
  isAnyOverdue(graceMs: number): boolean {
    const now = sharedClock()
    return [...this.#open.values()].some(({ calls, since }) => now > since + (calls[0]?.timeoutMs ?? 0) + graceMs)
  }

  /** What to send to a new process. A call that nobody waits for may have done its work, so it is not made again. */
  resume(whyNot: (file: number) => string): TripMessage[] {
    for (const [id, trip] of this.#open) {
      trip.since = sharedClock()
      if (!trip.isAwaited) this.#abandon(id, trip, whyNot)
    }
    return [...this.#open].map(([id, trip]) => messageFor(id, trip))
  }

  abandonAll(whyNot: (file: number) => string): void {
    for (const [id, trip] of this.#open) this.#abandon(id, trip, whyNot)
  }

  #abandon(id: number, { calls }: Trip, whyNot: (file: number) => string): void {
    this.#open.delete(id)
    for (const { file, settle } of calls) settle({ error: whyNot(file) })
  }
}

function messageFor(trip: number, { calls, isAwaited }: Trip): TripMessage {
  const handlers = calls.map(({ file, handler, event }) => ({ file, handler, event }))
  const contexts = Object.fromEntries(calls.map(({ event, context }) => [event, { ...context, signal: undefined }]))
  return { kind: 'trip', trip, handlers, contexts, isAwaited }
}
