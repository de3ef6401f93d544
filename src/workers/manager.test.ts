import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { scratch } from '../../test/support/fixtures.ts'
import { GITHUB_TOKEN } from '../../test/support/workers.ts'
import { isAlive } from '../system/processes.ts'
import * as catalogue from './catalogue.ts'
import { WorkerManager } from './manager.ts'
import { outputFolder, readSaved, writeSaved } from './saved.ts'

const HOUR = 3_600_000

function managerIn(s) {
  const manager = new WorkerManager(s.project, { locations: s.locations })
  s.defer(() => manager.stop())
  return manager
}

describe('runWorker', () => {
  test('takes plain data, a result or a throw, and never rejects', async () => {
    const manager = managerIn(scratch())
    manager.register('plain', () => ({ count: 3 }))
    manager.register('result', async () => ({ success: true, data: [1] }))
    manager.register('refusal', () => ({ success: false, error: 'no network' }))
    manager.register('thrower', () => {
      throw new Error(`bad ${GITHUB_TOKEN}`)
    })
    manager.register('unsavable', () => ({ big: 1n }))
    expect(await manager.runAll()).toMatchObject([
      { success: true, data: { count: 3 } },
      { success: true, data: [1] },
      { success: false, error: 'no network' },
      { success: false, error: 'bad [masked github-token]' },
      { success: false, error: expect.stringContaining('BigInt') },
    ])
    expect((await manager.runWorker('absent')).error).toBe('No worker named "absent" is registered.')
    expect(() => manager.register('../up', () => {})).toThrow(/name/)
  })

  test('every listed worker has a factory, and none writes into the project', async () => {
    const s = scratch()
    const manager = managerIn(s)
    const factories = { ...catalogue }
    for (const name of Object.keys(catalogue.WORKER_CONFIGS)) {
      manager.register(name, factories[`create${name[0].toUpperCase()}${name.slice(1)}Worker`](s.project))
    }
    expect(manager.status().map(({ state }) => state)).toEqual(Array(9).fill('not run'))
    expect((await manager.runAll()).map(({ error }) => error)).toEqual(Array(9).fill(undefined))
    expect(s.git('status', '--porcelain', '--ignored')).toBe('')
  })

  test('run state outlives the manager, and a failure keeps the last output', async () => {
    const s = scratch()
    const counter = ({ previous = 0 }) => (previous < 2 ? previous + 1 : Promise.reject(new Error('worn out')))
    for (let run = 0; run < 3; run++) {
      const manager = managerIn(s)
      manager.register('counter', counter)
      await manager.runWorker('counter')
    }
    expect(readSaved(s.locations, s.project, 'counter')).toMatchObject({
      runs: 3,
      failures: 1,
      output: { data: 2 },
      lastRun: { error: 'worn out' },
    })
  })

  test('damaged output counts as missing', async () => {
    const s = scratch()
    const manager = managerIn(s)
    manager.register('mine', () => 1)
    s.write(join(outputFolder(s.locations, s.project), 'mine.json'), '{"form')
    expect(manager.status()).toMatchObject([{ state: 'not run' }])
    expect((await manager.runWorker('mine')).success).toBe(true)
  })

  test('two managers never run one worker at once, and calls to one manager share a run', async () => {
    const s = scratch()
    const counts = { running: 0, most: 0, runs: 0 }
    const [first, second] = [managerIn(s), managerIn(s)]
    for (const manager of [first, second]) {
      manager.register('slow', async () => {
        counts.most = Math.max(counts.most, ++counts.running)
        await new Promise((resolve) => setTimeout(resolve, 150))
        counts.running--
        counts.runs++
      })
    }
    await Promise.all([first, first, second].map((manager) => manager.runWorker('slow')))
    expect(counts).toEqual({ running: 0, most: 1, runs: 2 })
  })
})

