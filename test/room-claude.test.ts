import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { jobLog, mostAtOnce, openWorker, writeJob } from './support/crowd.ts'
import { scratch } from './support/fixtures.ts'
import { bash } from './support/model.ts'
import { WireWindow } from './support/window.ts'

const UNTIL_RELEASED = { megabytes: 20, ms: 60_000 }

async function prepare(config, job, clients) {
  const s = scratch()
  s.configure(`[room]\n${config}\n`)
  writeJob(s, job)
  await s.startDaemon()
  const windows = await Promise.all(clients.map((options) => openWorker(s, options)))
  return { s, windows, status: async () => (await s.call('status')).features.room }
}

test('three clients whose jobs fit two at a time all finish, two at a time', async () => {
  const job = { ...UNTIL_RELEASED, megabytes: 380 }
  const { s, windows, status } = await prepare('memory = "1200 MB"', job, [{}, {}, {}])
  const lesson = windows[0].work()
  await expect.poll(async () => (await status()).running[0].peak_bytes).toBeGreaterThan(420 * 2 ** 20)
  const release = s.write('release')
  await lesson
  rmSync(release)

  const turns = Promise.all(windows.map((window) => window.work()))
  await expect.poll(() => mostAtOnce(jobLog(s))).toBe(2)
  await expect.poll(async () => (await status()).queue).toMatchObject([{ waits_for: 'memory', learned: true }])

  s.write('release')
  await turns
  expect(mostAtOnce(jobLog(s))).toBe(2)
  expect(jobLog(s).filter(({ event }) => event === 'end')).toHaveLength(4)
  expect(windows.flatMap(({ logs }) => logs)).toEqual([expect.stringContaining('Number 1 in line, waiting for')])
})

test('a client that had the room last starts without asking, and still holds its place', async () => {
  const { s, windows, status } = await prepare('jobs = 1', UNTIL_RELEASED, [{}, {}])
  const [regular, newcomer] = windows
  const release = s.write('release')
  await regular.work()
  await regular.turn('Wait a moment.')
  rmSync(release)

  const turns = [regular.work()]
  await expect.poll(() => jobLog(s)).toHaveLength(3)
  turns.push(newcomer.work())
  await expect.poll(status).toMatchObject({ running: [{ conversation: regular.id, started: true }], queue: [{}] })
  s.write('release')
  await Promise.all(turns)

  const tests = (await s.json('log')).filter(({ conversation }) => conversation === regular.id)
  expect(tests.map(({ place }) => place).sort()).toEqual(['daemon', 'mod'])
  expect(mostAtOnce(jobLog(s))).toBe(1)
})

test('a command that its ticket leaves in the background keeps the next one out', async () => {
  const { s, windows, status } = await prepare('jobs = 1', UNTIL_RELEASED, [{}])
  const [window] = windows
  const release = s.write('release')
  await window.work()
  await window.turn('Wait a moment.')
  rmSync(release)

  window.model.steps.push(bash('npm test', { run_in_background: true }), bash('npm test'))
  const turn = window.turn('Run the tests twice.')
  await expect.poll(status).toMatchObject({ running: [{ background: true }], queue: [{}] })
  s.write('release')
  await turn
  expect(mostAtOnce(jobLog(s))).toBe(1)
})

test('clients that race for a room with one place never overlap', async () => {
  const { s, windows } = await prepare('jobs = 1', { megabytes: 1, ms: 60 }, [{}, {}])
  for (let round = 0; round < 6; round++) await Promise.all(windows.map((window) => window.work()))
  expect(jobLog(s)).toHaveLength(24)
  expect(mostAtOnce(jobLog(s))).toBe(1)
})

test('an interrupt leaves the queue, and frees a place', async () => {
  const { s, windows, status } = await prepare('jobs = 1', UNTIL_RELEASED, [{}, {}])
  const [runner, waiter] = windows
  const running = runner.work()
  await expect.poll(() => jobLog(s)).toHaveLength(1)
  const waiting = waiter.work()
  await expect.poll(async () => (await status()).queue).toHaveLength(1)

  waiter.control({ subtype: 'interrupt' })
  await waiting
  await expect.poll(async () => (await status()).queue).toEqual([])
  runner.control({ subtype: 'interrupt' })
  await running
  await expect.poll(async () => (await status()).running).toEqual([])
  expect(jobLog(s)).toHaveLength(1)
  // A request that the interrupt cut short is no sign of a lost daemon.
  expect(windows.flatMap(({ logs }) => logs)).toEqual([expect.stringContaining('Number 1 in line')])
})

test('a background command holds its place until its processes end', async () => {
  const clients = [{ input: { run_in_background: true } }, {}]
  const { s, windows, status } = await prepare('jobs = 1', UNTIL_RELEASED, clients)
  await windows[0].work()
  const waiting = windows[1].work()
  await expect.poll(status).toMatchObject({ running: [{ background: true, started: true }], queue: [{}] })
  await expect.poll(() => jobLog(s)).toHaveLength(1)

  s.write('release')
  await waiting
  expect(jobLog(s).map(({ event }) => event)).toEqual(['start', 'end', 'start', 'end'])
})

test('waiters queue again when the daemon dies, and do not all start at once', async () => {
  const { s, windows, status } = await prepare('jobs = 1', UNTIL_RELEASED, [{}, {}])
  await new WireWindow(s).command('cargo build')
  const turns = Promise.all(windows.map((window) => window.work()))
  await expect.poll(async () => (await status()).queue).toHaveLength(2)

  process.kill((await s.call('hello')).pid, 'SIGKILL')
  await expect.poll(status).toMatchObject({ running: [{ command: 'npm test', started: true }], queue: [{}] })
  s.write('release')
  await turns
  expect(jobLog(s).map(({ event }) => event)).toEqual(['start', 'end', 'start', 'end'])
})
