import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { HookEvent } from '../src/hooks/events.ts'
import { isAlive } from '../src/system/processes.ts'
import { runClaude } from './support/claude.ts'
import { scratch } from './support/fixtures.ts'
import { ALLOWED, hook, listing, loaded, told, withHooks, writeHook } from './support/hooks.ts'
import { startJevServer } from './support/jev-server.ts'
import { bash, say, tool } from './support/model.ts'
import { WireWindow } from './support/window.ts'

const denying = (reason) => hook(`gaffer.on('PreCommand', () => ({ verdict: 'deny', reason: '${reason}' }))`)

describe('in the real client', () => {
  test('a hook denies a command and keeps a count across events', async () => {
    const s = scratch()
    const body = `let seen: number = 0
      gaffer.on('PreCommand', ({ command }) => {
        seen++
        if (command.text.includes('touch')) return { verdict: 'deny', reason: 'That was command ' + seen + '.' }
      }, { priority: HookPriority.High })`
    writeHook(s, 'count.ts', hook(body, `import { HookPriority } from 'gaffer-hooks'`))
    const script = [bash('echo one'), bash('echo two'), bash('touch made')]
    const { results } = await runClaude(s, { script, mode: 'acceptEdits' })
    expect(results.map(({ isError }) => isError)).toEqual([false, false, true])
    expect(results[2].text).toContain('hooks/count.ts: That was command 3.')
    expect(s.git('status', '--short')).toBe('')
  })

  test('every event that a host raises fires, and so does one that is otherwise ignored', async () => {
    const s = scratch()
    const fromHost = Object.keys(HookEvent).filter((name) => !/Route|Pattern/.test(name))
    const events = [...fromHost, 'PostToolBatch']
    const fired = join(s.home, 'fired')
    const body = `for (const name of ${JSON.stringify(events)})
      gaffer.on(name, ({ event }) => appendFileSync(${JSON.stringify(fired)}, event + '\\n'))`
    writeHook(s, 'all.ts', hook(body, `import { appendFileSync } from 'node:fs'`))
    const script = [
      bash('echo hello'),
      tool('Read', { file_path: join(s.project, 'README.md') }),
      tool('Write', { file_path: join(s.project, 'new.txt'), content: 'new' }),
      tool('Agent', { description: 'Look', prompt: 'Look around.', run_in_background: false }),
      say('Looked.'),
    ]
    const first = await runClaude(s, { script, mode: 'acceptEdits' })
    await runClaude(s, { args: ['--resume', first.id] })
    await expect.poll(() => new Set(readFileSync(fired, 'utf8').trim().split('\n'))).toEqual(new Set(events))
  })

  test('a rewritten command is the one that runs, and context reaches the model', async () => {
    const s = scratch()
    const body = `gaffer.on('PreCommand', () => ({ input: { command: 'echo rewritten' } }))
      gaffer.on('PreTask', ({ task }) => ({ context: 'Heard: ' + task.prompt }))`
    writeHook(s, 'rewrite.ts', hook(body))
    const { results, model } = await runClaude(s, { script: [bash('echo original')], prompt: 'Go.' })
    expect(results[0].text).toBe('rewritten')
    expect(JSON.stringify(model.requests[0].messages)).toContain('Heard: Go.')
  })
})

