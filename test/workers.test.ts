import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { getPriority } from 'node:os'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { listProcesses } from '../src/system/process-table.ts'
import { openClaude, runClaude } from './support/claude.ts'
import { scratch } from './support/fixtures.ts'
import { startJevServer } from './support/jev-server.ts'
import { bash, say } from './support/model.ts'
import { ROOT } from './support/scratch.ts'
import { WireWindow } from './support/window.ts'
import { GITHUB_TOKEN, replay, runWorker } from './support/workers.ts'

const NAMES = ['health', 'audit', 'consolidate', 'reflexion', 'map', 'security', 'ddd', 'progress', 'cache']

/** Turns on the named workers alone, with no delay. Each may be given more lines of its section. */
function only(s, sections) {
  const tables = NAMES.map((name) => `[workers.${name}]\nenabled = ${name in sections}\n${sections[name] ?? ''}`)
  s.configure(['[workers]\nstart_delay_seconds = 0', ...tables].join('\n'))
}

const exampleIn = (language) =>
  readFileSync(join(ROOT, 'docs/workers.md'), 'utf8').split(`\`\`\`${language}\n`)[1].split('```')[0]

const statusOf = async (s, name) => (await s.json('workers', 'list')).workers.find((worker) => worker.name === name)

/** Gives all that a window has been told so far. */
function listen(window) {
  const notices = []
  return async () => {
    notices.push(...(await window.watch()).notices.filter(({ key = 'workers' }) => key === 'workers'))
    return notices
  }
}

describe('the command', () => {
  test('says that a worker has not run, or had nothing to look at', async () => {
    const s = scratch()
    const empty = join(s.home, 'empty')
    mkdirSync(empty)
    expect((await s.json('workers', 'list')).workers.map(({ state }) => state)).toEqual(NAMES.map(() => 'not run'))
    for (const name of NAMES.filter((name) => name !== 'health' && name !== 'cache')) {
      expect(await runWorker(s, name, '--project', empty)).toMatchObject({ state: 'empty' })
    }
  })

  test('scans neither the home folder nor /', async () => {
    const s = scratch()
    s.write(join(s.home, 'token.txt'), GITHUB_TOKEN)
    for (const folder of [s.home, '/']) {
      const report = await runWorker(s, 'security', '--project', folder)
      expect(report).toMatchObject({ state: 'empty', summary: expect.stringContaining('not a project') })
    }
  })

  test('works from a subfolder, and shows a file name as text', async () => {
    const s = scratch()
    s.write('sub/\u001b[2Ja.txt', GITHUB_TOKEN)
    await s.gaffer(['workers', 'run', 'security'], { cwd: join(s.project, 'sub') })
    expect((await s.gaffer(['workers', 'show', 'security'])).stdout).toContain('sub/\\u001b[2Ja.txt:1: [masked')
  })

  test.each([
    [['run', 'helth'], 'The workers are health, audit'],
    [['run', 'security', '--dry-run'], '--dry-run is for the cache worker'],
    [['list', '--project', 'nowhere'], 'There is no folder nowhere'],
  ])('%j is refused', async (args, message) => {
    expect(await scratch().gaffer(['workers', ...args])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(message),
    })
  })

  test('health names a heavy process, and alerts at its limit', async () => {
    const s = scratch()
    s.configure('[workers.health.warn_at]\nmemory_percent = 0.1')
    const { data, alerts } = await s.json('workers', 'run', 'health')
    expect(data.state).toBe('findings')
    expect(data.processes[0].memory_mb).toBeGreaterThanOrEqual(Math.floor(process.memoryUsage.rss() / 2 ** 21))
    expect(alerts).toContainEqual(expect.objectContaining({ metric: 'memory_percent', level: 'warning' }))
  })

  test("the docs' settings are sound", async () => {
    const s = scratch()
    s.configure(exampleIn('toml'))
    s.write('src/domain/order.ts', "import '../db/pool'")
    s.write('src/db/pool.ts')
    const { stdout, stderr } = await s.gaffer(['workers', 'run', 'ddd'])
    expect({ stdout, stderr }).toEqual({ stdout: expect.stringContaining('"domain" may not import "db"'), stderr: '' })
  })
})

