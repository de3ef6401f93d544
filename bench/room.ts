import { once } from 'node:events'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { watchSettings } from '../src/config/live.ts'
import { GB } from '../src/core/units.ts'
import { Windows } from '../src/daemon/windows.ts'
import { judgeCall } from '../src/guard/judge.ts'
import { HookExecutor } from '../src/hooks/executor.ts'
import { HookRegistry } from '../src/hooks/registry.ts'
import { createRoom } from '../src/room/feature.ts'
import { Job } from '../src/room/job.ts'
import { Senses } from '../src/room/senses.ts'
import { nodeFacts } from '../src/system/facts.ts'
import { listProcesses } from '../src/system/process-table.ts'
import { PLUGIN } from '../test/support/claude.ts'
import { jobLog, mostAtOnce, openWorker, writeJob } from '../test/support/crowd.ts'
import { Scratch } from '../test/support/scratch.ts'
import { WireWindow } from '../test/support/window.ts'
import { median, percentile, printTable, time } from './support/figures.ts'

const CLIENTS = 8
const CAP_GB = 3
const JOB = { megabytes: 1024, ms: 5000 }
const WINDOWS = 100

/** A mod seated outside Gaffer's, which notes when the client lets a command start and when it hears of its end. */
const STOPWATCH = `export function register(on) {
  on('classic.PreToolUse', async ($, e, next) => {
    const result = await next(e)
    $.ui.log('went ' + Date.now())
    return result
  })
  on('classic.PostToolUse', ($, e, next) => {
    $.ui.log('ended ' + Date.now())
    return next(e)
  })
}`

async function inScratch(work) {
  const s = new Scratch()
  await work(s).finally(() => s.remove())
}

function timesOf(windows, mark) {
  const lines = windows.flatMap(({ logs }) => logs)
  return lines.flatMap((line) => new RegExp(`${mark} (\\d+)`).exec(line)?.[1] ?? []).map(Number)
}

/** The most memory that the clients' commands used together, sampled here and not by the room. */
async function peakDuring(windows, work) {
  let isOver = false
  void work.finally(() => {
    isOver = true
  })
  let peak = 0
  const clients = new Set(windows.map(({ child }) => child.pid))
  while (!isOver) {
    const processes = await listProcesses((pid) => pid > process.pid)
    const shells = new Set(processes.filter(({ ppid }) => clients.has(ppid)).map(({ pid }) => pid))
    const commands = processes.filter(({ group }) => shells.has(group))
    peak = Math.max(
      peak,
      commands.reduce((sum, { rssBytes }) => sum + rssBytes, 0),
    )
    await sleep(100)
  }
  return peak
}

async function round(s, windows) {
  const began = Date.now()
  const since = (times) => times.filter((at) => at >= began).sort((a, b) => a - b)
  const turns = time(() => Promise.all(windows.map((window) => window.work())))
  const [ms, peak] = await Promise.all([turns, peakDuring(windows, turns)])
  const log = jobLog(s).filter(({ at }) => at >= began)
  const atOnce = mostAtOnce(log)
  const ends = since(timesOf(windows, 'ended'))
  const handovers = since(timesOf(windows, 'went'))
    .slice(atOnce)
    .map((went, index) => went - ends[index])
  return { ms, peak, atOnce, handovers, finished: log.filter(({ event }) => event === 'end').length }
}

