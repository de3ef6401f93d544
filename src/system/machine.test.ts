import { totalmem } from 'node:os'
import { expect, test } from 'vitest'
import { scratch } from '../../test/support/fixtures.ts'
import { availableInVmStat, measureMachine } from './machine.ts'
import { linuxGauge } from './machine-linux.ts'

const GB = 1024 ** 3
const HOST = { totalBytes: 64 * GB, availableBytes: 40 * GB, cpus: 16, load: 1 }

function measure(files: Record<string, string | number>) {
  const s = scratch()
  for (const [path, text] of Object.entries(files)) s.write(path, `${text}\n`)
  return linuxGauge(s.project)(HOST)
}

test('measures this machine', async () => {
  const { totalBytes, availableBytes, cpus } = await measureMachine()
  expect(totalBytes).toBeLessThanOrEqual(totalmem())
  expect(availableBytes).toBeGreaterThan(0)
  expect(availableBytes).toBeLessThan(totalBytes)
  expect(cpus).toBeGreaterThan(0)
})

test('a version 2 limit on a parent binds, and cached files count as available', () => {
  const machine = measure({
    'proc/self/cgroup': '0::/pod/app',
    'proc/self/mountinfo': '30 25 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw',
    'proc/pressure/cpu': 'some avg10=1.00 avg60=0.00',
    'sys/fs/cgroup/pod/app/memory.max': 'max',
    'sys/fs/cgroup/pod/app/cpu.max': 'max 100000',
    'sys/fs/cgroup/pod/memory.max': 8 * GB,
    'sys/fs/cgroup/pod/memory.current': 7 * GB,
    'sys/fs/cgroup/pod/memory.stat': `anon ${4 * GB}\ninactive_file ${2 * GB}\nactive_file ${GB}`,
    'sys/fs/cgroup/pod/cpu.max': '150000 100000',
    'sys/fs/cgroup/pod/cpu.pressure': 'some avg10=50.00 avg60=0.00',
  })
  expect(machine).toEqual({ totalBytes: 8 * GB, availableBytes: 4 * GB, cpus: 1.5, load: 1, cpuPressure: 0.5 })
})

test('a version 1 container sees its own group at the top of the mount', () => {
  const machine = measure({
    'proc/self/cgroup': '4:memory:/docker/abc\n3:cpuset:/\n2:cpu,cpuacct:/docker/abc\n0::/',
    'proc/self/mountinfo': [
      '40 36 0:36 /docker/abc /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory',
      '41 36 0:37 /docker/abc /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct',
    ].join('\n'),
    'sys/fs/cgroup/memory/memory.limit_in_bytes': 2 * GB,
    'sys/fs/cgroup/memory/memory.usage_in_bytes': 2 * GB,
    'sys/fs/cgroup/memory/memory.stat': `inactive_file 5\ntotal_inactive_file ${GB}`,
    'sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us': 200_000,
    'sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us': 100_000,
  })
  expect(machine).toEqual({ totalBytes: 2 * GB, availableBytes: GB, cpus: 2, load: 1 })
})

test('without control groups the figures are those of the host', () => {
  expect(measure({ 'proc/pressure/cpu': 'some avg10=25.00 avg60=0.00' })).toEqual({ ...HOST, cpuPressure: 0.25 })
})

test('reads what vm_stat prints on macOS', () => {
  const report = `Mach Virtual Memory Statistics: (page size of 16384 bytes)
Pages free:                                4000.
Pages active:                            300000.
Pages inactive:                          250000.
Pages speculative:                         2000.
Pages wired down:                        150000.
"Translation faults":                 123456789.`
  expect(availableInVmStat(report)).toBe(256_000 * 16_384)
  expect(() => availableInVmStat('')).toThrow('page size')
})
