import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { ALLOWED, hook, listing, loaded, told, withHooks } from './support/hooks.ts'
import { WireWindow } from './support/window.ts'

const TRIGGER = `${ALLOWED} # go wrong`
const COUNTER = hook(`let n = 0; gaffer.on('PreCommand', () => ({ context: String(++n) }))`)
const BLOCK = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)'

const misbehaving = (code, options = '{ timeoutMs: 500 }') =>
  hook(`const kept = []
    gaffer.on('PreCommand', async ({ command }) => { if (command.text.includes('go wrong')) { ${code} } }, ${options})`)

/** The faulty file runs between two that count, and a second project has the same three. */
async function withFault(source) {
  const made = await withHooks({ 'a.ts': COUNTER, 'bad.ts': source, 'c.ts': COUNTER })
  const other = new WireWindow(made.s, { root: dirname(made.s.write(join(made.s.home, 'other/README.md'))) })
  await loaded(made.s, other.conversation.root)
  await Promise.all([made.window.command(ALLOWED), other.command(ALLOWED)])
  return { ...made, other }
}

async function expectCutOff({ s, pid, window, other }, why) {
  expect(await window.command(ALLOWED)).toMatchObject({ verdict: 'pass', line: expect.stringMatching(why) })
  expect((await listing(s)).files.map(({ state }) => state)).toEqual(['ready', 'cut off', 'ready'])
  expect((await told(window)).filter((line) => line.startsWith('hooks/bad.ts is cut off'))).toHaveLength(1)
  expect(await other.command(ALLOWED)).toMatchObject({ verdict: 'allow', context: ['2', '2'] })
  expect(await told(other)).toEqual([])
  expect((await s.call('hello')).pid).toBe(pid)
}

describe('a hook is cut off and named, and its siblings keep their state, when it', () => {
  test.each([
    ['loops', 'while (true) {}', /looped for more than 0.5 s \(bad\.ts:4\)/],
    [
      'loops after a wait, catching all',
      'await new Promise(r => setTimeout(r)); for (;;) try { for (;;); } catch {}',
      /looped/,
    ],
    ['starves the event loop', 'while (true) await null', /looped/],
    [
      'calls process.exit',
      `try { process.exit(2) } catch {} return { verdict: 'allow' }`,
      /called process.exit \(bad\.ts:4\)/,
    ],
  ])('%s', async (_, code, why) => {
    const made = await withFault(misbehaving(code))
    expect(await made.window.command(TRIGGER)).toMatchObject({ verdict: 'pass', context: ['2', '2'] })
    await expectCutOff(made, why)
  })

  test('never answers, three times in a row', async () => {
    const made = await withFault(misbehaving('await new Promise(() => {})', '{ timeoutMs: 50 }'))
    for (const n of ['2', '3', '4'])
      expect(await made.window.command(TRIGGER)).toMatchObject({ verdict: 'pass', context: [n, n] })
    await expectCutOff(made, /no answer within 0.05 s, 3 times in a row/)
  })
})

