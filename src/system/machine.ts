import { execFile } from 'node:child_process'
import { availableParallelism, freemem, loadavg, totalmem } from 'node:os'
import { promisify } from 'node:util'
import { linuxGauge } from './machine-linux.ts'

/** The machine as this process may use it: inside a container, the container. */
export interface Machine {
  totalBytes: number
  /** What a new program could take without swapping. */
  availableBytes: number
  /** A fraction under a quota. */
  cpus: number
  /** The load average of the last minute. */
  load: number
  /** The share of the last ten seconds, from 0 to 1, in which some task waited for a CPU. Linux only. */
  cpuPressure?: number
}

const TOTAL_BYTES = totalmem()
const VM_STAT_TIMEOUT_MS = 2000
const RECLAIMABLE_PAGES = /^Pages (?:free|inactive|speculative):\s+(\d+)/gm

let gauge: ((host: Machine) => Machine) | undefined

export async function measureMachine(): Promise<Machine> {
  const [load = 0] = loadavg()
  const host = { totalBytes: TOTAL_BYTES, availableBytes: freemem(), cpus: availableParallelism(), load }
  if (process.platform === 'linux') {
    gauge ??= linuxGauge('/')
    return gauge(host)
  }
  // What macOS calls free leaves out its caches, and is near zero on a healthy machine.
  const { stdout } = await promisify(execFile)('/usr/bin/vm_stat', { timeout: VM_STAT_TIMEOUT_MS })
  return { ...host, availableBytes: availableInVmStat(stdout) }
}

export function availableInVmStat(report: string): number {
  const pageBytes = /page size of (\d+) bytes/.exec(report)?.[1]
  if (!pageBytes) throw new Error('vm_stat did not give its page size.')
  const pages = [...report.matchAll(RECLAIMABLE_PAGES)].reduce((sum, [, count]) => sum + Number(count), 0)
  return pages * Number(pageBytes)
}