describe('cancelling', () => {
  /** Starts a child of its own, notes both pids, and then never yields. */
  const spinner = (s) =>
    s.write(
      join(s.home, 'spin.ts'),
      `import { spawn } from 'node:child_process'
       import { writeFileSync } from 'node:fs'
       export default ({ root }: { root: string }) => {
         writeFileSync(root + '/pids', [process.pid, spawn('sleep', ['50']).pid].join(' '))
         for (;;);
       }`,
    )
  const pidsIn = (s) => readFileSync(join(s.project, 'pids'), 'utf8').split(' ').map(Number)

  test('a function is told of its timeout, and is not waited for', async () => {
    const manager = managerIn(scratch())
    const signals = []
    manager.register('stuck', ({ signal }) => new Promise(() => signals.push(signal)), { timeoutMs: 20 })
    expect(await manager.runWorker('stuck')).toMatchObject({ success: false, error: 'Timed out after 0.02 s.' })
    expect(signals[0].aborted).toBe(true)
  })

  test('a timeout kills a busy loop and what it started', async () => {
    const s = scratch()
    const manager = managerIn(s)
    manager.register('spin', catalogue.createFileWorker(spinner(s), s.project), { timeoutMs: HOUR })
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
    onTestFinished(() => vi.useRealTimers())
    const run = manager.runWorker('spin')
    await expect.poll(() => pidsIn(s)).toHaveLength(2)
    vi.advanceTimersByTime(HOUR)
    expect((await run).error).toMatch(/^Timed out/)
    await expect.poll(() => pidsIn(s).filter(isAlive)).toEqual([])
  })

  test('a stopped run is no failure', async () => {
    const s = scratch()
    const manager = managerIn(s)
    manager.register('spin', catalogue.createFileWorker(spinner(s), s.project))
    const run = manager.runWorker('spin')
    await expect.poll(() => pidsIn(s)).toHaveLength(2)
    manager.stop()
    expect((await run).error).toBe('The run was stopped.')
    expect(manager.status()).toMatchObject([{ state: 'not run' }])
    await expect.poll(() => pidsIn(s).filter(isAlive)).toEqual([])
  })

  test('a file that exits is named as failed', async () => {
    const s = scratch()
    const manager = managerIn(s)
    manager.register('quitter', catalogue.createFileWorker(s.write('q.ts', 'export default () => process.exit(3)')))
    expect((await manager.runWorker('quitter')).error).toBe('It exited with status 3 and no result.')
  })
})

test('alerts come on a change of state only, and the status line holds those that stand', async () => {
  const manager = managerIn(scratch())
  const readings = [10, 85, 88, 99, 20, 20]
  const thresholds = [{ metric: 'queue.length', warning: 80, critical: 95, label: (value) => `${value} queued` }]
  manager.register('queue', () => ({ queue: { length: readings.shift() } }), { thresholds })
  const alerts = []
  manager.onAlert(({ level, value }) => alerts.push(`${level} ${value}`))
  const lines = []
  while (readings.length > 0) {
    await manager.runWorker('queue')
    lines.push(manager.statusLine())
  }
  expect(alerts).toEqual(['warning 85', 'critical 99', 'ok 20'])
  expect(lines).toEqual([undefined, '85 queued', '88 queued', '99 queued', undefined, undefined])
})

describe('start', () => {
  test('runs only what is missing or over 6 hours old', async () => {
    const s = scratch()
    const manager = managerIn(s)
    const ran = []
    for (const [name, hours] of Object.entries({ fresh: 5.9, stale: 6.1, off: 7, missing: undefined })) {
      const at = Date.now() - hours * HOUR
      const saved = { root: s.project, runs: 1, failures: 0, lastRun: { at, ms: 1 }, output: { at }, alerts: [] }
      if (hours) writeSaved(s.locations, name, saved)
      manager.register(name, () => ran.push(name), { intervalMs: HOUR, enabled: name !== 'off' })
    }
    manager.start()
    expect(ran).toEqual([])
    await expect.poll(() => ran).toEqual(['stale', 'missing'])
  })

  test('repeats a worker on its interval, failed or not', async () => {
    const manager = managerIn(scratch())
    manager.register('tick', () => Promise.reject(new Error('again')), { intervalMs: 10 })
    manager.start()
    await expect.poll(() => manager.status()[0].failures).toBeGreaterThan(3)
  })
})
