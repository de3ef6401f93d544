import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { configureCodex, exec, openCodex, trustHooks } from '../support/codex.ts'
import { jobLog, writeJob } from '../support/crowd.ts'
import { scratch } from '../support/fixtures.ts'
import { WireWindow } from '../support/window.ts'

/** A waiting room whose one place is taken. */
async function fullRoom() {
  const s = scratch()
  s.configure('[room]\njobs = 1\n')
  writeJob(s, { megabytes: 1, ms: 60_000 })
  const pid = await s.startDaemon()
  const other = new WireWindow(s)
  const running = await other.command('cargo build')
  const room = async () => (await s.call('status')).features.room
  return { s, pid, room, makeRoom: () => other.finish(running) }
}

async function installInCodex(s) {
  configureCodex(s)
  await s.json('install', 'codex')
  await trustHooks(s)
}

async function askThroughHook(s, session_id) {
  const tool = { tool_name: 'Bash', tool_input: { command: 'npm test' }, tool_use_id: session_id }
  const input = JSON.stringify({ session_id, cwd: s.project, permission_mode: 'default', ...tool })
  const { stdout } = await s.gaffer(['hook', '--host', 'claude', '--event', 'PreToolUse'], { input })
  return JSON.parse(stdout).hookSpecificOutput?.permissionDecision
}

test.each(['SIGKILL', 'SIGTERM'])('hooks that wait queue again after a %s, and do not all start', async (signal) => {
  const { s, pid, room } = await fullRoom()
  const answers = ['a', 'b'].map((id) => askThroughHook(s, id).then((decision) => ({ id, decision })))
  await expect.poll(room).toMatchObject({ queue: [{}, {}] })

  process.kill(pid, signal)
  const first = await Promise.race(answers)
  await expect.poll(room).toMatchObject({ running: [{ command: 'npm test' }], queue: [{}] })
  await new WireWindow(s, { id: first.id }).end()
  expect(await Promise.all(answers)).toMatchObject([{ decision: 'allow' }, { decision: 'allow' }])
})

test('a hook that waits sits out a stall that would make a new one do without the daemon', async () => {
  const { s, pid, room, makeRoom } = await fullRoom()
  const waiting = askThroughHook(s, 'a')
  await expect.poll(room).toMatchObject({ queue: [{}] })

  process.kill(pid, 'SIGSTOP')
  const meanwhile = await Promise.race([waiting, askThroughHook(s, 'b').then(() => sleep(1000, 'still waiting'))])
  process.kill(pid, 'SIGCONT')
  expect(meanwhile).toBe('still waiting')
  await new WireWindow(s, { id: 'b' }).end()
  await makeRoom()
  expect(await waiting).toBe('allow')
})

test('Codex waits for room, leaves the queue at an interrupt, and waits on through a restart', async () => {
  const { s, pid, room } = await fullRoom()
  await installInCodex(s)
  const [quitter, ...stayers] = await Promise.all([1, 2, 3].map(() => openCodex(s, { script: [exec('npm test')] })))

  const interrupted = quitter.turn('Test.')
  await expect.poll(room).toMatchObject({ queue: [{}] })
  await quitter.interrupt()
  await interrupted
  await expect.poll(room).toMatchObject({ running: [{ command: 'cargo build' }], queue: [] })

  const turns = Promise.all(stayers.map((window) => window.turn('Test.')))
  await expect.poll(room).toMatchObject({ queue: [{}, {}] })
  expect(jobLog(s)).toEqual([])
  process.kill(pid, 'SIGKILL')
  await expect.poll(room).toMatchObject({ running: [{ command: 'npm test', started: true }], queue: [{}] })
  s.write('release')
  await turns
  await expect.poll(() => jobLog(s).map(({ event }) => event)).toEqual(['start', 'end', 'start', 'end'])
})

test('Codex keeps the place of a command that outlives its call', async () => {
  const { s, room, makeRoom } = await fullRoom()
  await makeRoom()
  await installInCodex(s)
  const window = await openCodex(s, { script: [exec('npm test', { yield_time_ms: 300 })] })
  await window.turn('Test.')
  await expect.poll(() => jobLog(s)).toHaveLength(1)
  await expect.poll(room).toMatchObject({ running: [{ command: 'npm test', started: true }] })
  s.write('release')
  await expect.poll(room).toMatchObject({ running: [] })
})
