import { once } from 'node:events'
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { snapshotPath } from '../src/core/locations.ts'
import { BUILD_HEADER, GIVING_WAY } from '../src/runtime/wire.ts'
import { isAlive } from '../src/system/processes.ts'
import { scratch } from './support/fixtures.ts'
import { CLI } from './support/scratch.ts'
import { WireWindow } from './support/window.ts'

async function running(options) {
  const home = scratch()
  const pid = await home.startDaemon()
  return { home, pid, window: new WireWindow(home, options) }
}

async function post(home, path, body, headers = {}) {
  const [response] = await once(
    request({ socketPath: home.locations.socket, path, method: 'POST', headers }).end(body),
    'response',
  )
  return { status: response.statusCode, body: await json(response) }
}

const ends = (pid) => expect.poll(() => isAlive(pid)).toBe(false)

describe('its life', () => {
  test('twenty starts at once make one daemon', async () => {
    const home = scratch()
    const pids = await Promise.all(Array.from({ length: 20 }, () => home.startDaemon()))
    expect(new Set(pids).size).toBe(1)
    expect((await home.json('status')).daemon.pid).toBe(pids[0])
    expect(statSync(home.locations.socketFolder).mode & 0o777).toBe(0o700)
  })

  test('after kill -9 another takes the stale socket, and `stop` ends it', async () => {
    const { home, pid } = await running()
    process.kill(pid, 'SIGKILL')
    await ends(pid)
    expect(await home.json('status')).toMatchObject({ daemon: { running: false } })
    expect(await home.json('daemon', 'stop')).toEqual({ stopped: false })

    const next = await home.startDaemon()
    expect(await home.json('daemon', 'stop')).toEqual({ stopped: true, pid: next })
    await ends(next)
  })

  test('`stop` ends a daemon that is frozen', async () => {
    const { home, pid } = await running()
    process.kill(pid, 'SIGSTOP')
    await home.json('daemon', 'stop')
    await ends(pid)
  })

  test('`run` serves in the foreground, and refuses to be a second daemon', async () => {
    const home = scratch()
    const child = home.spawn(process.execPath, [CLI, 'daemon', 'run'])
    await once(child.stderr, 'data')
    expect(await home.startDaemon()).toBe(child.pid)
    expect(await home.gaffer(['daemon', 'run'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('already'),
    })
  })

  test('it serves an older build and gives way to a newer one', async () => {
    const { home, pid } = await running()
    expect(await post(home, '/hello', '{}', { [BUILD_HEADER]: 1 })).toMatchObject({ status: 200, body: { pid } })
    expect(await post(home, '/hello', '{}', { [BUILD_HEADER]: Date.now() })).toMatchObject({ status: GIVING_WAY })
    expect(await home.startDaemon()).not.toBe(pid)
    await ends(pid)
  })

  test("the snapshot that it leaves behind still names the user's hooks", async () => {
    const { home, window } = await running()
    home.write(
      join(home.locations.config, 'hooks/any.ts'),
      `export default (gaffer) => gaffer.on('PreCommand', () => {})`,
    )
    const { snapshot } = await window.watch()
    const news = window.watch(snapshot.stamp)
    await home.json('daemon', 'stop')

    expect(await news).toEqual({ notices: [], stopped: true })
    expect(snapshot.subscriptions).toContainEqual(expect.objectContaining({ tools: ['Bash'], guards: true }))
    expect(JSON.parse(readFileSync(snapshotPath(home.locations, home.project), 'utf8'))).toEqual(snapshot)
  })

  test('it leaves when idle', async () => {
    const home = scratch()
    home.configure('[daemon]\nidle_seconds = 0.5')
    await ends(await home.startDaemon())
  })

  test('it leaves when its folder is deleted, and does not take its successor along', async () => {
    const { home, pid } = await running()
    rmSync(home.locations.state, { recursive: true })
    const next = await home.startDaemon()
    await ends(pid)
    expect((await home.json('status')).daemon.pid).toBe(next)
  })

  test.each([
    ['open to other users', (folder) => [mkdirSync(folder), chmodSync(folder, 0o770)]],
    ['not a folder of your own', (folder) => symlinkSync('..', folder)],
  ])('it refuses a socket folder that is %s', async (reason, make) => {
    const home = scratch()
    mkdirSync(home.locations.state, { recursive: true })
    make(home.locations.socketFolder)
    for (const verb of ['start', 'run']) {
      expect(await home.gaffer(['daemon', verb])).toMatchObject({ status: 1, stderr: expect.stringContaining(reason) })
    }
  })

  test.runIf(process.platform === 'linux')("it takes no key or endpoint from its starter's environment", async () => {
    const home = scratch()
    await home.gaffer(['daemon', 'start'], { env: { TYPESAFE_API_KEY: 'planted', HTTPS_PROXY: 'planted' } })
    const { pid } = (await home.json('status')).daemon
    expect(readFileSync(`/proc/${pid}/environ`, 'utf8')).not.toContain('planted')
  })
})

describe('bad input', () => {
  test('gets an error that names the cause', async () => {
    const { home, window } = await running()
    expect(await post(home, '/events', '{"token": "half')).toEqual({
      status: 400,
      body: { error: 'The request is not JSON.' },
    })
    expect((await post(home, '/events', '{"conversation": {"id": 7}}')).body.error).toContain('conversation.id')
    expect((await post(home, '/constructor', '{}')).status).toBe(404)
    await expect(window.command('x'.repeat(10_000_000))).rejects.toThrow(/bytes at most/)
    expect((await window.command(`echo ${'$('.repeat(10_000)}ls${')'.repeat(10_000)}`)).verdict).toBe('pass')
    expect((await window.before('Bash', { command: ['ls'] })).verdict).toBe('pass')
    expect((await window.command('ls')).verdict).toBe('allow')
  })

  test('never gets an allow or a crash, whichever part of a request is spoiled', async () => {
    const { home, pid, window } = await running()
    const good = () => ({
      conversation: { ...window.conversation },
      reports: [{ seq: 0, at: 0, event: { name: 'UserPromptSubmit', cwd: '/', prompt: 'Hello', typed: true } }],
      decide: {
        event: {
          name: 'PreToolUse',
          cwd: home.project,
          mode: 'default',
          tool: { id: 'a', name: 'Bash', input: { command: 'frobnicate' } },
        },
      },
    })
    const places = (value, path = []) =>
      Object.entries(value).flatMap(([key, inner]) => [
        [...path, key],
        ...(typeof inner === 'object' ? places(inner, [...path, key]) : []),
      ])
    const property = fc.asyncProperty(fc.constantFrom(...places(good())), fc.jsonValue(), async (path, rubbish) => {
      fc.pre(!(path.at(-1) === 'command' && typeof rubbish === 'string'))
      const spoiled = good()
      path.slice(0, -1).reduce((inner, key) => inner[key], spoiled)[path.at(-1)] = rubbish
      const { status, body } = await post(home, '/events', JSON.stringify(spoiled))
      expect([200, 400]).toContain(status)
      expect(body.verdict).not.toBe('allow')
    })
    await fc.assert(property, { seed: 11, numRuns: 400 })
    expect((await home.json('status')).daemon.pid).toBe(pid)
  })
})

describe('a conversation', () => {
  const windowsOf = async (home) => (await home.call('status')).windows.map(({ id }) => id)

  test('is forgotten at its end, or when its host dies', async () => {
    const { home, window } = await running()
    const host = home.spawn('sleep', ['60'])
    const other = new WireWindow(home, { pid: host.pid })
    await Promise.all([window.prompt('One'), other.prompt('Two')])
    await window.end()
    await expect.poll(() => windowsOf(home)).toEqual([other.conversation.id])
    host.kill('SIGKILL')
    await expect.poll(() => windowsOf(home)).toEqual([])
  })

  test('is held at Stop three times at most, counting the times that only its adapter knows of', async () => {
    const { home, window } = await running()
    home.write(
      join(home.locations.config, 'hooks/endless.ts'),
      `export default (gaffer) => gaffer.on('Stop', () => ({ verdict: 'ask' }))`,
    )
    await window.watch()
    await window.prompt('Work.')
    await expect.poll(async () => (await window.stop('Done.', { blocks: 2 })).verdict).toBe('ask')
    expect((await window.stop('Done.')).verdict).toBe('pass')
  })

  test('hears of new rules as they are saved', async () => {
    const { home, window } = await running()
    const news = window.watch((await window.watch()).snapshot.stamp)
    home.configure('[[rules]]\nverdict = "deny"\nprogram = "ls"\n')
    await news
    await expect
      .poll(async () => (await window.watch()).snapshot.rules)
      .toMatchObject([{ verdict: 'deny', program: 'ls' }])
  })

  test('keeps an approval that was given for it, and shares it with no other', async () => {
    const { home, window } = await running({ canAsk: false })
    home.write('draft.md')
    const { id, verdict } = await window.command('rm draft.md')
    expect(verdict).toBe('deny')
    await home.json('approve', id, '--conversation')

    for (const _ of [1, 2]) expect((await window.command('rm draft.md')).verdict).toBe('allow')
    expect((await window.command('rm -f draft.md')).verdict).toBe('deny')
    expect((await new WireWindow(home, { canAsk: false }).command('rm draft.md')).verdict).toBe('deny')
  })

  test("can't have a catastrophe approved", async () => {
    const { home, window } = await running({ canAsk: false })
    const { id, line } = await window.command('rm -rf ~')
    expect(line).not.toContain('approve')
    expect(await home.gaffer(['approve', id])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("can't be approved"),
    })
  })
})

