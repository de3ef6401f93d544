import type { RoomConfig } from '../config/sections/room.ts'
import { GB, SECOND } from '../core/units.ts'
import type { Machine } from '../system/machine.ts'
import type { Job } from './job.ts'

/** What is left for jobs that have not been let in. */
export interface Capacity {
  /** Under `room.memory`. Infinite when that is not set. */
  underCapBytes: number
  /** On the machine, once running jobs have grown to their full size. */
  onMachineBytes: number
  /** How many jobs may run at once. */
  places: number
  /** How long a job waits for memory that no job of ours holds. */
  patienceMs: number
}

/** Kept free for the editor, the agents themselves and the page cache. */
const MARGIN = { share: 0.05, atMost: GB }
/** One slow job should not hold up every other window. */
const PLACES_UNDER_PRESSURE = 2
const LIGHT = { share: 0.02, ms: 5 * SECOND }

export function capacityOf(machine: Machine, config: RoomConfig, running: readonly Job[]): Capacity {
  const claimed = sum(running, (job) => job.claimBytes)
  const unused = claimed - sum(running, (job) => job.usedBytes)
  const margin = Math.min(machine.totalBytes * MARGIN.share, MARGIN.atMost)
  return {
    underCapBytes: (config.memory ?? Infinity) - claimed,
    onMachineBytes: machine.availableBytes - margin - unused,
    places: config.jobs ?? (pressureOf(machine) > config.cpu_pressure ? PLACES_UNDER_PRESSURE : Infinity),
    patienceMs: config.go_after_seconds * SECOND,
  }
}

export function freeBytes({ underCapBytes, onMachineBytes }: Capacity): number {
  return Math.min(underCapBytes, onMachineBytes)
}

/** Whether a command has shown itself to be too small and brief to be worth a wait. */
export function isLight({ estimate, claimBytes, call }: Job, machine: Machine, config: RoomConfig): boolean {
  if (config.jobs !== undefined && call.workload.tasks.length > 0) return false
  const budget = Math.min(machine.totalBytes, config.memory ?? Infinity)
  return claimBytes <= budget * LIGHT.share && (estimate.longestMs ?? Infinity) <= LIGHT.ms
}

/** Where the kernel gives no figure, a load of twice the CPUs is full pressure. */
export function pressureOf({ cpuPressure, load, cpus }: Machine): number {
  return cpuPressure ?? Math.min(1, Math.max(0, load / cpus - 1))
}

export function sum<T>(items: readonly T[], amountOf: (item: T) => number): number {
  return items.reduce((total, item) => total + amountOf(item), 0)
}
