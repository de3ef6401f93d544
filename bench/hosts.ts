import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { configureCodex, exec, runCodex, trustHooks } from '../test/support/codex.ts'
import { CLI, Scratch } from '../test/support/scratch.ts'
import { median, percentile, printTable } from './support/figures.ts'

const STARTS = 60
const CALLS = 60
const COMMAND = 'git status --short | head -5'

/** The contestants take turns, so that a busy moment costs them all alike. */
async function timeStarts(s) {
  await s.json('install', 'antigravity')
  await s.startDaemon()
  const call = {
    session_id: 'a',
    cwd: s.project,
    permission_mode: 'default',
    tool_name: 'Bash',
    tool_input: { command: COMMAND },
  }
  const step = {
    conversationId: 'b',
    workspacePaths: [s.project],
    toolCall: { name: 'run_command', args: { CommandLine: COMMAND } },
  }
  const hook = (host, event) => ['hook', '--host', host, '--event', event]
  const contestants = [
    ['node -e 0', [process.execPath, '-e', '0'], {}],
    ['claude PreToolUse', [process.execPath, CLI, ...hook('claude', 'PreToolUse')], call],
    ['claude PostToolUse', [process.execPath, CLI, ...hook('claude', 'PostToolUse')], call],
    ['codex PreToolUse', [process.execPath, CLI, ...hook('codex', 'PreToolUse')], call],
    ['antigravity PreToolUse', [process.execPath, CLI, ...hook('antigravity', 'PreToolUse')], step],
    [
      'claude PreToolUse, through the launcher',
      [join(s.locations.state, 'bin/gaffer-launcher'), ...hook('claude', 'PreToolUse')],
      call,
    ],
  ]
  const samples = contestants.map(() => [])
  for (let round = 0; round < STARTS; round++) {
    for (const [at, [name, [program, ...args], payload]] of contestants.entries()) {
      const started = performance.now()
      const { status, stderr } = spawnSync(program, args, { env: s.env, input: JSON.stringify(payload) })
      samples[at].push(performance.now() - started)
      if (status !== 0 || stderr.length > 0) throw new Error(`${name}: ${stderr}`)
    }
  }
  const rows = contestants.map(([Start], at) => {
    return { Start, 'Median ms': median(samples[at]), 'Times node': median(samples[at]) / median(samples[0]) }
  })
  printTable('gaffer hook', rows)
}

/** Codex times each hook itself, in whole milliseconds rounded down. */
async function timeCodex(s) {
  configureCodex(s)
  await s.json('install', 'codex')
  await trustHooks(s)
  const { hookRuns } = await runCodex(s, { script: Array.from({ length: CALLS }, () => exec(COMMAND)) })
  const rows = ['preToolUse', 'postToolUse'].map((Hook) => {
    const runs = hookRuns.filter(({ eventName, status }) => eventName === Hook && status === 'completed')
    if (runs.length !== CALLS) throw new Error(`Only ${runs.length} ${Hook} hooks completed.`)
    const ms = runs.map(({ durationMs }) => durationMs)
    return { Hook, 'Median ms': median(ms), 'p90 ms': percentile(ms, 0.9) }
  })
  printTable('A hook in the real Codex', rows)
}

for (const measure of [timeStarts, timeCodex]) {
  const s = new Scratch()
  try {
    await measure(s)
  } finally {
    await s.remove()
  }
}