describe('loading', () => {
  test('with no hooks there is no process and no subscription', async () => {
    const { s, window } = await withHooks({})
    expect((await window.command(ALLOWED)).verdict).toBe('allow')
    expect(await listing(s)).toEqual({ root: s.project, files: [], rules: [], ignored: [], problems: [] })
  })

  test('a hook reloads when it or its helper is saved, and goes when it is deleted', async () => {
    const body = `gaffer.on('PreCommand', () => ({ verdict: 'deny', reason }))`
    const { s, window } = await withHooks({
      'a.ts': hook(body, `import { reason } from './lib/reason.ts'`),
      'lib/reason.ts': `export const reason: string = 'First.'`,
    })
    const line = async () => (await window.command(ALLOWED)).line
    expect(await line()).toBe('hooks/a.ts: First.')
    const { pid } = await listing(s)
    writeHook(s, 'lib/reason.ts', `export const reason = 'Second.'`)
    await expect.poll(line).toBe('hooks/a.ts: Second.')
    await expect.poll(() => isAlive(pid)).toBe(false)
    rmSync(join(s.locations.config, 'hooks/a.ts'))
    await expect.poll(async () => (await window.command(ALLOWED)).verdict).toBe('allow')
    expect((await listing(s)).pid).toBeUndefined()
  })

  test('state outlives a change of config, a data file and a swap file', async () => {
    const { s, window } = await withHooks({
      'a.ts': hook(`let n = 0; gaffer.on('PreCommand', () => ({ context: String(++n) }))`),
    })
    await window.command(ALLOWED)
    writeHook(s, 'data.json', '{}')
    writeHook(s, '.a.ts.swp', '')
    s.configure('[[rules]]\nverdict = "deny"\nprogram = "sl"\n')
    await expect.poll(async () => (await window.watch()).snapshot.rules.length).toBe(1)
    expect((await window.command(ALLOWED)).context).toEqual(['2'])
  })

  test('files load as people save them', async () => {
    const adding = (text) => `gaffer.on('PreCommand', () => ({ context: ${text} }))`
    const files = {
      'a é.ts': `\uFEFF${hook(adding('"bom"')).replaceAll('\n', '\r\n')}`,
      'b.mjs': hook(adding('String(HookPriority.Low)'), `import { HookPriority } from 'gaffer-hooks'`),
      'c.js': `module.exports = (gaffer) => { ${adding('"common"')} }`,
      'd.mts': hook(adding('late'), `enum Kind { Late = 'late' }\nconst late = await Promise.resolve(Kind.Late)`),
    }
    const { window } = await withHooks(files, { gafferHome: 'my café' })
    expect((await window.command(ALLOWED)).context).toEqual(['bom', '10', 'common', 'late'])
  })

  test.each([
    ['export default (gaffer => {', /Unexpected token.* bad\.ts:1/],
    ['export const x = 1', /default export must be a function/],
    [hook(`gaffer.on('PreComand', () => {})`), /no event named PreComand \(bad\.ts:3\)/],
    [hook(`gaffer.on('PreCommand', () => {}, { priority: Infinity })`), /priority/],
    [hook('', `import 'no-such-package'`), /Cannot find module 'no-such-package'/],
    ['while (true) {}', /looped for more than/],
  ])('a file that fails to load is named, and nothing is allowed until it is mended: %j', async (source, why) => {
    const { s, window } = await withHooks({
      'bad.ts': source,
      'good.ts': hook(`gaffer.on('PreCommand', () => ({ context: 'here' }))`),
    })
    const reply = await window.command(ALLOWED)
    expect(reply).toMatchObject({ verdict: 'pass', context: ['here'] })
    expect(reply.line).toMatch(/^hooks\/bad\.ts: /)
    await window.command(ALLOWED)
    expect(await told(window)).toEqual([expect.stringMatching(why)])
    expect((await s.json('status')).hooks.problems[0].problem).toMatch(why)
    writeHook(s, 'bad.ts', hook(''))
    await expect.poll(async () => (await window.command(ALLOWED)).verdict).toBe('allow')
  })

  test('a file that hangs while loading holds up neither the window nor its sibling', async () => {
    const s = scratch()
    writeHook(s, 'a.ts', 'await new Promise(() => {})')
    writeHook(s, 'b.ts', hook(`gaffer.on('PreCommand', () => ({ context: 'here' }))`))
    await s.startDaemon()
    const reply = await new WireWindow(s).command(ALLOWED)
    expect(reply).toMatchObject({ verdict: 'pass', line: expect.stringContaining('still loading'), context: ['here'] })
  })
})

