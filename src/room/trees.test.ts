import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import { MB } from '../core/units.ts'
import { Job } from './job.ts'
import { Trees } from './trees.ts'

const HOG = (megabytes) =>
  `globalThis.kept = Buffer.alloc(${megabytes} * 2 ** 20, 1); console.log(); require('fs').read(3, process.exit)`

function admit(command, call = {}) {
  const job = new Job({ command, workload: { commands: [] }, hostPid: process.pid, ...call }, { bytes: 0 }, Date.now())
  return Object.assign(job, { admittedAt: Date.now() })
}

/** Starts a shell as a host does. In `script`, `"$@"` is a process of that size, which lives until `stop`. */
async function shell(label, megabytes, script = '"$@"; true') {
  const args = ['-c', script, label, process.execPath, '-e', HOG(megabytes)]
  const child = spawn('sh', args, { detached: true, stdio: ['ignore', 'pipe', 'inherit', 'pipe'] })
  const stop = () => void child.stdio[3].destroy()
  onTestFinished(stop)
  await once(child.stdout, 'data')
  return { child, stop }
}

const megabytesOf = async (trees, jobs) => {
  const sample = await trees.sample(jobs)
  for (const job of jobs) job.observe(sample.get(job), Date.now())
  return jobs.map(({ usedBytes }) => usedBytes / MB)
}

test('tells the commands of one window apart, however the host quoted them', async () => {
  const jobs = [admit("pytest -k 'a b'"), admit('cargo build')]
  await Promise.all([shell("eval 'cargo build'", 10), shell(`eval 'pytest -k '"'"'a b'"'"''`, 150), shell('ls', 10)])
  const [pytest, cargo] = await megabytesOf(new Trees(), jobs)
  expect(pytest - cargo).toBeGreaterThan(120)
  expect(cargo).toBeGreaterThan(10)
})

test('gives two runs of one command a tree each', async () => {
  const jobs = [admit('make all'), admit('make all')]
  await Promise.all([shell('make all', 100), shell('make all', 100)])
  for (const megabytes of await megabytesOf(new Trees(), jobs)) {
    expect(megabytes).toBeGreaterThan(100)
    expect(megabytes).toBeLessThan(200)
  }
})

test("leaves alone what ran before the job, and another host's processes", async () => {
  await shell('make all', 1)
  const later = Object.assign(admit('make all'), { admittedAt: Date.now() + 2000 })
  const elsewhere = Object.assign(admit('make all', { hostPid: 2 ** 22 }), { admittedAt: 0 })
  expect(await megabytesOf(new Trees(), [later, elsewhere])).toEqual([0, 0])
})

test('follows a command that has outlived its shell, to its end', async () => {
  const job = admit('work &', { workload: { commands: ['Buffer.alloc(61'] } })
  const { child, stop } = await shell('gone', 61, '"$@" &')
  await expect.poll(() => child.exitCode).toBe(0)
  job.backgroundAt = Date.now()
  const trees = new Trees()
  expect((await megabytesOf(trees, [job]))[0]).toBeGreaterThan(61)
  stop()
  await expect.poll(() => megabytesOf(trees, [job])).toEqual([0])
})

test('takes a nameless new child of the host for the command, unless a prompt may be open', async () => {
  const jobs = [admit('./gradlew check', { mayPrompt: true }), admit('./gradlew build')]
  await shell('java', 1, 'exec "$@"')
  const trees = new Trees()
  await expect.poll(async () => (await megabytesOf(trees, jobs)).map(Boolean)).toEqual([false, true])
})