describe('a hook is cut off and named, and its siblings still answer, when it', () => {
  test.each([
    ['blocks outside any loop', BLOCK, /blocked the hooks' process/, undefined],
    ['kills its process', `process.kill(process.pid, 'SIGKILL')`, /crashed the hooks' process \(SIGKILL\)/, undefined],
    ['leaks buffers', 'for (;;) kept.push(Buffer.alloc(1e7, 1))', /memory past 512 MB/, '{ timeoutMs: 10000 }'],
  ])('%s', async (_, code, why, options) => {
    const made = await withFault(misbehaving(code, options))
    expect(await made.window.command(TRIGGER)).toMatchObject({ verdict: 'pass', context: ['2', '1'] })
    await expectCutOff(made, why)
  })

  test('leaks a little at each event', async () => {
    const made = await withFault(misbehaving('kept.push(Buffer.alloc(4e7, 1))', '{}'))
    await expect.poll(async () => (await made.window.command(TRIGGER)).verdict).toBe('pass')
    await expectCutOff(made, /memory past 512 MB/)
  })
})

test.each([
  ['loops', 'while (true) {}'],
  ['blocks', BLOCK],
])('a Background hook that %s costs no other hook its verdict', async (_, code) => {
  const { s, window } = await withHooks({ 'a.ts': COUNTER, 'bad.ts': misbehaving(code, '{ priority: 1 }') })
  expect((await window.command(TRIGGER)).verdict).toBe('allow')
  expect(await window.command(ALLOWED)).toMatchObject({ verdict: 'allow', context: [expect.any(String)] })
  await expect.poll(async () => (await listing(s)).files[1].state).toBe('cut off')
  expect((await window.command(ALLOWED)).verdict).toBe('allow')
})

test.each([
  [`throw new Error('Oops')`, /Oops \(bad\.ts:4\)/],
  [`await new Promise(() => setTimeout(() => { throw new Error('Later') }))`, /Later/],
  [`return { decision: 'block' }`, /returned "decision"/],
  [`return { verdict: 'hold' }`, /"verdict" must be/],
  ['return false', /returned false/],
  ['const input = {}; input.self = input; return { input }', /circular/],
])('a hook that fails once loses that allow only, and is named once: %s', async (code, why) => {
  const { window } = await withHooks({ 'bad.ts': misbehaving(code, '{}') })
  for (const _ of [1, 2])
    expect(await window.command(TRIGGER)).toMatchObject({ verdict: 'pass', line: expect.stringMatching(why) })
  expect((await window.command(ALLOWED)).verdict).toBe('allow')
  expect(await told(window)).toEqual([expect.stringMatching(/^hooks\/bad\.ts failed: /)])
})

test('a rejection that nobody handles is traced to its file', async () => {
  const stray = misbehaving(`setTimeout(() => Promise.reject(new Error('Stray')), 20)`, '{}')
  const { s, window } = await withHooks({ 'bad.ts': stray, 'c.ts': COUNTER })
  await window.command(TRIGGER)
  await expect
    .poll(async () => (await listing(s)).files.map(({ last_error }) => last_error))
    .toEqual(['Stray (bad.ts:4)', undefined])
  expect(await window.command(ALLOWED)).toMatchObject({ verdict: 'allow', context: ['2'] })
})

test('a process that is killed from outside is replaced, and no hook is blamed', async () => {
  const { s, window } = await withHooks({ 'a.ts': COUNTER })
  await window.command(ALLOWED)
  await s.json('status')
  process.kill((await listing(s)).pid, 'SIGKILL')
  expect(await window.command(ALLOWED)).toMatchObject({ verdict: 'allow', context: ['1'] })
})

test.each(['SIGTERM', 'SIGKILL'])('hooks and their children end with a daemon that gets %s', async (signal) => {
  const body = `gaffer.on('PreCommand', () => ({ context: String(spawn('sleep', ['30']).pid) }))`
  const { s, pid, window } = await withHooks({ 'a.ts': hook(body, `import { spawn } from 'node:child_process'`) })
  const pids = [(await listing(s)).pid, Number((await window.command(ALLOWED)).context[0])]
  process.kill(pid, signal)
  const isRunning = async (each) => /^[^Z]/.test((await s.run('ps', ['-o', 'stat=', '-p', String(each)])).stdout.trim())
  await expect.poll(() => Promise.all(pids.map(isRunning))).toEqual([false, false])
})

test("what a hook prints goes to the daemon's log, masked", async () => {
  const token = `ghp_${'a1B2'.repeat(9)}`
  const { s, window } = await withHooks({
    'a.ts': hook(`gaffer.on('PreCommand', () => console.log('Key', '${token}'))`),
  })
  await window.command(ALLOWED)
  const log = () => readFileSync(join(s.locations.state, 'daemon.log'), 'utf8')
  await expect.poll(log).toContain('printed: Key')
  expect(log()).not.toContain(token)
})

test('a question for Jev that JSON can’t carry fails its hook, and never reaches the daemon', async () => {
  const body = `gaffer.on('PreCommand', async () => {
    const state = { self: {} }
    state.self = state
    await gaffer.jev.ask({ state, questions: { q: { type: 'noul', instructions: 'Is it?' } } })
  })`
  const { window } = await withHooks({ 'a.ts': hook(body) })
  expect(await window.command(ALLOWED)).toMatchObject({ verdict: 'pass', line: expect.stringContaining('circular') })
})
