// What PreToolUse costs inside the real Claude Code. No command is run.
//
//   npx jiti bench/client.ts [--calls N] [--corpus FILE.jsonl]
import { once } from 'node:events'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { openClaude, PLUGIN } from '../test/support/claude.ts'
import { bash } from '../test/support/model.ts'
import { ROOT, Scratch } from '../test/support/scratch.ts'
import { WireWindow } from '../test/support/window.ts'
import { EVERYDAY, HEAVY, layProject, readCommands } from './support/commands.ts'
import { mean, median, percentile, printTable } from './support/figures.ts'
import { EMPTY_MOD, TIMER_MOD, writeMod } from './support/mods.ts'
import { dropPrivileges } from './support/unprivileged.ts'

const { values } = parseArgs({
  options: { calls: { type: 'string', default: '300' }, corpus: { type: 'string' }, only: { type: 'string' } },
})
const corpus = values.corpus && readCommands(values.corpus)
const calls = corpus ? corpus.length : Number(values.calls)
const parent = dropPrivileges()

/** The contestants take turns this often, so that a noisy moment falls on all alike. */
const CALLS_A_TURN = 10
/** A client is replaced this often, since a long conversation slows it. */
const CALLS_A_CLIENT = 150
/** A real model takes longer than this over its first answer, and a hook may get ready meanwhile. */
const FIRST_ANSWER_MS = 400
const NEIGHBOUR = 'cargo test -p neighbour'

/** In a process of its own, as any real one would be. Resolves with its address. */
async function emptyServer(scratch, ...address) {
  const source = `const server = require('node:http').createServer((request, response) => request.resume().on('end', () => response.end('{}')))
    server.listen(...${JSON.stringify(address)}, () => console.log(JSON.stringify(server.address())))`
  const [printed] = await once(scratch.spawn(process.execPath, ['-e', source]).stdout, 'data')
  return JSON.parse(printed)
}

const settingsHook = (hook) => ({ hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [hook] }] } })
const gaffer = async (scratch) => (await scratch.startDaemon()) && { plugin: PLUGIN }

/** While another window has a place in the waiting room, no ticket is given out and each build makes the trip. */
async function gafferInCompany(scratch) {
  scratch.configure('[room]\njobs = 2\n')
  const setUp = await gaffer(scratch)
  await new WireWindow(scratch).command(NEIGHBOUR)
  return setUp
}

const contestants = [
  { name: 'No hook', setUp: () => ({}) },
  { name: 'Empty mod', setUp: (scratch) => ({ plugin: writeMod(scratch, 'empty', EMPTY_MOD) }) },
  {
    name: 'Empty HTTP hook',
    async setUp(scratch) {
      const { port } = await emptyServer(scratch, 0, '127.0.0.1')
      return { settings: settingsHook({ type: 'http', url: `http://127.0.0.1:${port}` }) }
    },
  },
  {
    name: 'Empty mod and daemon',
    async setUp(scratch) {
      const socketPath = JSON.stringify(await emptyServer(scratch, join(scratch.home, 'empty.sock')))
      const body = `on('classic.PreToolUse', async ($, e, next) => {
        await $.http.fetch('http://empty/', { method: 'POST', socketPath: ${socketPath}, body: JSON.stringify(e) })
        return next(e)
      })`
      return { plugin: writeMod(scratch, 'empty', body) }
    },
  },
  ...(corpus
    ? [{ name: 'Gaffer', setUp: gaffer }]
    : [
        { name: 'Gaffer, in the mod', setUp: gaffer },
        { name: 'Gaffer, a build in an empty room', setUp: gaffer, commands: HEAVY },
        { name: 'Gaffer, through the daemon', setUp: gafferInCompany, commands: HEAVY },
      ]),
  {
    name: 'cc-safety-net 2.4.5',
    setUp() {
      const command = `node "${join(ROOT, 'node_modules/cc-safety-net/dist/bin/cc-safety-net.js')}" hook --coding-cli`
      return { settings: settingsHook({ type: 'command', command }) }
    },
  },
].filter(({ name }) => new RegExp(`No hook|${values.only ?? ''}`).test(name))

async function timeTurn({ window }, commands) {
  window.model.steps.push(...commands.map((command) => bash(command)))
  await window.turn('Go on.')
  window.model.requests.length = 0
  return JSON.parse(window.logs.findLast((line) => line.startsWith('times ')).slice('times '.length))
}

async function openWindow(contestant) {
  const { scratch, plugin, settings } = contestant
  await contestant.window?.close()
  contestant.window = await openClaude(scratch, {
    mode: 'acceptEdits',
    plugins: [writeMod(scratch, 'timer', TIMER_MOD), plugin].filter(Boolean),
    settings: { ...settings, prependPlugins: ['timer@inline'] },
  })
  await timeTurn(contestant, ['echo harmless'])
  if (contestant.window.results[0].text !== 'not run')
    throw new Error('The timing mod did not load, so commands would run.')
  await sleep(FIRST_ANSWER_MS)
}

try {
  for (const contestant of contestants) {
    contestant.scratch = new Scratch({ parent })
    layProject(contestant.scratch)
    Object.assign(contestant, { times: [] }, await contestant.setUp(contestant.scratch))
  }
  for (let done = 0; done < calls; done += CALLS_A_TURN) {
    for (const contestant of contestants) {
      if (done % CALLS_A_CLIENT === 0) await openWindow(contestant)
      const pool = corpus || contestant.commands || EVERYDAY
      const turn = Array.from(
        { length: Math.min(CALLS_A_TURN, calls - done) },
        (_, index) => pool[(done + index) % pool.length],
      )
      contestant.times.push(
        ...(await timeTurn(
          contestant,
          turn.map((text) => text.replaceAll('/home/dev', contestant.scratch.home)),
        )),
      )
    }
  }

  const rows = []
  const [{ times: baseline }] = contestants
  for (const { name, times, scratch, plugin, window } of contestants) {
    await window.close()
    const journal = plugin === PLUGIN ? await scratch.json('log', '--limit', String(2 * calls)) : []
    const judged = journal.filter(({ subject }) => subject !== 'echo harmless' && subject !== NEIGHBOUR)
    if (plugin === PLUGIN && judged.length !== calls)
      throw new Error(`${name} judged ${judged.length} of ${calls} calls.`)
    rows.push({
      Hook: name,
      'Median, ms': median(times),
      'Added at the median': median(times) - median(baseline),
      'Added on average': mean(times) - mean(baseline),
      'Added at p95': percentile(times, 0.95) - percentile(baseline, 0.95),
      'In the mod, %': judged.length > 0 ? 100 * mean(judged.map(({ place }) => Number(place === 'mod'))) : '',
    })
  }
  printTable(`PreToolUse in Claude Code, ${calls} calls each`, rows)
} finally {
  for (const { scratch } of contestants) await scratch?.remove()
}