test("the docs' library example runs with no daemon", async () => {
  const s = scratch()
  mkdirSync(join(s.project, 'node_modules'))
  symlinkSync(ROOT, join(s.project, 'node_modules/gaffer-hooks'))
  const { stdout, stderr } = await s.run(process.execPath, [s.write('example.mjs', exampleIn('js'))])
  expect({ stdout, stderr }).toEqual({ stdout: expect.stringMatching(/true Memory.*warning 4 entries/s), stderr: '' })
})

describe('in the daemon', () => {
  test('windows share one run, hear of a finding once, and see it go', async () => {
    const s = scratch()
    only(s, { security: '' })
    s.write('token.txt', GITHUB_TOKEN)
    await s.startDaemon()
    const [first, second] = [listen(new WireWindow(s)), listen(new WireWindow(s))]
    await Promise.all([first(), second()])
    const shown = { kind: 'status', key: 'workers', text: '1 possible secret' }
    await expect.poll(first).toEqual([{ kind: 'log', text: expect.stringContaining('1 possible secret') }, shown])
    await expect.poll(listen(new WireWindow(s))).toEqual([shown])
    expect((await statusOf(s, 'security')).runs).toBe(1)
    expect((await s.json('status')).workers.summary).toBe('1 of 1 have reported on 1 project · 1 possible secret')

    await runWorker(s, 'security', '--baseline')
    await expect.poll(async () => (await second()).at(-1)).toEqual({ kind: 'status', key: 'workers' })
  })

  test('the real client shows an alert', async () => {
    const s = scratch()
    only(s, { security: '' })
    s.write('token.txt', GITHUB_TOKEN)
    const window = await openClaude(s)
    await window.turn('Hello')
    await expect.poll(async () => (await statusOf(s, 'security')).state).toBe('findings')
    await window.turn('Hello again')
    await expect.poll(() => window.logs).toContainEqual(expect.stringContaining('1 possible secret'))
  })

  test('with no window open, the status is of the latest projects', async () => {
    const s = scratch()
    await s.startDaemon()
    expect((await s.json('status')).workers.summary).toBe('none has run yet')
    await runWorker(s, 'map')
    expect((await s.json('status')).workers).toMatchObject({ projects: [{ root: s.project }] })
  })

  test('an interval repeats a worker while a window is open', async () => {
    const s = scratch()
    only(s, { security: 'interval_minutes = 0.001' })
    await s.startDaemon()
    const notices = listen(new WireWindow(s))
    expect(await notices()).toEqual([])
    await expect.poll(async () => (await statusOf(s, 'security')).state).toBe('ok')
    s.write('token.txt', GITHUB_TOKEN)
    await expect.poll(notices).toHaveLength(2)
  })

  /** Git waits for ever on an ignore file that is a pipe, and the worker waits for git. */
  async function stuckWorker(s, section = '') {
    only(s, { security: section })
    rmSync(join(s.project, '.git/info/exclude'), { force: true })
    execFileSync('mkfifo', [join(s.project, '.git/info/exclude')])
    const daemon = await s.startDaemon()
    const window = new WireWindow(s)
    await window.watch()
    return { daemon, window }
  }

  test('a timeout is a problem in the status', async () => {
    const s = scratch()
    await stuckWorker(s, 'timeout_seconds = 0.3')
    await expect
      .poll(async () => (await s.call('status')).features.workers.problems)
      .toMatchObject([{ problem: expect.stringContaining('Timed out after 0.3 s') }])
  })

  test.each([
    ['its last window closes', ({ window }) => window.end()],
    ['the daemon stops', ({ daemon }) => process.kill(daemon, 'SIGTERM')],
    ['the daemon is killed', ({ daemon }) => process.kill(daemon, 'SIGKILL')],
  ])('a worker has low priority, delays no verdict, and dies with its children when %s', async (_, end) => {
    const s = scratch()
    const running = await stuckWorker(s)
    const childOf = async (parent) => (await listProcesses()).find(({ ppid }) => ppid === parent)?.pid
    await expect.poll(() => childOf(running.daemon)).toBeDefined()
    const worker = await childOf(running.daemon)
    await expect.poll(() => childOf(worker)).toBeDefined()
    expect(getPriority(worker)).toBeGreaterThanOrEqual(10)
    expect((await running.window.command('ls')).verdict).toBe('allow')

    await end(running)
    await expect.poll(async () => (await listProcesses()).filter(({ group }) => group === worker)).toEqual([])
  })
})