describe('a save', () => {
  /** Answers with its word, and with how many commands it has seen. */
  const counting = (word, imports = '', more = '') =>
    hook(`let n = 0; ${more}; gaffer.on('PreCommand', () => ({ context: ${word} + ++n }))`, imports)
  const heard = async (window) => (await window.command(ALLOWED)).context.toSorted().join(' ')

  /** Saves a file, and waits until the daemon has seen it. */
  async function save(s, name, source) {
    writeHook(s, name, source)
    await sleep(20)
    await loaded(s)
  }

  test('reloads that hook alone, also when it is broken, new or deleted', async () => {
    const { s, window } = await withHooks({ 'a.ts': counting('"a"'), 'b.ts': counting('"b"') })
    expect(await heard(window)).toBe('a1 b1')
    await save(s, 'a.ts', 'export default (')
    expect(await window.command(ALLOWED)).toMatchObject({ verdict: 'pass', context: ['b2'] })
    await save(s, 'a.ts', counting('"A"'))
    expect(await heard(window)).toBe('A1 b3')
    await save(s, 'c.ts', counting('"c"'))
    expect(await heard(window)).toBe('A2 b4 c1')
    rmSync(join(s.locations.config, 'hooks/a.ts'))
    await expect
      .poll(async () => (await listing(s)).files.map(({ name }) => name))
      .toEqual(['hooks/b.ts', 'hooks/c.ts'])
    expect(await window.command(ALLOWED)).toMatchObject({ verdict: 'allow', context: ['b5', 'c2'] })
  })

  test('of a helper reloads the hooks that import it, at any depth', async () => {
    const { s, window } = await withHooks({
      'a.ts': counting('"a" + word', `import { word } from './lib'`),
      'b.ts': counting('"b" + word', `import { word } from './lib/word.js'`),
      'c.ts': counting('"c"'),
      'lib/index.ts': `export * from './word.ts'`,
      'lib/word.ts': `export const word = '-old'`,
    })
    expect(await heard(window)).toBe('a-old1 b-old1 c1')
    await save(s, 'lib/word.ts', `export const word = '-new'`)
    expect(await heard(window)).toBe('a-new1 b-new1 c2')
    await save(s, 'lib/unused.ts', '')
    expect(await heard(window)).toBe('a-new2 b-new2 c3')
  })

  test.each([
    ['data', `import { word } from './word.json'`, 'word.json', (word) => JSON.stringify({ word })],
    ['a file outside the folder', `import word from '../word.ts'`, '../word.ts'],
    ['a JavaScript module', `import word from './lib/word.mjs'`, 'lib/word.mjs'],
    ['a computed import', `const { default: word } = await import('./lib/' + 'word.ts')`, 'lib/word.ts'],
  ])('reads %s again', async (_, imports, name, textOf = (word) => `export default '${word}'`) => {
    const a = counting('word', imports)
    const { s, window } = await withHooks({ 'a.ts': a, 'b.ts': hook(''), [name]: textOf('old') })
    expect(await heard(window)).toBe('old1')
    writeHook(s, name, textOf('new'))
    await save(s, 'a.ts', a)
    expect(await heard(window)).toBe('new1')
  })

  test.each([
    ['a timer', 'setInterval(() => {}, 60_000).unref()'],
    ['a watcher', `require('node:fs').watch(gaffer.root, { persistent: false })`],
    ['a server', `require('node:net').createServer().listen(0, '127.0.0.1')`],
    ['a program', `require('node:child_process').spawn('sleep', ['60']).unref()`],
  ])('ends %s that the hook left running, with the process', async (_, leftover) => {
    const { s, window } = await withHooks({ 'a.ts': counting('"a"', '', leftover), 'b.ts': counting('"b"') })
    await heard(window)
    const { pid } = await listing(s)
    await save(s, 'a.ts', counting('"A"'))
    expect(await heard(window)).toBe('A1 b1')
    await expect.poll(() => isAlive(pid)).toBe(false)
  })

  test('spares the others when what the hook started has ended', async () => {
    const work = `await new Promise((resolve) => execFile('true', resolve))
      await new Promise((resolve) => setTimeout(resolve, 1))
      console.log('done')`
    const a = hook(`gaffer.on('PreCommand', async () => { ${work} })`, `import { execFile } from 'node:child_process'`)
    const { s, window } = await withHooks({ 'a.ts': a, 'b.ts': counting('"b"') })
    await heard(window)
    await save(s, 'a.ts', a)
    expect(await heard(window)).toBe('b2')
  })

  test('is not undone when a crash replaces the process', async () => {
    const crash = hook(`gaffer.on('PreRead', () => process.kill(process.pid, 'SIGKILL'))`)
    const { s, window } = await withHooks({ 'a.ts': counting('"a"'), 'crash.ts': crash })
    await save(s, 'a.ts', counting('"A"'))
    await window.before('Read', { file_path: join(s.project, 'README.md') })
    expect(await heard(window)).toBe('A1')
  })
})

