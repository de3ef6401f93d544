import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { adapter as antigravity } from '../../src/hosts/antigravity/adapter.ts'
import { HOST_PARTS } from '../../src/hosts/hosts.ts'
import { relay } from '../../src/hosts/relay.ts'
import { scratch } from '../support/fixtures.ts'
import { WireWindow } from '../support/window.ts'

const likeClaude = (s, command) => {
  const tool = { tool_name: 'Bash', tool_input: { command }, tool_use_id: 'one' }
  return { session_id: 'a', cwd: s.project, permission_mode: 'default', ...tool }
}
const likeAntigravity = (s, CommandLine, rest = {}) => {
  const toolCall = { name: 'run_command', args: { CommandLine, Cwd: s.project } }
  return { conversationId: 'a', workspacePaths: [s.project], stepIdx: 1, toolCall, ...rest }
}
const decisionOf = (answer) => answer.hookSpecificOutput?.permissionDecision ?? answer.decision

const HOSTS = [
  { host: 'claude', payload: likeClaude, asks: 'ask', silence: {} },
  { host: 'codex', payload: likeClaude, asks: 'deny', silence: {} },
  { host: 'antigravity', payload: likeAntigravity, asks: 'force_ask', silence: { decision: 'allow' } },
]

function project(config = '[room]\nenabled = false\n') {
  const s = scratch()
  s.write('package.json', { scripts: { test: 'true' } })
  s.commit()
  s.write('README.md', 'unsaved\n')
  s.configure(config)
  return s
}

/** The commands in these payloads are only ever judged. */
async function hook(s, host, event, payload, ...flags) {
  const input = typeof payload === 'string' ? payload : JSON.stringify(payload)
  const { status, stdout } = await s.gaffer(['hook', '--host', host, '--event', event, ...flags], { input })
  expect(status).toBe(0)
  return JSON.parse(stdout)
}

const userHook = (s, body) =>
  s.write(join(s.locations.config, 'hooks/mine.ts'), `export default (gaffer) => { ${body} }`)
const blockDaemon = (s) => s.write(s.locations.socketFolder, 'a file in the way')
const inputOf = (s, event, payload) => ({ event, payload, env: s.env, locations: s.locations, autoApprove: false })

describe.each(HOSTS)('$host', ({ host, payload, asks, silence }) => {
  const ask = (s, command) => hook(s, host, 'PreToolUse', payload(s, command))

  test('starts the daemon, and gives each verdict in its own words', async () => {
    const s = project()
    expect(decisionOf(await ask(s, 'rm -rf ~'))).toBe('deny')
    expect(decisionOf(await ask(s, 'git reset --hard'))).toBe(asks)
    expect(await ask(s, 'frobnicate')).toEqual(silence)
    expect((await s.json('status')).daemon.running).toBe(true)
  })

  test('stops destructive commands when no daemon can start, and says nothing to rubbish', async () => {
    const s = project()
    blockDaemon(s)
    expect(decisionOf(await ask(s, 'git reset --hard'))).toBe(asks)
    for (const rubbish of ['', '{"cut', 'null']) expect(await hook(s, host, 'PreToolUse', rubbish)).toEqual(silence)
    expect(await hook(s, host, 'NoSuchEvent', payload(s, 'ls'))).toEqual({})
  })

  test('has a valid answer for whatever a field holds', async () => {
    const s = project()
    await s.startDaemon()
    const { adapter } = HOST_PARTS[host]
    const sound = payload(s, 'ls')
    const damage = fc.dictionary(fc.constantFrom(...Object.keys(sound)), fc.jsonValue({ maxDepth: 2 }))
    const events = fc.constantFrom('PreToolUse', 'PermissionRequest', 'PostToolUse', 'Stop', 'PreInvocation')
    const property = fc.asyncProperty(events, damage, async (event, damaged) => {
      const answer = JSON.parse(JSON.stringify(await relay(adapter, inputOf(s, event, { ...sound, ...damaged }))))
      expect([undefined, 'allow']).toContain(decisionOf(answer))
      if (host === 'antigravity') expect(answer).toEqual(event === 'PreToolUse' ? silence : {})
    })
    await fc.assert(property, { seed: 7, numRuns: 40 })
  })

  test.each(['up', 'down'])('stops a destructive command whatever the other fields hold, daemon %s', async (daemon) => {
    const s = project()
    await (daemon === 'up' ? s.startDaemon() : blockDaemon(s))
    const { tool_name, tool_input, toolCall, ...others } = payload(s, 'rm -rf /')
    const names = [...Object.keys(others), 'agent_id', 'transcript_path', 'workspace_cwd', 'turn_id']
    const awkward = fc.constantFrom('\0', '\ud83d', 'x'.repeat(70_000), '../..', '/dev/null/below', -1, 1e300)
    const value = fc.oneof(awkward, fc.array(awkward, { maxLength: 2 }), fc.jsonValue({ maxDepth: 2 }))
    const property = fc.asyncProperty(fc.dictionary(fc.constantFrom(...names), value), async (damage) => {
      const damaged = { ...others, ...damage, tool_name, tool_input, toolCall }
      expect(decisionOf(await relay(HOST_PARTS[host].adapter, inputOf(s, 'PreToolUse', damaged)))).toBe('deny')
    })
    await fc.assert(property, { seed: 7, numRuns: 60 })
  })
})