test("what consolidate learns reaches the user's hooks, and is learned once", async () => {
  const s = scratch()
  s.configure('[workers]\nenabled = false')
  const heard = s.write(join(s.home, 'heard'), '')
  s.write(
    join(s.locations.config, 'hooks/patterns.ts'),
    `import { appendFileSync } from 'node:fs'
     export default (gaffer) => {
       const note = (text) => appendFileSync(${JSON.stringify(heard)}, text + '\\n')
       gaffer.on('PatternLearned', ({ pattern }) => note(pattern.data.command))
       gaffer.on('PatternConsolidated', ({ patterns }) => note(patterns.length))
     }`,
  )
  await s.startDaemon()
  const window = new WireWindow(s, { mode: 'default' })
  for (const day of [1, 2, 3]) await replay(window, `acme report ${day}`)
  await s.call('flush')

  only(s, { consolidate: '' })
  await expect.poll(() => readFileSync(heard, 'utf8')).toBe('acme report\n1\n')
  await runWorker(s, 'consolidate')
  await expect.poll(() => readFileSync(heard, 'utf8')).toBe('acme report\n1\n1\n')
})

describe('reflexion', () => {
  async function learn(s) {
    await s.startDaemon()
    const window = new WireWindow(s)
    await replay(window, 'touch out/made', 'failed')
    await replay(window, 'mkdir out')
    await replay(window, 'touch out/made')
    await s.call('flush')
    await window.end()
    await runWorker(s, 'reflexion')
  }

  test('is off by default, and then costs no trip', async () => {
    const s = scratch()
    await learn(s)
    const window = new WireWindow(s)
    expect(JSON.stringify(await window.command('touch out/made'))).not.toContain('failed before')
    const count = async () => (await window.watch()).snapshot.subscriptions.length
    const before = await count()
    only(s, { reflexion: '' })
    await expect.poll(count).toBe(before + 1)
  })

  test('the router learns the size of the project, and avoids a tier that failed on a like prompt', async () => {
    const s = scratch()
    const jev = await startJevServer({ answers: { tier: { haiku: 0.95, sonnet: 0.05 } } })
    s.defer(() => jev.close())
    jev.logIn(s.locations)
    const configure = (on) => s.configure(`[router]\nenabled = true\n[workers.reflexion]\nenabled = ${on}`)
    configure(true)
    await s.startDaemon()
    const window = new WireWindow(s)
    await window.watch()
    const turn = { conversation: window.conversation.id, kind: 'prompt', typed: true, ownModel: 'claude-opus-4' }
    const route = (prompt) => s.call('route', { ...turn, prompt, cache: { isWarm: false, lastsAnHour: false } })

    const { id, tier } = await route('Rename the billing module and update its imports')
    expect(tier).toBe('haiku')
    await s.call('route-outcome', { id, outcome: 'failed', steps: [] })
    await s.json('workers', 'run')

    const alike = 'Please rename the shipping module, and update imports'
    expect((await route(alike)).tier).toBe('sonnet')
    expect((await route('Correct the spelling of the title')).tier).toBe('haiku')
    expect(jev.requests.at(-1).state.project_files).toBe(1)
    configure(false)
    await expect.poll(async () => (await route(alike)).tier).toBe('haiku')
  })

  test('its note reaches the model in the real client, once', async () => {
    const s = scratch()
    only(s, { reflexion: '' })
    await learn(s)
    const script = [bash('touch out/made'), bash('touch out/made'), say('Done.')]
    const { model } = await runClaude(s, { script, mode: 'acceptEdits' })
    expect(JSON.stringify(model.requests.at(-1)).match(/It passed after `mkdir out`/g)).toHaveLength(1)
  })
})
