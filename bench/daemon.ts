// The daemon from cold, idle and under load, and the commands that read its journal. It needs Linux. No command is run.
//
//   npx jiti bench/daemon.ts [--windows N] [--seconds N] [--idle-seconds N] [--only PATTERN]
import { spawnSync } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { judgeCall } from '../src/guard/judge.ts'
import { nodeFacts } from '../src/system/facts.ts'
import { entryPath } from '../src/system/installation.ts'
import { startJevServer } from '../test/support/jev-server.ts'
import { CLI, Scratch } from '../test/support/scratch.ts'
import { WireWindow } from '../test/support/window.ts'
import { EVERYDAY, layProject } from './support/commands.ts'
import { median, percentile, printTable, time } from './support/figures.ts'
import { cpuMs, memoryMb } from './support/footprint.ts'
import { socketClient } from './support/socket-client.ts'

const option = (usual) => ({ type: 'string', default: String(usual) })
const { values } = parseArgs({
  options: { windows: option(100), seconds: option(15), 'idle-seconds': option(40), only: option('') },
})
const [windows, seconds, idleSeconds] = [values.windows, values.seconds, values['idle-seconds']].map(Number)
const ROUNDS = 15
const STEADY_RATE = 2500

async function coldStart(scratch) {
  const [direct, byCommand] = [[], []]
  for (let round = 0; round < ROUNDS; round++) {
    const window = new WireWindow(scratch)
    direct.push(
      await time(async () => {
        scratch.spawn(process.execPath, [entryPath('daemon')])
        while (!(await window.command('git status').catch(() => sleep(2)))) {}
      }),
    )
    await scratch.json('daemon', 'stop')
    byCommand.push(await time(() => scratch.startDaemon()))
    await scratch.json('daemon', 'stop')
  }
  printTable('From cold', [
    { 'To the first verdict, ms': median(direct), '`gaffer daemon start`, ms': median(byCommand) },
  ])
}

async function idle(scratch) {
  const pid = await scratch.startDaemon()
  const window = new WireWindow(scratch)
  window.watch((await window.watch()).snapshot.stamp, { timeoutMs: 300_000 }).catch(() => {})
  await window.prompt('Run the tests.')
  for (const command of [...EVERYDAY, 'npm test', 'frobnicate']) await window.finish(await window.command(command))
  await window.stop('The tests pass.')
  // The workers' first round is over by then, and so is V8's tidying after it.
  await sleep(idleSeconds * 1000)
  const before = cpuMs(pid)
  await sleep(idleSeconds * 1000)
  const share = (cpuMs(pid) - before) / (idleSeconds * 1000)
  printTable('Idle, with one window open after a turn', [
    { 'Memory, MB': memoryMb(pid), 'Share of a core, %': 100 * share },
  ])
  await scratch.json('daemon', 'stop')
}

/** Each window asks about a command and reports how its last one ended, at `rate` a second in all or else flat out. */
async function load(scratch, pid, { rate, judgements }) {
  const latencies = []
  const [started, cpuBefore] = [performance.now(), cpuMs(pid)]
  const { stamp } = (await new WireWindow(scratch).watch()).snapshot
  async function run(index) {
    const client = socketClient(scratch.locations.socket)
    const { conversation } = new WireWindow(scratch, { id: `window-${index}` })
    let reports = []
    for (let sent = 0; performance.now() - started < seconds * 1000; sent++) {
      if (rate) await sleep(started + ((sent * windows + index) * 1000) / rate - performance.now())
      const pick = (index + sent) % EVERYDAY.length
      const tool = { id: `${started}-${sent}`, name: 'Bash', input: { command: EVERYDAY[pick] } }
      const base = { cwd: scratch.project, mode: 'acceptEdits', tool }
      const decide = {
        event: { ...base, name: 'PreToolUse' },
        judged: judgements && { stamp, judgement: judgements[pick] },
      }
      const asked = performance.now()
      const { verdict, line } = await client.post('events', { conversation, reports, decide })
      latencies.push(performance.now() - asked)
      if (verdict !== 'allow') throw new Error(`${EVERYDAY[pick]} got ${verdict}. ${line}`)
      reports = [{ seq: sent, at: 0, event: { ...base, name: 'PostToolUse', result: { ok: true, output: 'fine' } } }]
    }
    client.close()
  }
  await Promise.all(Array.from({ length: windows }, (_, index) => run(index)))
  return {
    'Judged by': judgements ? 'the mod' : 'the daemon',
    Pace: rate ? 'steady' : 'flat out',
    'Decisions a second': latencies.length / seconds,
    'Median, ms': median(latencies),
    'p99, ms': percentile(latencies, 0.99),
    'CPU a decision, µs': (1000 * (cpuMs(pid) - cpuBefore)) / latencies.length,
    'Peak memory, MB': memoryMb(pid, 'VmHWM'),
  }
}

async function underLoad(scratch) {
  const pid = await scratch.startDaemon()
  const situation = {
    cwd: scratch.project,
    root: scratch.project,
    locations: scratch.locations,
    mode: 'acceptEdits',
    rules: [],
  }
  const judgements = await Promise.all(
    EVERYDAY.map((command) => judgeCall({ name: 'Bash', input: { command } }, situation, nodeFacts)),
  )
  const rows = []
  for (const shape of [{ judgements }, { judgements, rate: STEADY_RATE }, {}, { rate: STEADY_RATE }])
    rows.push(await load(scratch, pid, shape))
  printTable(`${windows} windows`, rows)
}

async function commands(scratch) {
  const programs = [
    ['-e', '0'],
    [CLI, 'check', 'git status'],
    [CLI, 'status'],
    [CLI, 'log'],
    [CLI, 'why'],
  ]
  const times = programs.map(() => [])
  for (let round = 0; round < 2 * ROUNDS; round++) {
    for (const [index, args] of programs.entries()) {
      times[index].push(await time(() => spawnSync(process.execPath, args, { cwd: scratch.project, env: scratch.env })))
    }
  }
  const rows = (await scratch.json('log', '--limit', '1000000')).length
  printTable(
    `Commands, with ${rows} decisions in the journal`,
    programs.map((args, index) => ({
      Command: index === 0 ? 'node -e 0' : `gaffer ${args[1]}`,
      ms: median(times[index]),
      'Times node': median(times[index]) / median(times[0]),
    })),
  )
}

const scratch = new Scratch()
const jev = await startJevServer({ delayMs: 250 })
try {
  layProject(scratch)
  jev.logIn(scratch.locations)
  scratch.configure('[router]\nenabled = true\n')
  for (const measure of [coldStart, idle, underLoad, commands]) {
    if (measure.name.match(values.only)) await measure(scratch)
  }
} finally {
  await scratch.remove()
  await jev.close()
}
