import { existsSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { readKernelFile } from './files.ts'
import type { Machine } from './machine.ts'

/** A control group's folder. A limit on any group above a process binds it too. */
interface Group {
  folder: string
  version: 1 | 2
}

const MEMORY_FILES = {
  1: { limit: 'memory.limit_in_bytes', usage: 'memory.usage_in_bytes', cache: /^total_(?:in)?active_file (\d+)/gm },
  2: { limit: 'memory.max', usage: 'memory.current', cache: /^(?:in)?active_file (\d+)/gm },
}
const QUOTA_FILES = { 1: ['cpu.cfs_quota_us', 'cpu.cfs_period_us'], 2: ['cpu.max'] } as const
/** Limits seldom change, and reading them all would be most of what a heavy command waits for. */
const LIMITS_HOLD_MS = 60_000

/** Finds this process's control groups once, and returns what narrows the host's figures to their limits. */
export function linuxGauge(root: string): (host: Machine) => Machine {
  const has = ({ folder }: Group, file: string): boolean => existsSync(join(folder, file))
  const memoryGroups = groupsOf(root, 'memory').filter((group) => has(group, MEMORY_FILES[group.version].limit))
  const cpuGroups = groupsOf(root, 'cpu').filter((group) => has(group, QUOTA_FILES[group.version][0]))

  const readLimits = (): { at: number; memory: [Group, number][]; cpu: [Group, number][] } => ({
    at: Date.now(),
    memory: memoryGroups.map((group) => [group, Number.parseInt(read(group, MEMORY_FILES[group.version].limit), 10)]),
    cpu: cpuGroups.map((group) => [group, quotaOf(group)]),
  })
  let limits = readLimits()

  return (host) => {
    if (Date.now() - limits.at > LIMITS_HOLD_MS) limits = readLimits()
    const machine = { ...host }
    for (const [group, limit] of limits.memory) {
      if (!(limit < host.totalBytes)) continue
      machine.totalBytes = Math.min(machine.totalBytes, limit)
      machine.availableBytes = Math.min(machine.availableBytes, Math.max(0, limit - usedBytes(group)))
    }

    let pressureFile = join(root, 'proc/pressure/cpu')
    for (const [group, quota] of limits.cpu) {
      if (!(quota > 0 && quota <= machine.cpus)) continue
      machine.cpus = quota
      if (group.version === 2) pressureFile = join(group.folder, 'cpu.pressure')
    }
    const percent = /^some avg10=([\d.]+)/.exec(readKernelFile(pressureFile))?.[1]
    return percent ? { ...machine, cpuPressure: Number(percent) / 100 } : machine
  }
}

function read({ folder }: Group, file: string): string {
  return readKernelFile(join(folder, file))
}

/** A group's usage counts cached files, which the kernel gives up when asked. */
function usedBytes(group: Group): number {
  const { usage, cache } = MEMORY_FILES[group.version]
  const cached = [...read(group, 'memory.stat').matchAll(cache)].reduce((sum, [, bytes]) => sum + Number(bytes), 0)
  return Math.max(0, Number(read(group, usage)) - cached)
}

/** In CPUs. It is negative or not a number where there is no quota. */
function quotaOf(group: Group): number {
  const [quota, period] = QUOTA_FILES[group.version].flatMap((file) => read(group, file).split(' '))
  return Number(quota) / Number(period)
}

/** The groups that hold this process, from its own up to the top of what is mounted. */
function groupsOf(root: string, controller: string): Group[] {
  const memberships = rowsOf(join(root, 'proc/self/cgroup'), ':')
  const legacy = memberships.find(([, controllers]) => controllers?.split(',').includes(controller))
  const path = (legacy ?? memberships.find(([id]) => id === '0'))?.slice(2).join(':')
  const [, , , mountedPath, mountPoint] =
    rowsOf(join(root, 'proc/self/mountinfo'), ' ').find((fields) => {
      const [type, , options = ''] = fields.slice(fields.indexOf('-') + 1)
      return legacy ? type === 'cgroup' && options.split(',').includes(controller) : type === 'cgroup2'
    }) ?? []
  if (!path || !mountedPath || !mountPoint) return []

  const top = join(root, mountPoint)
  const version = legacy ? 1 : 2
  const groups: Group[] = [{ folder: top, version }]
  const own = join(top, relative(mountedPath, path))
  for (let folder = own; folder.startsWith(`${top}/`); folder = dirname(folder)) groups.push({ folder, version })
  return groups
}

function rowsOf(file: string, separator: string): string[][] {
  return readKernelFile(file)
    .split('\n')
    .map((line) => line.split(separator))
}