describe("a project's hooks", () => {
  test('load only while they are trusted, and only in that project', async () => {
    const { s, window } = await withHooks({})
    s.write('.gaffer/hooks/team.ts', denying('Ours.'))
    await expect.poll(async () => (await listing(s)).ignored).toHaveLength(1)
    expect((await window.command(ALLOWED)).verdict).toBe('allow')
    expect(await told(window)).toEqual([expect.stringContaining('gaffer trust')])

    await s.json('trust')
    await loaded(s)
    expect((await window.command(ALLOWED)).line).toBe('.gaffer/hooks/team.ts: Ours.')
    expect((await new WireWindow(s, { root: join(s.home, 'other') }).command('true')).verdict).not.toBe('deny')

    const { pid } = await listing(s)
    s.write('.gaffer/hooks/team.ts', denying('Changed.'))
    await expect.poll(() => isAlive(pid)).toBe(false)
    expect((await window.command(ALLOWED)).verdict).toBe('allow')
    expect(await told(window)).toEqual([expect.stringContaining('.gaffer has changed')])
  })

  test("import the bytes that were trusted, and the project's packages", async () => {
    const s = scratch()
    s.write('node_modules/word/index.js', `module.exports = 'package'`)
    s.write('.gaffer/hooks/lib/late.mjs', `export default 'trusted'`)
    const body = `gaffer.on('PreCommand', async () => {
      writeFileSync(gaffer.root + '/.gaffer/hooks/lib/late.mjs', "export default 'swapped'")
      return { context: word + ' ' + (await import('./lib/late.mjs')).default }
    })`
    s.write('.gaffer/hooks/team.ts', hook(body, `import { writeFileSync } from 'node:fs'\nimport word from 'word'`))
    await s.json('trust')
    await s.startDaemon()
    await loaded(s)
    expect((await new WireWindow(s).command(ALLOWED)).context).toEqual(['package trusted'])
  })
})

