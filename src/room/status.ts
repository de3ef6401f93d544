import { formatBytes, SECOND } from '../core/units.ts'
import type { FeatureStatus } from '../runtime/feature.ts'
import { freeBytes, pressureOf, sum } from './capacity.ts'
import type { Job } from './job.ts'
import type { View } from './room.ts'
import { labelOf, type Obstacle, obstacleOf } from './wording.ts'

export interface JobStatus {
  command: string
  root: string
  conversation: string
  /** When it was let in, or for one that waits, when it came. Milliseconds since 1970. */
  since: number
  expected_bytes: number
  /** False while `expected_bytes` is a guess. */
  learned: boolean
  expected_ms?: number
}

export interface MemorySample {
  at: number
  available_bytes: number
  /** What running jobs use, and what they hold whether they use it yet or not. */
  used_bytes: number
  reserved_bytes: number
  running: number
  waiting: number
}

export interface RoomStatus extends FeatureStatus {
  enabled: boolean
  capacity: {
    total_bytes: number
    available_bytes: number
    /** What one more job could have. */
    free_bytes: number
    /** `room.memory` and `room.jobs`, when set. */
    cap_bytes?: number
    cap_jobs?: number
    cpus: number
    cpu_pressure: number
  }
  running: (JobStatus & { used_bytes: number; peak_bytes: number; started: boolean; background: boolean })[]
  queue: (JobStatus & { waits_for: Obstacle })[]
  /** Oldest first. It has gaps where the room was empty and nobody asked. */
  history: MemorySample[]
}

const HISTORY = { samples: 150, everyMs: 2 * SECOND }

export class History {
  samples: MemorySample[] = []

  note({ now, machine, running, queue }: View): void {
    if (now - (this.samples.at(-1)?.at ?? 0) < HISTORY.everyMs) return
    const sample = {
      at: now,
      available_bytes: machine.availableBytes,
      used_bytes: sum(running, (job) => job.usedBytes),
      reserved_bytes: sum(running, (job) => job.claimBytes),
      running: running.length,
      waiting: queue.length,
    }
    this.samples = [...this.samples.slice(1 - HISTORY.samples), sample]
  }
}

export function statusOf(view: View, history: History, problems: readonly string[]): RoomStatus {
  const { config, machine, running, queue } = view
  const free = Math.max(0, Math.round(freeBytes(view.capacity)))
  const summary = `${running.length} running, ${queue.length} waiting, room for ${formatBytes(free)} more`
  return {
    summary: config.enabled ? summary : 'off',
    problems: problems.map((problem) => ({ problem, fix: 'Set `room.memory` or `room.jobs`, which it still keeps.' })),
    enabled: config.enabled,
    capacity: {
      total_bytes: machine.totalBytes,
      available_bytes: machine.availableBytes,
      free_bytes: free,
      cap_bytes: config.memory,
      cap_jobs: config.jobs,
      cpus: machine.cpus,
      cpu_pressure: pressureOf(machine),
    },
    running: running.map((job) => ({
      ...jobStatus(job),
      used_bytes: job.usedBytes,
      peak_bytes: job.peakBytes,
      started: job.startedAt !== undefined,
      background: job.backgroundAt !== undefined,
    })),
    queue: queue.map((job) => ({ ...jobStatus(job), waits_for: obstacleOf(job, view) })),
    history: history.samples,
  }
}

function jobStatus(job: Job): JobStatus {
  return {
    command: labelOf(job),
    root: job.call.root,
    conversation: job.call.conversation,
    since: job.admittedAt ?? job.arrivedAt,
    expected_bytes: job.claimBytes,
    learned: job.estimate.isLearned,
    expected_ms: job.estimate.usualMs,
  }
}