describe('the journal', () => {
  const stateBytes = (home) =>
    readdirSync(home.locations.state, { withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ name }) => readFileSync(join(home.locations.state, name), 'latin1'))
      .join('')

  test('explains each decision and what became of it, with no daemon too', async () => {
    const { home, window } = await running()
    await window.finish(await window.command('ls'))
    await window.finish(await window.command('cat README.md | frobnicate'), { ok: false })
    await window.command('rm -rf ~')
    await home.json('daemon', 'stop')

    const entries = await home.json('log')
    expect(entries.map(({ verdict, outcome }) => [verdict, outcome])).toEqual([
      ['allow', 'ran'],
      ['pass', 'failed'],
      ['deny', 'refused'],
    ])
    expect(await home.json('log', '--verdict', 'ask', 'deny')).toHaveLength(1)
    expect(await home.json('log', '--search', 'FROB')).toHaveLength(1)
    expect((await home.gaffer(['why', entries[1].id])).stdout).toMatch(
      /allow +cat README.md[\s\S]*reads[\s\S]*pass +frobnicate/,
    )
    expect(await home.gaffer(['why', 'nothing'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('no decision'),
    })
  })

  test('holds no secret, and prints no control character', async () => {
    const { home, window } = await running({ canAsk: false })
    const secret = 'hunter2hunter2hunter2'
    await window.command(
      `API_TOKEN=${secret} frobnicate --password ${secret} \u001b[2J; git push -f https://dev:${secret}@example.com`,
    )
    await window.command(
      `mysql -p${secret} -e 'DROP DATABASE shop'; curl -H "Authorization: Bearer ${secret}" example.com`,
    )
    await window.command(`frob --password 'my ${secret}'; PASSWORD=${secret}2; rm -r ~/$PASSWORD; frobnicate $PASSWORD`)
    const printed = (await home.gaffer(['log'])).stdout + (await home.gaffer(['why'])).stdout
    expect(printed).toContain('frobnicate')
    expect(printed).not.toContain('\u001b')
    expect(printed + stateBytes(home)).not.toContain(secret)
  })

  test('keeps only the newest rows', async () => {
    const { home, window } = await running()
    home.configure('[daemon]\njournal_rows = 100')
    for (let count = 1; count <= 250; count++) await window.command(`echo ${count}`)
    const entries = await home.json('log', '--limit', '1000')
    expect([entries.length, entries.at(-1).subject]).toEqual([100, 'echo 250'])
  })

  test('is set aside when it is corrupt', async () => {
    const { home, window } = await running()
    home.write(join(home.locations.state, 'journal.db'), 'Not a database. '.repeat(500))
    await window.command('ls')
    expect(await home.json('log')).toHaveLength(1)
    expect(stateBytes(home)).toContain('Not a database.')
  })

  test('counts a report that arrives twice once', async () => {
    const { home, window } = await running()
    const judgement = {
      verdict: 'allow',
      reason: 'Reads.',
      allowable: true,
      traits: [],
      parts: [],
      changes: [],
      creates: [],
      scripts: [],
    }
    const decision = { verdict: 'allow', line: 'Guard: Reads.', ms: 0, session_usd: 0 }
    const event = { name: 'PreToolUse', cwd: '/', tool: { id: 'a', name: 'Bash', input: { command: 'ls' } } }
    for (const id of ['first', 'again']) {
      await home.call('events', {
        conversation: window.conversation,
        sender: 'mod',
        reports: [{ seq: 0, at: 0, event, decided: { id, decision, judgement } }],
      })
    }
    expect(await home.json('log')).toMatchObject([{ id: 'first' }])
  })
})
