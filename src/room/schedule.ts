import { type Capacity, freeBytes } from './capacity.ts'
import type { Job } from './job.ts'

/** The room at one moment, now or as forecast. */
interface Moment {
  at: number
  capacity: Capacity
  running: { bytes: number; endsAt: number }[]
}

/** Bounds the work of one round, which forecasts the queue once for each of these. */
const MAX_OVERTAKEN = 32

/** The waiting job that may start now, if any: the first in line, or else one that would delay nobody. */
export function nextToStart(
  queue: readonly Job[],
  running: readonly Job[],
  capacity: Capacity,
  now: number,
): Job | undefined {
  const present: Moment = {
    at: now,
    capacity,
    // Overdue jobs may end at any time, but not all in the same instant.
    running: running.map((job, index) => ({ bytes: job.claimBytes, endsAt: Math.max(endOf(job), now + 1 + index) })),
  }
  const [first] = queue
  if (!first || mayStart(first, present)) return first
  if (running.some(({ estimate }) => estimate.usualMs === undefined)) return undefined

  const candidates = queue.slice(0, MAX_OVERTAKEN + 1)
  const promised = forecast(candidates, present)
  return candidates.find((job, place) => {
    const { longestMs } = job.estimate
    if (longestMs === undefined || !mayStart(job, present)) return false
    const others = forecast(candidates.slice(0, place), start(job, longestMs, present))
    return others.every((startsAt, index) => startsAt <= (promised[index] as number))
  })
}

function mayStart(job: Job, { at, capacity, running }: Moment): boolean {
  if (running.length > 0) return running.length < capacity.places && job.claimBytes <= freeBytes(capacity)
  // A job larger than the cap runs alone, and a mere guess at its size keeps nobody waiting on an idle room.
  const needed = job.estimate.isLearned ? job.claimBytes : 0
  return needed <= capacity.onMachineBytes || at >= job.arrivedAt + capacity.patienceMs
}

/** When each job would start, taken strictly in turn. */
function forecast(queue: readonly Job[], from: Moment): number[] {
  let moment = from
  return queue.map((job) => {
    while (!mayStart(job, moment)) {
      const patienceEnds = job.arrivedAt + moment.capacity.patienceMs
      moment = moment.running.length > 0 ? afterNextEnd(moment) : { ...moment, at: patienceEnds }
    }
    moment = start(job, job.estimate.usualMs ?? 0, moment)
    return moment.at
  })
}

function start({ claimBytes: bytes }: Job, ms: number, { at, capacity, running }: Moment): Moment {
  return { at, capacity: plus(capacity, -bytes), running: [...running, { bytes, endsAt: at + ms }] }
}

function afterNextEnd({ capacity, running }: Moment): Moment {
  const ending = running.reduce((a, b) => (b.endsAt < a.endsAt ? b : a))
  return {
    at: ending.endsAt,
    capacity: plus(capacity, ending.bytes),
    running: running.filter((other) => other !== ending),
  }
}

function plus(capacity: Capacity, bytes: number): Capacity {
  const { underCapBytes, onMachineBytes } = capacity
  return { ...capacity, underCapBytes: underCapBytes + bytes, onMachineBytes: onMachineBytes + bytes }
}

function endOf({ startedAt, admittedAt = 0, estimate }: Job): number {
  return (startedAt ?? admittedAt) + (estimate.usualMs ?? 0)
}
