import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { scratch } from './support/fixtures.ts'
import { startJevServer } from './support/jev-server.ts'
import { WireWindow } from './support/window.ts'

const MB = 1024 ** 2
const HOG = "globalThis.kept = Buffer.alloc(150 * 2 ** 20, 1); process.stdin.resume().on('end', process.exit)"

async function openRoom(config = 'jobs = 1', s = scratch()) {
  s.configure(`[room]\n${config}\n`)
  await s.startDaemon()
  return {
    s,
    // This process is the host, so what it spawns is looked at.
    open: (options = {}) => new WireWindow(s, { pid: process.pid, ...options }),
    status: async () => (await s.call('status')).features.room,
  }
}

const again = (window, { tool }) => window.before(tool.name, tool.input, tool.id)

/** Asks as an adapter does, until the answer is no longer `hold`. */
async function outcome(window, held) {
  let reply = held
  while (reply.verdict === 'hold') reply = await again(window, held)
  return reply
}

/** Runs a process of 150 MB until its input ends, under a shell that bears `command` as a host's does. */
function runAs(s, command, script = '"$@"; true') {
  const child = s.spawn('sh', ['-c', script, `eval '${command}'`, process.execPath, '-e', HOG])
  s.defer(() => child.stdin.end())
  return child
}

describe('a place', () => {
  test.each([
    ['success', (window, call) => window.finish(call)],
    ['failure', (window, call) => window.finish(call, { ok: false })],
    ['a refusal', (window, { tool }) => window.observe({ name: 'PermissionDenied', tool })],
    ['an interrupt', (window) => window.observe({ name: 'Interrupt' })],
    ["the window's end", (window) => window.end()],
  ])('is freed by %s', async (_, free) => {
    const { open } = await openRoom()
    const [first, second] = [open(), open()]
    const running = await first.command('npm test')
    const held = await second.command('cargo build')
    expect([running.verdict, held.verdict]).toEqual(['allow', 'hold'])

    await free(first, running)
    expect(await again(second, held)).toMatchObject({ verdict: 'allow', line: expect.stringMatching(/^Guard/) })
  })

  test('is freed when the host dies', async () => {
    const { s, open } = await openRoom()
    const host = s.spawn('cat', [])
    await open({ pid: host.pid }).command('npm test')
    const window = open()
    const held = await window.command('npm test')
    expect(held.verdict).toBe('hold')
    host.kill('SIGKILL')
    expect((await outcome(window, held)).verdict).toBe('allow')
  })

  test('is kept by a background command until its processes end', async () => {
    const { s, open, status } = await openRoom()
    const [first, second] = [open(), open()]
    const call = await first.command('npm test')
    const child = runAs(s, 'npm test')
    await first.finish(call, { background: true })
    await expect.poll(async () => (await status()).running[0]?.used_bytes).toBeGreaterThan(150 * MB)

    const held = await again(second, await second.command('npm test'))
    expect(held.verdict).toBe('hold')
    child.stdin.end()
    expect((await outcome(second, held)).verdict).toBe('allow')
  })
})