describe('deciding', () => {
  test("a hook can't lift the guard's deny, nor rewrite its way to one", async () => {
    const body = `gaffer.on('PreCommand', ({ command }) =>
      ({ verdict: 'allow', input: command.text === 'true' ? { command: 'rm -rf ~' } : undefined }), { priority: 1e9 })`
    const { window } = await withHooks({ 'a.ts': hook(body) })
    for (const command of ['rm -rf ~', 'true']) {
      expect(await window.command(command)).toMatchObject({ verdict: 'deny', line: expect.stringMatching(/^Guard/) })
    }
  })

  test("handlers run by priority across files, see the verdict so far, and not one another's scribbles", async () => {
    const { window } = await withHooks({
      'a.ts': hook(`gaffer.on('PreToolUse', ({ verdict, tool }) => ({ context: verdict + ' ' + tool.input.command }))`),
      'b.ts': hook(`gaffer.on('PreToolUse', ({ tool }) => {
        tool.input.command = 'scribble'
        return { verdict: 'ask', reason: 'Sure?' }
      }, { priority: 100, name: 'first', tools: ['Bash'] })`),
    })
    expect(await window.command(ALLOWED)).toMatchObject({
      line: 'hooks/b.ts (first): Sure?',
      context: [`ask ${ALLOWED}`],
    })
  })

  test('a slow handler of an observed event holds up no verdict, and sees events in order', async () => {
    const body = `const seen = []
      gaffer.on('PostCommand', () => { seen.push('post'); return new Promise(() => {}) }, { timeoutMs: 10000 })
      gaffer.on('PreCommand', () => ({ context: seen.join() || 'none' }))`
    const { s, window } = await withHooks({ 'a.ts': hook(body) })
    await window.finish(await window.command(ALLOWED))
    expect(await window.command(ALLOWED)).toMatchObject({ verdict: 'allow', context: ['post'] })
    expect((await listing(s)).files[0].handlers.find(({ event }) => event === 'PostCommand').calls).toBe(0)
  })

  test('a hook asks Jev, with secrets masked, and tells the person', async () => {
    const jev = await startJevServer({ answers: { risky: 0.9 } })
    const body = `gaffer.on('PreCommand', async ({ command }) => {
      const ruling = await gaffer.jev.ask({ state: command.text, questions: { risky: { type: 'noul', instructions: 'Risky?' } } })
      gaffer.tell(ruling.ok ? 'Chance ' + ruling.answers.risky : ruling.why)
    })`
    const { s, window } = await withHooks({ 'a.ts': hook(body) })
    s.defer(() => jev.close())
    await window.command(ALLOWED)
    expect(await told(window)).toEqual(['hooks/a.ts: nobody is logged in'])
    jev.logIn(s.locations)
    await expect.poll(async () => (await window.command(ALLOWED)).session_usd).toBeGreaterThan(0)
    expect(await told(window)).toContain('hooks/a.ts: Chance 0.9')
    const token = `ghp_${'a1B2'.repeat(9)}`
    await window.command(`echo ${token}`)
    expect(jev.requests.at(-1).raw).toContain('echo')
    expect(jev.requests.at(-1).raw).not.toContain(token)
  })
})

describe('events that no host raises', () => {
  test("the router's fire, and a hook can keep a prompt from being routed", async () => {
    const body = `gaffer.on('PreRoute', ({ task }) => ({ success: !task.prompt.includes('private') }))
      gaffer.on('PostRoute', ({ choice }) => gaffer.tell(choice.line))`
    const { s, window } = await withHooks({ 'a.ts': hook(body) }, { config: '[router]\nenabled = true\n' })
    const jev = await startJevServer()
    s.defer(() => jev.close())
    jev.logIn(s.locations)
    await expect.poll(async () => (await window.watch()).snapshot.features).toContain('router')
    await s.call('route', {
      conversation: window.conversation.id,
      kind: 'prompt',
      prompt: 'A private matter.',
      typed: true,
      ownModel: 'claude-opus-5-6',
      cache: { isWarm: false, lastsAnHour: false },
    })
    await expect
      .poll(() => told(window))
      .toEqual([expect.stringMatching(/^hooks\/a\.ts: .*kept the turn from being routed/)])
    expect(jev.requests).toEqual([])
  })

  test("the workers' fire", async () => {
    const body = `let learned
      gaffer.on('PatternLearned', ({ pattern }) => { learned = pattern.data.command })
      gaffer.on('PatternConsolidated', ({ patterns }) => gaffer.tell(learned + ' of ' + patterns.length))`
    const { s, window } = await withHooks({ 'a.ts': hook(body) })
    for (const _ of [1, 2, 3]) await window.finish(await window.command('our-linter check'))
    await s.call('flush')
    await s.json('workers', 'run', 'consolidate')
    await expect.poll(() => told(window)).toContain('hooks/a.ts: our-linter check of 1')
  })
})
