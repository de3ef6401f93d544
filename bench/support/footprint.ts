import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'

// These read /proc, so they need Linux.

export function memoryMb(pid, field = 'VmRSS') {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024
}

export function descriptors(pid) {
  return readdirSync(`/proc/${pid}/fd`).length
}

/** Of all the process's threads. */
export function cpuMs(pid) {
  const nanoseconds = (thread) => Number(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8').split(' ')[0])
  return readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + nanoseconds(thread), 0) / 1e6
}

export function diskMb(folder) {
  return Number.parseInt(execFileSync('du', ['-sk', folder], { encoding: 'utf8' }), 10) / 1024
}