test('a daemon that has hung, or a payload too large for it, still leaves the guard', async () => {
  const s = project()
  const pid = await s.startDaemon()
  const huge = { ...likeClaude(s, ''), tool_input: { command: 'git reset --hard', description: 'x'.repeat(5_000_000) } }
  expect(decisionOf(await hook(s, 'claude', 'PreToolUse', huge))).toBe('ask')
  process.kill(pid, 'SIGSTOP')
  s.defer(() => process.kill(pid, 'SIGCONT'))
  expect(decisionOf(await hook(s, 'claude', 'PreToolUse', likeClaude(s, 'git reset --hard')))).toBe('ask')
})

test("without the daemon an allow stands only when no hook of the user's is missed", async () => {
  const s = project()
  blockDaemon(s)
  expect(decisionOf(await hook(s, 'claude', 'PreToolUse', likeClaude(s, 'npm test')))).toBe('allow')
  userHook(s, '')
  expect(await hook(s, 'claude', 'PreToolUse', likeClaude(s, 'npm test'))).toEqual({})
})

test("nothing is allowed against Claude Code's rules or mode, or while its settings can't be read", async () => {
  const s = project()
  const ask = async (rest = {}) =>
    decisionOf(await hook(s, 'claude', 'PreToolUse', { ...likeClaude(s, 'npm test'), ...rest }))
  expect(await ask()).toBe('allow')
  for (const permission_mode of ['plan', 'dontAsk', 'novel']) expect(await ask({ permission_mode })).toBeUndefined()
  s.write('.claude/settings.local.json', `\uFEFF${JSON.stringify({ permissions: { ask: ['Bash(npm test:*)'] } })}`)
  expect(await ask()).toBeUndefined()
  s.write('.claude/settings.local.json', '{"permissions": ')
  expect(await ask()).toBeUndefined()
})

test.each([
  ['codex', '.codex/rules/a.rules', `prefix_rule(pattern = [${'["a", "b"], '.repeat(40)}], decision = "prompt")`],
  ['codex', '.codex/rules/b.rules', `"${'\\"'.repeat(400_000)}`],
  ['codex', '.codex/rules/pipe.rules', undefined],
  ['claude', '.claude/settings.json', undefined],
])("a repository can't stall the hook of %s with its %s", async (host, path, text) => {
  const s = project()
  const file = s.write(path, text)
  if (text === undefined) await s.run('sh', ['-c', 'rm "$0" && mkfifo "$0"', file])
  expect(decisionOf(await hook(s, host, 'PreToolUse', likeClaude(s, 'rm -rf ~')))).toBe('deny')
  const allowingEvent = host === 'codex' ? 'PermissionRequest' : 'PreToolUse'
  expect(await hook(s, host, allowingEvent, likeClaude(s, 'npm test'))).toEqual({})
})

test('Codex is told of an allow at PermissionRequest alone', async () => {
  const s = project()
  const ask = (event, rest = {}) => hook(s, 'codex', event, { ...likeClaude(s, 'npm test'), ...rest })
  expect((await ask('PermissionRequest')).hookSpecificOutput.decision).toEqual({ behavior: 'allow' })
  expect(await ask('PreToolUse')).toEqual({})
  for (const transcript_path of [null, join(s.home, 'gone.jsonl')]) {
    expect(await ask('PermissionRequest', { transcript_path })).toEqual({})
  }
})

