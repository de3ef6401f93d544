import fc from 'fast-check'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { room as section } from '../config/sections/room.ts'
import { GB, MB, MINUTE, SECOND } from '../core/units.ts'
import { WaitingRoom } from './room.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

const pass = (ms) => vi.advanceTimersByTimeAsync(ms)

/** The real room on a made-up machine, whose jobs behave as they are told. */
function simulate({ config = {}, freeGb = 64, cpuPressure = 0 } = {}) {
  const began = Date.now()
  const plans = new Map()
  const live = new Map()
  const world = { peakBytes: 0, peakJobs: 0, lessons: [] }
  const used = () => [...live.values()].reduce((sum, { bytes }) => sum + bytes, 0)
  const senses = {
    machine: undefined,
    async measure() {
      // One more than `freeGb`, for the margin that the room keeps.
      const availableBytes = (freeGb + 1) * GB - used()
      this.machine = { totalBytes: 128 * GB, availableBytes, cpus: 8, load: 0, cpuPressure }
    },
    sample(jobs) {
      for (const job of jobs) job.observe(live.get(job.call.id), Date.now())
      return this.measure()
    },
    rest() {},
    pauseMs: () => 200,
  }
  const profiles = {
    estimate({ key }) {
      const { gb, ms, known } = plans.get(key)
      return known ? { bytes: gb * GB, isLearned: true, usualMs: ms, longestMs: ms } : { bytes: GB, isLearned: false }
    },
    learn: (_, lesson) => world.lessons.push(lesson),
  }
  const settings = section.parse(config)
  const room = new WaitingRoom({ config: () => settings, profiles, senses, onSample() {} })

  /** Does what an adapter and its host would. The result fills in as time passes. */
  function run({ gb = 1, ms = 30 * SECOND, known = true, promptMs = 0, endless = false, ...rest } = {}) {
    const { outcome = 'succeeded', asks = Infinity, key = `job ${plans.size}` } = rest
    const id = `job ${plans.size}`
    for (const name of [id, key]) plans.set(name, { gb, ms, known })
    const workload = { key, family: key, tasks: ['test'], isEndless: endless, commands: [] }
    const call = { id, conversation: id, root: '/p', command: id, workload, hostPid: 1, mayPrompt: promptMs > 0 }
    const result = { startedAt: undefined, reply: undefined }
    const sleep = (duration) => new Promise((resolve) => setTimeout(resolve, duration))
    void (async () => {
      for (let asked = 0; asked === 0 || result.reply?.verdict === 'hold'; asked++) {
        if (asked >= asks) return
        result.reply = await room.ask(id, () => call)
      }
      if (result.reply) return
      if (promptMs) await sleep(promptMs)
      result.startedAt = Date.now() - began
      live.set(id, { bytes: gb * GB, startedAt: Date.now() })
      world.peakBytes = Math.max(world.peakBytes, used())
      world.peakJobs = Math.max(world.peakJobs, live.size)
      if (outcome === 'background') room.end(id, outcome)
      await sleep(ms)
      live.delete(id)
      if (outcome !== 'background' && outcome !== 'unreported') room.end(id, outcome)
    })()
    return result
  }
  return { room, run, world }
}

const startsOf = (jobs) => jobs.map(({ startedAt }) => startedAt && Math.round(startedAt / SECOND))

describe('room', () => {
  test('counts what a job has reserved before it uses it', async () => {
    const { run } = simulate({ freeGb: 5 })
    const jobs = [run({ gb: 3 }), run({ gb: 3 })]
    await pass(MINUTE)
    expect(jobs.map(({ startedAt }) => startedAt)).toEqual([0, 30 * SECOND])
  })

  test('does not count the same memory as used and as reserved', async () => {
    const { run } = simulate({ freeGb: 6 })
    run({ gb: 3 })
    await pass(SECOND)
    const second = run({ gb: 3 })
    await pass(SECOND)
    expect(second.startedAt).toBe(SECOND)
  })

  test.each([
    [{}, [0, 0, 30]],
    [{ jobs: 3 }, [0, 0, 0]],
    [{ cpu_pressure: 1 }, [0, 0, 0]],
  ])('under CPU pressure, with %j, gives starts of %j', async (config, starts) => {
    const { run } = simulate({ config, cpuPressure: 0.95 })
    const jobs = [run(), run(), run()]
    await pass(MINUTE)
    expect(startsOf(jobs)).toEqual(starts)
  })

  test('is given whole to a job that is larger than the cap', async () => {
    const { run } = simulate({ config: { memory: '2 GB' } })
    const jobs = [run(), run({ gb: 5 }), run({ ms: MINUTE })]
    await pass(2 * MINUTE)
    expect(startsOf(jobs)).toEqual([0, 30, 60])
  })

  test('is reckoned from a first run as soon as that outgrows the guess', async () => {
    const { run } = simulate({ config: { memory: '5 GB' } })
    const twin = { gb: 3, known: false, key: 'same' }
    run(twin)
    await pass(SECOND)
    const second = run(twin)
    await pass(10 * SECOND)
    expect(second.reply.reason).toContain('3.0 GB of memory (2.0 GB free)')
  })
})

