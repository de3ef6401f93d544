import { basename } from 'node:path'
import { oneLine, plural } from '../core/text.ts'
import { formatBytes, formatDuration } from '../core/units.ts'
import { maskSecrets } from '../secrets/mask.ts'
import { freeBytes } from './capacity.ts'
import type { Job } from './job.ts'
import type { View } from './room.ts'

export type Obstacle = 'memory' | 'jobs' | 'cpu' | 'turn'

const LABEL_WIDTH = 200
const HOLD_LABEL_WIDTH = 32
const REFUSAL_LABEL_WIDTH = 80
const MAX_NAMED_HOLDERS = 5
const labels = new WeakMap<Job, string>()

/** A job's command, fit to be shown in another window. */
export function labelOf(job: Job, width = LABEL_WIDTH): string {
  const label = labels.get(job) ?? oneLine(maskSecrets(job.call.command), LABEL_WIDTH)
  labels.set(job, label)
  return oneLine(label, width)
}

export function obstacleOf(job: Job, { capacity, running, config }: View): Obstacle {
  if (job.claimBytes > freeBytes(capacity)) return 'memory'
  if (running.length < capacity.places) return 'turn'
  return config.jobs === undefined ? 'cpu' : 'jobs'
}

/** The place comes first, since a narrow status line cuts off the end. */
export function holdReason(job: Job, view: View): string {
  const place = `Number ${view.queue.indexOf(job) + 1} in line, waiting for ${needOf(job, view)}.`
  const [holder, ...others] = view.running
  if (!holder) return `${place} It starts within ${view.config.go_after_seconds} s in any case.`
  const more = others.length > 0 ? ` and ${others.length} more` : ''
  return `${place} Running: ${describe(holder, HOLD_LABEL_WIDTH)}${more}.`
}

export function refusalReason(job: Job, view: View): string {
  const holders = view.running.slice(0, MAX_NAMED_HOLDERS).map((holder) => {
    const age = formatDuration(view.now - (holder.admittedAt ?? view.now))
    return `${describe(holder, REFUSAL_LABEL_WIDTH)} (${formatBytes(holder.claimBytes)}, for ${age})`
  })
  const unnamed = view.running.length - holders.length
  return (
    `This waited ${formatDuration(view.now - job.arrivedAt)} for ${needOf(job, view)}, and did not run. ` +
    `The room is held by ${holders.join(', ')}${unnamed > 0 ? ` and ${unnamed} more` : ''}. ` +
    'Stop one of these only if you started it and no longer need it. ' +
    'Otherwise do other work and try again later, or tell the user.'
  )
}

function needOf(job: Job, view: View): string {
  const needs: Record<Obstacle, string> = {
    memory: `${formatBytes(job.claimBytes)} of memory (${formatBytes(freeBytes(view.capacity))} free)`,
    jobs: `a place (${plural(view.capacity.places, 'job')} at a time)`,
    cpu: 'the CPU',
    turn: 'its turn',
  }
  return needs[obstacleOf(job, view)]
}

function describe(job: Job, width: number): string {
  return `\`${labelOf(job, width)}\` in ${oneLine(basename(job.call.root), width)}`
}
