import { statfsSync } from 'node:fs'
import { measureMachine } from '../../system/machine.ts'
import { listProcesses } from '../../system/process-table.ts'
import type { Report } from '../worker.ts'
import { type Job, megabytes } from './job.ts'

const HEAVIEST = 5

export interface HealthReport extends Report {
  memory_percent: number
  memory_available_mb: number
  /** Of the project's disk or the home folder's, whichever is fuller. */
  disk_percent: number
  disk_available_mb: number
  load_per_core: number
  /** By name only: arguments may hold secrets. */
  processes: { pid: number; name: string; memory_mb: number }[]
}

export async function health({ root, locations, settings }: Job): Promise<HealthReport> {
  const [machine, table] = await Promise.all([measureMachine(), listProcesses((pid) => pid !== process.pid)])
  const disk = [root, locations.home].map(diskOf).reduce((a, b) => (b.percent > a.percent ? b : a))
  const readings = {
    memory_percent: Math.round(100 - (100 * machine.availableBytes) / machine.totalBytes),
    disk_percent: disk.percent,
    load_per_core: Math.round((10 * machine.load) / machine.cpus) / 10,
  }
  const processes = table
    .sort((a, b) => b.rssBytes - a.rssBytes)
    .slice(0, HEAVIEST)
    .map(({ pid, name, rssBytes }) => ({ pid, name, memory_mb: megabytes(rssBytes) }))
  const limits = Object.entries(settings.config.workers.health.warn_at)
  return {
    state: limits.some(([metric, limit]) => readings[metric as keyof typeof readings] >= limit) ? 'findings' : 'ok',
    summary: `Memory ${readings.memory_percent}% full, disk ${disk.percent}% full, load ${readings.load_per_core} per core.`,
    findings: [],
    details: processes.map(({ pid, name, memory_mb }) => `${name} (pid ${pid}) uses ${memory_mb} MB`),
    ...readings,
    memory_available_mb: megabytes(machine.availableBytes),
    disk_available_mb: megabytes(disk.availableBytes),
    processes,
  }
}

/** As `df` counts: blocks that are reserved for root are neither used nor available. */
function diskOf(folder: string): { percent: number; availableBytes: number } {
  try {
    const { blocks, bfree, bavail, bsize } = statfsSync(folder)
    const used = blocks - bfree
    return { percent: Math.ceil((100 * used) / (used + bavail)) || 0, availableBytes: bavail * bsize }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return { percent: 0, availableBytes: 0 }
    throw error
  }
}