async function crowd(s) {
  writeJob(s, JOB)
  const stopwatch = join(s.home, 'stopwatch')
  s.write(join(stopwatch, '.claude-plugin/plugin.json'), { name: 'stopwatch' })
  s.write(join(stopwatch, 'hooks/hooks.json'), { modules: ['./register.js'] })
  s.write(join(stopwatch, 'hooks/register.js'), STOPWATCH)
  s.configure('[room]\nenabled = false\n')
  await s.startDaemon()
  const windows = []
  while (windows.length < CLIENTS) {
    const settings = { prependPlugins: ['stopwatch@inline'] }
    windows.push(await openWorker(s, { plugins: [stopwatch, PLUGIN], settings }))
  }

  const off = await round(s, windows)
  const alone = await round(s, windows.slice(0, 1))
  // The best schedule loses no time at all to clients, shells or npm.
  const bestMs = Math.ceil(CLIENTS / Math.floor((CAP_GB * GB) / alone.peak)) * JOB.ms
  s.configure(`[room]\nmemory = "${CAP_GB} GB"\n`)
  await sleep(1000)
  const first = await round(s, windows)
  const learned = await round(s, windows)

  const rowOf = (name, { ms, peak, atOnce, finished }) => {
    return { round: name, finished, 'at once': atOnce, 'peak GB': peak / GB, seconds: ms / 1000 }
  }
  printTable(`${CLIENTS} real clients, each with a job that touches 1 GB, under a ${CAP_GB} GB cap`, [
    rowOf('one job alone', alone),
    rowOf('room off', off),
    { ...rowOf('size not yet known', first), 'of best schedule': first.ms / bestMs },
    { ...rowOf('size learned', learned), 'of best schedule': learned.ms / bestMs },
  ])
  printTable("From one client's PostToolUse to the next client's go-ahead", [
    { 'median ms': median(learned.handovers), 'longest ms': Math.max(...learned.handovers) },
  ])
}

/** The room's own handler, for a heavy command that finds room. */
async function admissionMs(s) {
  const { locations, project: root } = s
  const registry = new HookRegistry()
  const [executor, settings] = [new HookExecutor(registry), watchSettings(locations)]
  const runtime = { locations, settings, registry, executor, conversations: new Windows(console.log), log: console.log }
  const room = createRoom(runtime, { judge: { ready: false }, isHeavy: () => false })
  const conversation = { id: 'bench', host: 'claude', root, canAsk: true }
  const input = { command: 'npm test -- --run 2>&1 | tail -20' }
  const situation = { cwd: root, root, locations, mode: 'default', rules: [] }
  const judgement = await judgeCall({ name: 'Bash', input }, situation, nodeFacts)
  const samples = []
  while (samples.length < 200) {
    const call = { conversation, root, judgement, tool: { id: String(samples.length), name: 'Bash', input } }
    samples.push(await time(() => executor.execute('PreToolUse', call)))
    await executor.execute('PermissionDenied', call)
    await sleep(10)
  }
  room.close()
  settings.close()
  return samples
}

/** One sample of the machine and of a running job in each window. */
async function samplingMs(s) {
  const jobs = []
  while (jobs.length < WINDOWS) {
    const job = new Job({ command: 'cat', workload: { commands: [] } }, { bytes: 0 }, Date.now())
    job.admittedAt = Date.now()
    const host = s.spawn('sh', ['-c', 'echo; cat; true'])
    s.defer(() => host.stdin.end())
    await once(host.stdout, 'data')
    job.call.hostPid = host.pid
    jobs.push(job)
  }
  const senses = new Senses()
  const samples = []
  while (samples.length < 30) {
    await sleep(200)
    samples.push(await time(() => senses.sample(jobs)))
  }
  if (jobs.some(({ usedBytes }) => usedBytes === 0)) throw new Error('A job was not found.')
  return samples
}

/** From sending one window's PostToolUse to the answer that lets another window go. */
async function handoverMs(s) {
  s.configure('[room]\njobs = 1\n')
  await s.startDaemon()
  let holder = new WireWindow(s)
  let call = await holder.command('npm test')
  const samples = []
  while (samples.length < 40) {
    const waiter = new WireWindow(s)
    const { tool } = await waiter.command('npm test')
    const answer = waiter.command('npm test', tool.id)
    await sleep(100)
    const freedAt = performance.now()
    void holder.finish(call)
    call = await answer
    samples.push(performance.now() - freedAt)
    if (call.verdict === 'hold') throw new Error('The place was not taken.')
    holder = waiter
  }
  return samples
}

async function costs(s) {
  const rowOf = (work, samples) => ({ work, 'median ms': median(samples), 'p95 ms': percentile(samples, 0.95) })
  printTable('What the room costs the daemon', [
    rowOf('letting in a heavy command', await admissionMs(s)),
    rowOf(`one sample of ${WINDOWS} running jobs`, await samplingMs(s)),
    rowOf('handing a place on, over the socket', await handoverMs(s)),
  ])
}

await inScratch(costs)
await inScratch(crowd)
