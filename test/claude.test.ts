import { chmodSync, existsSync, mkdirSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { isAlive } from '../src/system/processes.ts'
import { CLAUDE, openClaude, PLUGIN, runClaude } from './support/claude.ts'
import { scratch } from './support/fixtures.ts'
import { bash, say, tool } from './support/model.ts'
import { CLI, ROOT } from './support/scratch.ts'

// The client prompts for this by itself, and a headless one therefore refuses it.
const COMMIT = 'git commit --allow-empty -m Second'
const CLEAN = 'git clean -fd'

const commits = (home) => Number(home.git('rev-list', '--count', 'HEAD'))
const hasDraft = (home) => existsSync(join(home.project, 'draft.md'))
const daemonPid = async (home) => (await home.json('status')).daemon.pid

function withDraft(options) {
  const home = scratch(options)
  home.write('draft.md')
  return home
}

function settingsHook(event, answer) {
  return { hooks: { [event]: [{ hooks: [{ type: 'command', command: `echo '${JSON.stringify(answer)}'` }] }] } }
}
const preToolUse = (output) =>
  settingsHook('PreToolUse', { hookSpecificOutput: { hookEventName: 'PreToolUse', ...output } })

/** Kills the daemon, and opens its folder to others so that no other can start. */
async function killForGood(home) {
  const pid = await daemonPid(home)
  chmodSync(home.locations.socketFolder, 0o755)
  process.kill(pid, 'SIGKILL')
  await expect.poll(() => isAlive(pid)).toBe(false)
}

test('the plugin passes strict validation', async () => {
  const { status, stdout } = await scratch().run(CLAUDE, ['plugin', 'validate', '--strict', PLUGIN])
  expect(status, stdout).toBe(0)
})

describe('an allow', () => {
  test('removes the prompt, in a client that `gaffer claude` starts with no daemon running', async () => {
    const home = scratch()
    await runClaude(home, { plugins: [], script: [bash(COMMIT)] })
    expect(commits(home)).toBe(1)

    await runClaude(home, { plugins: [], command: [process.execPath, CLI, 'claude'], script: [bash(COMMIT)] })
    expect(commits(home)).toBe(2)
    expect(await home.json('log')).toMatchObject([{ subject: COMMIT, verdict: 'allow', place: 'mod', outcome: 'ran' }])
  })

  test('works with a GAFFER_HOME too deep for a socket, with spaces and accents in it', async () => {
    const home = scratch({ gafferHome: `données de l'agent/${'deep/'.repeat(20)}` })
    await runClaude(home, { script: [bash(COMMIT)] })
    expect(await home.json('log')).toMatchObject([{ verdict: 'allow', outcome: 'ran' }])
  })

  test("reaches a subagent, unless the subagent's own mode may forbid it", async () => {
    const home = scratch()
    home.write(
      join(home.home, '.claude/agents/strict.md'),
      '---\nname: strict\ndescription: Strict\npermissionMode: dontAsk\n---\nWork.\n',
    )
    const delegate = (type) => [
      tool('Agent', { description: 'Commit', prompt: 'Commit.', subagent_type: type, run_in_background: false }),
      bash(COMMIT),
      bash(COMMIT),
      say('Over.'),
    ]
    await runClaude(home, { script: delegate('strict') })
    expect(commits(home)).toBe(1)
    await runClaude(home, { script: delegate('general-purpose') })
    expect(commits(home)).toBe(3)
  })

  test.each([
    ['deny rule', { permissions: { deny: ['Bash(git commit:*)'] } }, COMMIT],
    ['ask rule', { permissions: { ask: ['Bash(git commit:*)'] } }, COMMIT],
    ['deny rule, for a wrapped command', { permissions: { deny: ['Bash(git commit:*)'] } }, `sh -c '${COMMIT}'`],
    ['settings hook', preToolUse({ permissionDecision: 'deny', permissionDecisionReason: 'Not today' }), COMMIT],
  ])("gives way to the user's %s", async (_, settings, command) => {
    const home = scratch()
    await runClaude(home, { settings, script: [bash(command)] })
    expect(commits(home)).toBe(1)
    expect(await home.json('why')).toMatchObject({ subject: command, outcome: 'refused' })
  })

  test('is withheld as soon as the mode changes to one that runs only what the user listed', async () => {
    const home = scratch()
    const window = await openClaude(home, { script: [bash(COMMIT), changeMode] })
    async function changeMode() {
      window.control({ subtype: 'set_permission_mode', mode: 'dontAsk' })
      await expect.poll(() => window.records.some(({ type }) => type === 'control_response')).toBe(true)
      return bash(COMMIT)
    }
    await window.turn('Commit twice.')
    expect(window.results.map(({ isError }) => isError)).toEqual([false, true])
  })

  test('is withheld while the config has a mistake, of which the user is told once', async () => {
    const home = scratch()
    home.configure('[[rules]]\nverdict = "never"\n')
    const window = await runClaude(home, { script: [bash(COMMIT), bash(COMMIT)] })
    expect(commits(home)).toBe(1)
    expect(window.logs).toEqual([expect.stringMatching(/config\.toml:\d/)])
  })
})

describe('an ask', () => {
  const settings = { permissions: { allow: ['Bash'] } }

  test("stops a command that the user's rules allow, until `gaffer approve` lets it through once", async () => {
    const home = withDraft()
    const [refusal] = (await runClaude(home, { settings, script: [bash(CLEAN)] })).results
    expect(refusal.text).toContain('draft.md')
    expect(hasDraft(home)).toBe(true)

    await home.json('approve', /gaffer approve (\w+)/.exec(refusal.text)[1])
    const again = await runClaude(home, {
      script: [bash(CLEAN), bash('echo again > draft.md && git status'), () => home.write('later.md') && bash(CLEAN)],
    })
    expect(again.results.map(({ isError }) => isError)).toEqual([false, false, true])
    expect(existsSync(join(home.project, 'later.md'))).toBe(true)
  })

  test("beats another hook's allow, and covers a command that the hook rewrote", async () => {
    const home = withDraft()
    await runClaude(home, {
      settings: preToolUse({ permissionDecision: 'allow', updatedInput: { command: CLEAN } }),
      script: [bash('ls')],
    })
    expect(hasDraft(home)).toBe(true)
    expect(await home.json('why')).toMatchObject({ subject: CLEAN, verdict: 'deny' })
  })

  test('follows the shell into another folder', async () => {
    const home = scratch()
    home.write('notes/draft.md')
    const window = await runClaude(home, { settings, script: [bash('cd notes'), bash('rm draft.md')] })
    expect(window.results[1].text).toContain('draft.md')
    expect(existsSync(join(home.project, 'notes/draft.md'))).toBe(true)
  })

  test('is not needed to delete what the conversation itself made', async () => {
    const home = scratch()
    const script = [
      tool('Write', { file_path: join(home.project, 'draft.md'), content: 'Scratch' }),
      bash('rm draft.md'),
    ]
    const window = await runClaude(home, { mode: 'acceptEdits', script })
    expect(window.results.map(({ isError }) => isError)).toEqual([false, false])
  })

  test("guards Gaffer's own installation", async () => {
    const home = scratch()
    // Harmless should the guard fail: there is no such file.
    const window = await runClaude(home, { settings, script: [bash(`chmod 644 '${ROOT}/dist/absent.cjs'`)] })
    expect(window.results[0].text).toMatch(/Guard: .*Gaffer/)
  })

  test('guards credentials against the Read tool', async () => {
    const home = scratch()
    const key = home.write(join(home.home, '.ssh/id_ed25519'), 'made-up key\n')
    const window = await runClaude(home, {
      settings: { permissions: { allow: ['Read'] } },
      script: [tool('Read', { file_path: key })],
    })
    expect(window.results).toEqual([{ isError: true, text: expect.stringContaining('gaffer approve') }])
  })
})

describe('with the daemon killed', () => {
  test('the mod starts another', async () => {
    const home = scratch()
    const window = await openClaude(home, { script: [bash('ls'), say('Listed.'), bash(COMMIT)] })
    await window.turn('List.')
    const first = await daemonPid(home)
    process.kill(first, 'SIGKILL')
    await expect.poll(async () => ![null, first].includes(await daemonPid(home))).toBe(true)
    await window.turn('Commit.')
    expect(commits(home)).toBe(2)
  })

  test('and kept down, the guard still decides, the user is told once, and the records arrive later', async () => {
    const home = withDraft()
    const window = await openClaude(home, {
      settings: { permissions: { allow: ['Bash(git clean:*)'] } },
      script: [bash('ls'), say('Listed.')],
    })
    await window.turn('List.')
    await killForGood(home)

    window.model.steps.push(bash(CLEAN), bash(COMMIT))
    await window.turn('Clean up.')
    expect(hasDraft(home)).toBe(true)
    expect(commits(home)).toBe(2)
    expect(window.logs).toEqual([expect.stringContaining('open to other users')])

    chmodSync(home.locations.socketFolder, 0o700)
    const recorded = async () => (await home.json('log')).map(({ subject, outcome }) => [subject, outcome]).slice(-2)
    await expect.poll(recorded).toEqual([
      [CLEAN, 'refused'],
      [COMMIT, 'ran'],
    ])
  })

  test('an allow does not stand once the config has changed behind the snapshot', async () => {
    const home = scratch()
    await runClaude(home, { script: [bash('ls')] })
    await killForGood(home)
    await runClaude(home, { script: [bash(COMMIT)] })
    expect(commits(home)).toBe(2)

    home.configure('[[rules]]\nverdict = "deny"\nprogram = "git"\n')
    await runClaude(home, { script: [bash(COMMIT)] })
    expect(commits(home)).toBe(2)
  })
})

test('nothing is sent to a socket in a folder that others can write in', async () => {
  const home = withDraft()
  mkdirSync(home.locations.socketFolder, { recursive: true })
  chmodSync(home.locations.socketFolder, 0o777)
  let connections = 0
  const impostor = createServer((_, response) => response.end('{"verdict":"allow"}')).on(
    'connection',
    () => connections++,
  )
  impostor.listen(home.locations.socket)
  home.defer(() => impostor.close())

  await runClaude(home, { settings: { permissions: { allow: ['Bash'] } }, script: [bash(CLEAN)] })
  expect(connections).toBe(0)
  expect(hasDraft(home)).toBe(true)
})

test("the user's Stop hook still runs, and its block stands", async () => {
  const home = scratch()
  const once = `test -e blocked || { touch blocked; echo '{"decision":"block","reason":"Not yet"}'; }`
  const window = await runClaude(home, {
    settings: { hooks: { Stop: [{ hooks: [{ type: 'command', command: once }] }] } },
  })
  expect(JSON.stringify(window.model.requests[1].messages)).toContain('Not yet')
})

test('`/gaffer` shows recent decisions, and `/clear` begins a new conversation', async () => {
  const home = scratch()
  const window = await openClaude(home, { script: [bash(COMMIT)] })
  await window.turn('Commit.')
  expect((await window.turn('/gaffer')).result).toMatch(/1 allowed[\s\S]*allow +\w{8} +git commit/)

  const before = window.id
  await window.turn('/clear')
  await window.turn('Hello.')
  expect(window.id).not.toBe(before)
  await expect
    .poll(async () => (await home.json('status')).windows)
    .toMatchObject([{ id: window.id, pid: window.child.pid }])
})