test('a waiter is told its place and what it waits for, with secrets masked', async () => {
  const { open, status } = await openRoom()
  const secret = `ghp_${'a1B2'.repeat(9)}`
  await open().command(`npm test -- ${secret}`)
  await open().command('cargo build')
  const { line } = await open().command('cargo test')
  expect(line).toMatch(
    /^Room: Number 2 in line, waiting for a place \(1 job at a time\)\. Running: `npm test -- \[masked/,
  )

  const room = await status()
  expect(room.queue).toMatchObject([{ command: 'cargo build', waits_for: 'jobs' }, { command: 'cargo test' }])
  expect(room.history).not.toEqual([])
  expect(JSON.stringify(room)).not.toContain('ghp_')
})

test('light and denied commands never wait', async () => {
  const { s, open, status } = await openRoom()
  await open().command('npm test')
  expect((await open().command('git status')).verdict).not.toBe('hold')
  expect((await open().command(`npm test && rm -rf ${s.home}`)).verdict).toBe('deny')
  expect((await status()).queue).toEqual([])
})

test("a command's own question comes after its wait", async () => {
  const { s, open } = await openRoom()
  const [first, second] = [open(), open()]
  const running = await first.command('npm test')
  s.write('README.md', 'Unsaved work\n')
  const held = await second.command('git reset --hard && npm test')
  expect(held.verdict).toBe('hold')
  await first.finish(running)
  expect((await outcome(second, held)).verdict).toBe('ask')
})

test('a waiter that hangs up leaves the queue', async () => {
  const { open, status } = await openRoom()
  await open().command('npm test')
  const window = open()
  const { tool } = await window.command('npm test')
  await window.decide({ name: 'PreToolUse', tool }, { timeoutMs: 700 }).catch(() => {})
  await expect.poll(async () => (await status()).queue).toEqual([])
})

test('a long wait ends in a refusal that names what holds the room', async () => {
  const { open } = await openRoom('jobs = 1\nrefuse_after_seconds = 1')
  await open().command('cargo build')
  const window = open()
  const { verdict, line } = await outcome(window, await window.command('npm test'))
  expect(verdict).toBe('deny')
  expect(line).toContain('The room is held by `cargo build` in project')
})

test('a size is learned from real processes, kept over a restart, and shared with a work tree', async () => {
  const { s, open, status } = await openRoom('memory = "300 MB"')
  const window = open()
  const call = await window.command('npm test -- unit')
  const bystander = runAs(s, 'something else')
  const child = runAs(s, 'npm test -- unit')
  await expect.poll(async () => (await status()).running[0].peak_bytes).toBeGreaterThan(170 * MB)
  child.stdin.end()
  bystander.stdin.end()
  await once(child, 'exit')
  await window.finish(call)
  await s.gaffer(['daemon', 'stop'])
  expect(readFileSync(join(s.locations.state, 'room.db'), 'latin1')).not.toContain('npm')

  await s.startDaemon()
  s.git('worktree', 'add', '-q', '../other')
  await open({ root: join(s.home, 'other') }).command('npm test -- unit 2>&1 | tail -5')
  const [job] = (await status()).running
  expect(job).toMatchObject({ learned: true, expected_ms: expect.any(Number) })
  expect(job.expected_bytes).toBeGreaterThan(170 * MB)
  expect(job.expected_bytes).toBeLessThan(300 * MB)
  expect((await open().command('npm test -- other')).line).toMatch(/waiting for \d+ MB of memory/)
})

test('an unknown command waits when Jev takes it for heavy, and costs no trip before a login', async () => {
  const { s, open } = await openRoom()
  const wantsUnknown = async () =>
    (await open().watch()).snapshot.subscriptions.some(({ traits }) => traits?.includes('unknown'))
  expect(await wantsUnknown()).toBe(false)

  const jev = await startJevServer({ answers: { heavy: 0.95 } })
  s.defer(() => jev.close())
  jev.logIn(s.locations)
  await expect.poll(wantsUnknown).toBe(true)
  await open().command('npm test')
  expect((await open().command('frobnicate --all')).verdict).toBe('hold')
})

test('turning the room off lets waiters go', async () => {
  const { s, open } = await openRoom()
  await open().command('npm test')
  const window = open()
  const held = await window.command('npm test')
  s.configure('[room]\nenabled = false\njobs = 1\n')
  expect((await outcome(window, held)).verdict).toBe('allow')
})

test("the manual's example is valid", async () => {
  const [, example] = /```toml\n\[room\]\n([^`]+)```/.exec(readFileSync('docs/waiting-room.md', 'utf8'))
  const { status } = await openRoom(example)
  expect((await status()).capacity).toMatchObject({ cap_bytes: 12 * 1024 * MB, cap_jobs: 3 })
})

test.each(['8', '"lots"', '"0 GB"'])('memory = %s is a mistake that says what to write', async (value) => {
  const { open } = await openRoom(`memory = ${value}`)
  expect((await open().watch()).snapshot.problems).toEqual([expect.stringContaining('such as "8 GB"')])
})