describe('a small job', () => {
  async function startsWith(small, first = {}) {
    const { run } = simulate({ config: { memory: '4 GB' } })
    const jobs = [run({ gb: 3, ...first }), run({ gb: 4 }), run(small)]
    await pass(3 * MINUTE)
    return startsOf(jobs)
  }

  test('passes when it will be over in time', async () => {
    expect(await startsWith({ ms: 20 * SECOND })).toEqual([0, 30, 0])
  })

  test('keeps its turn when it would delay the job ahead', async () => {
    expect(await startsWith({ ms: 40 * SECOND })).toEqual([0, 30, 60])
  })

  test('keeps its turn when nobody knows how long it, or the running job, takes', async () => {
    expect(await startsWith({ ms: SECOND, known: false })).toEqual([0, 30, 60])
    expect(await startsWith({ ms: SECOND }, { known: false })).toEqual([0, 30, 60])
  })

  test.each([
    [{ memory: '4 GB' }, 0],
    [{ memory: '4 GB', jobs: 1 }, 30],
  ])('that has proved light starts, with %j, after %i s', async (config, seconds) => {
    const { run } = simulate({ config })
    const jobs = [run({ gb: 4 }), run({ gb: 0.05, ms: SECOND })]
    await pass(MINUTE)
    expect(startsOf(jobs)).toEqual([0, seconds])
  })
})

describe('nothing starves', () => {
  test('with no job of ours running, a wait ends at 45 s, one job at a time', async () => {
    const { run } = simulate({ freeGb: 1 })
    const jobs = [run({ gb: 4 }), run({ gb: 4 })]
    await pass(SECOND)
    expect(jobs[0].reply.reason).toContain('It starts within 45 s')
    await pass(2 * MINUTE)
    expect(startsOf(jobs)).toEqual([45, 75])
  })

  test('behind our own jobs, a wait ends at 10 minutes in a refusal', async () => {
    const { run, room } = simulate({ config: { jobs: 1 } })
    run({ gb: 2, ms: 60 * MINUTE })
    const waiter = run()
    await pass(10 * MINUTE - SECOND)
    expect(waiter.reply.verdict).toBe('hold')
    await pass(3 * SECOND)
    expect(waiter.reply).toMatchObject({ verdict: 'deny', reason: expect.stringContaining('(2.0 GB, for 10 min)') })
    expect(room.view().queue).toEqual([])
  })

  test('an unanswered prompt loses its place, and counts again once the command starts', async () => {
    const { run, room } = simulate({ config: { jobs: 1 } })
    const jobs = [run({ promptMs: 5 * MINUTE }), run()]
    await pass(5 * MINUTE + SECOND)
    expect(startsOf(jobs)).toEqual([300, 10])
    expect(room.view().running).toHaveLength(1)
  })

  test.each([
    ['a server, once steady', { endless: true, ms: 60 * MINUTE }, 5],
    ['a background job, at its end', { outcome: 'background', ms: MINUTE }, 60],
    ['an unrecognised server, after minutes', { outcome: 'background', ms: 60 * MINUTE }, 300],
    ['a job whose end is never reported', { outcome: 'unreported' }, 31],
    ['a waiter that was let in after it had gone', { asks: 1 }, 5],
  ])('the place of %s, is given up', async (_, plan, seconds) => {
    const { run } = simulate({ config: { jobs: 1 } })
    const [, , last] = [run({ ms: 10 }), run(plan), run()]
    await pass(6 * MINUTE)
    expect(startsOf([last])).toEqual([seconds])
  })
})

test.each([
  ['a success', { outcome: 'succeeded', ms: SECOND }, 1],
  ['a long failure', { outcome: 'failed' }, 1],
  ['a quick failure', { outcome: 'failed', ms: SECOND }, 0],
  ['an interrupted run', { outcome: 'interrupted' }, 0],
  ['an interrupted run that outgrew the guess', { outcome: 'interrupted', gb: 2 }, 1],
])('whether %s is learned from', async (_, plan, lessons) => {
  const { run, world } = simulate()
  run({ gb: 0.5, known: false, ...plan })
  await pass(MINUTE)
  expect(world.lessons).toHaveLength(lessons)
})

test('any jobs of known size all finish within the caps, none later than in strict turn, and leave no timer', async () => {
  const plan = fc.record({ gb: fc.integer({ min: 1, max: 6 }), seconds: fc.integer({ min: 6, max: 40 }) })
  const property = fc.asyncProperty(
    fc.array(plan, { maxLength: 10 }),
    fc.integer({ min: 1, max: 5 }),
    async (plans, places) => {
      const { run, world } = simulate({ config: { memory: '6144 MB', jobs: places } })
      const jobs = plans.map(({ gb, seconds }) => run({ gb, ms: seconds * SECOND }))
      await vi.runAllTimersAsync()

      expect(world.peakBytes).toBeLessThanOrEqual(6144 * MB)
      expect(world.peakJobs).toBeLessThanOrEqual(places)
      for (const [index, start] of strictStarts(plans, 6, places).entries()) {
        expect(jobs[index].startedAt).toBeLessThanOrEqual(start * SECOND)
      }
    },
  )
  await fc.assert(property, { seed: 4, numRuns: 150 })
})

function strictStarts(plans, capGb, places) {
  const started = []
  let time = 0
  return plans.map(({ gb, seconds }) => {
    const fits = (running) => running.length < places && running.reduce((sum, job) => sum + job.gb, gb) <= capGb
    while (!fits(started.filter(({ end }) => end > time))) time++
    started.push({ gb, end: time + seconds })
    return time
  })
}