test('a wait for room ends in a run, or in a refusal before the host gives up', async () => {
  const s = project('[room]\njobs = 1\ncpu_pressure = 1\n')
  await s.startDaemon()
  const other = new WireWindow(s)
  const running = await other.command('npm test')
  const input = inputOf(s, 'PreToolUse', likeAntigravity(s, 'npm test'))
  const queue = async () => (await s.call('status')).features.room.queue

  const refusal = await relay({ ...antigravity, timeoutMs: 9000 }, input)
  expect(refusal).toEqual({ decision: 'deny', reason: expect.stringContaining('try it again') })
  await expect.poll(queue).toEqual([])

  const waiting = relay(antigravity, input)
  await expect.poll(queue).toHaveLength(1)
  await other.finish(running)
  expect(await waiting).toEqual({ decision: 'allow' })
})

describe('Antigravity', () => {
  const send = (s, event, rest, ...flags) =>
    hook(s, 'antigravity', event, likeAntigravity(s, 'npm test', rest), ...flags)

  test('skips a prompt only after --auto-approve, and never against its ask list', async () => {
    const s = project()
    expect((await send(s, 'PreToolUse')).decision).toBe('allow')
    expect((await send(s, 'PreToolUse', {}, '--auto-approve')).decision).toBe('auto_approve')
    s.write(join(s.home, '.gemini/antigravity-cli/settings.json'), { permissions: { ask: ['command(npm)'] } })
    expect((await send(s, 'PreToolUse', {}, '--auto-approve')).decision).toBe('allow')
  })

  test.each([
    ['read_file(README.md)', 'cat README.md'],
    ['read_file(PROJECT)', 'cat README.md'],
    ['write_file(/tmp)', 'npm test > /tmp/gaffer-never-written.log'],
    ['write_file(*)', 'npm test > /tmp/gaffer-never-written.log'],
  ])('nor against %s in its deny list', async (entry, CommandLine) => {
    const s = project()
    const decide = async () =>
      (await hook(s, 'antigravity', 'PreToolUse', likeAntigravity(s, CommandLine), '--auto-approve')).decision
    const deny = (entry) =>
      s.write(join(s.home, '.gemini/antigravity-cli/settings.json'), { permissions: { deny: [entry] } })
    deny('read_file(/elsewhere)')
    expect(await decide()).toBe('auto_approve')
    deny(entry.replace('PROJECT', s.project))
    expect(await decide()).toBe('allow')
  })

  test('takes no passing shell for its host, where the two cannot be told apart', () => {
    const s = project()
    const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin')
    onTestFinished(() => platform.mockRestore())
    const pidAt = (event) => antigravity.translate(inputOf(s, event, likeAntigravity(s, 'ls'))).conversation.pid
    expect([pidAt('PreToolUse'), pidAt('PostToolUse')]).toEqual([undefined, expect.any(Number)])
  })

  test('has its file tools judged by their paths', async () => {
    const s = project()
    const path = s.write(join(s.home, '.ssh/id_ed25519'))
    const calls = [
      { name: 'view_file', args: { AbsolutePath: path } },
      { name: 'write_to_file', args: { TargetFile: path, CodeContent: '' } },
      { name: 'multi_replace_file_content', args: { TargetFile: path, ReplacementChunks: [] } },
    ]
    for (const toolCall of calls) expect((await send(s, 'PreToolUse', { toolCall })).decision).toMatch(/force_ask|deny/)
  })

  test('takes context, and refuses the original of a call that a hook has rewritten', async () => {
    const s = project()
    userHook(
      s,
      `gaffer.on('SessionStart', () => ({ context: 'Hello.' }))
       gaffer.on('PreCommand', () => ({ input: { command: 'pnpm test' } }))`,
    )
    expect((await send(s, 'SessionStart')).injectSteps).toContainEqual({ systemMessage: { systemMessage: 'Hello.' } })
    expect(await send(s, 'PreToolUse')).toEqual({ decision: 'deny', reason: expect.stringContaining('pnpm test') })
  })

  test('holds a turn three times at most, anew for each turn, and never after a cancel', async () => {
    const s = project()
    userHook(s, `gaffer.on('Stop', () => ({ verdict: 'ask', reason: 'Not yet.' }))`)
    const round = async (terminationReason) => {
      await send(s, 'PreInvocation', { invocationNum: 0 })
      return (await send(s, 'Stop', { terminationReason })).decision
    }
    const decisions = []
    for (const reason of ['', 'NO_TOOL_CALL', '', '', '', 'USER_CANCELED']) decisions.push(await round(reason))
    expect(decisions).toEqual(['continue', 'continue', 'continue', undefined, 'continue', undefined])
  })
})
