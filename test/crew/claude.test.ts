import { expect, test } from 'vitest'
import { CREW_TOOLS } from '../../src/crew/table.ts'
import { openClaude, runClaude } from '../support/claude.ts'
import { CrewWindow } from '../support/crew-windows.ts'
import { scratch } from '../support/fixtures.ts'
import { hook, loaded, writeHook } from '../support/hooks.ts'
import { say, tool } from '../support/model.ts'
import { hasTmux, openTerminal } from '../support/terminal.ts'

const crew = (name, input = {}) => tool(`gaffer__${name}`, input)
const seen = (request) => JSON.stringify([request.system, request.messages])
const turnsOf = (window) => window.records.filter(({ type }) => type === 'result').length
const windowsOf = async (s) => (await s.json('crew', 'windows')).agents[0].windows.filter(({ you }) => !you)

test('a question wakes an idle client, whose answer reaches the client that asked', async () => {
  const s = scratch()
  await s.startDaemon()
  const asked = await openClaude(s, {
    script: [
      say('Idle now.'),
      (request) =>
        crew('post_message', { reply_to: Number(seen(request).match(/question (\d+) from/)[1]), body: 'Port 8080.' }),
    ],
  })
  await asked.turn('Hello.')
  expect(seen(asked.model.requests[0])).not.toContain("Gaffer's crew of")

  const asker = await runClaude(s, {
    script: [
      (request) => crew('ask_agent', { to: seen(request).match(/- (\S+): claude/)[1], question: 'Which port?' }),
    ],
  })
  expect(JSON.parse(asker.results[0].text)).toMatchObject({ status: 'answered', answer: { body: 'Port 8080.' } })
  expect(seen(asked.model.requests[1])).toMatch(/woke this window.*Which port\?.*not by your user/)

  await expect.poll(() => turnsOf(asked)).toBe(2)
  // The wake's own prompt was not taken for typing, and the window that exited has left.
  await expect.poll(() => windowsOf(s)).toMatchObject([{ state: 'idle', wake: { by: 'mod', left_this_hour: 9 } }])
  expect(asked.model.requests).toHaveLength(3)
})

test.skipIf(!hasTmux)(
  'in the terminal, a window that nobody has typed in is woken, loads a tool and answers',
  async () => {
    const s = scratch()
    const answer = (request) =>
      crew('post_message', { reply_to: Number(seen(request).match(/question (\d+) from/)[1]), body: 'Here.' })
    const terminal = await openTerminal(s, {
      script: [tool('ToolSearch', { query: 'select:gaffer__post_message' }), answer],
    })
    await expect.poll(() => windowsOf(s)).toMatchObject([{ wake: { by: 'mod' } }])
    const [{ address }] = await windowsOf(s)
    expect(await s.json('crew', 'ask', address, 'Anybody?')).toMatchObject({ answer: { body: 'Here.' } })
    expect(terminal.model.requests[1].tools).toContainEqual(expect.objectContaining({ name: 'gaffer__post_message' }))
    await terminal.shows('Done.')
  },
)

test('every tool is there for the first turn and prompts nobody, and a mistake comes back as an error', async () => {
  const s = scratch()
  const window = await runClaude(s, { script: [crew('whoami'), crew('get_task', { key: 'nothing' })] })
  const offered = window.records.find(({ subtype }) => subtype === 'init').tools
  expect(offered).toEqual(expect.arrayContaining(CREW_TOOLS.map(({ name }) => `gaffer__${name}`)))
  expect(window.results).toMatchObject([
    { isError: false, text: expect.stringMatching(/"address":"[^/]+\/project-/) },
    { isError: true, text: expect.stringContaining('There is no task "nothing"') },
  ])
})

test('the user’s deny rule takes a tool away, and crew.enabled all of them', async () => {
  const s = scratch()
  const settings = { permissions: { deny: ['gaffer__set_note'] } }
  const denied = await runClaude(s, { settings, script: [crew('set_note', { key: 'k', value: 'v' })] })
  expect(denied.results).toMatchObject([{ isError: true }])
  expect(await s.json('crew', 'notes')).toEqual({ notes: [] })

  s.configure('[crew]\nenabled = false\n')
  const off = await runClaude(s, { script: [crew('whoami')] })
  expect(JSON.stringify(off.model.requests[0])).not.toContain('gaffer__')
})

test('the user’s ask rule, settings hook and own hook each stop a tool', async () => {
  const s = scratch()
  writeHook(s, 'a.ts', hook(`gaffer.on('PreToolUse', () => ({ success: false }), { tools: ['gaffer__create_task'] })`))
  await s.startDaemon()
  await loaded(s)
  const settings = {
    permissions: { ask: ['gaffer__set_note'] },
    hooks: { PreToolUse: [{ matcher: 'gaffer__acquire_lock', hooks: [{ type: 'command', command: 'exit 2' }] }] },
  }
  const script = [
    crew('set_note', { key: 'k', value: 'v' }),
    crew('acquire_lock', { name: 'db' }),
    crew('create_task', { title: 'Work' }),
    crew('heartbeat'),
  ]
  const { results } = await runClaude(s, { settings, script })
  expect(results.map(({ isError }) => isError)).toEqual([true, true, true, false])
  expect((await s.json('crew', 'status')).activity).toEqual([])
})

test('a question that comes in mid-turn holds the turn once, and then wakes nobody', async () => {
  const s = scratch()
  await s.startDaemon()
  const other = await CrewWindow.open(s)
  const askMidTurn = async (request) => {
    await other.tool('ask_agent', {
      to: seen(request).match(/You are (\S+) in Gaffer/)[1],
      question: 'Done?',
      timeout_seconds: 0,
    })
    return say('Finished.')
  }
  const window = await openClaude(s, { script: [askMidTurn, say('I would rather not say.')] })
  await window.turn('Work.')
  expect(seen(window.model.requests[1])).toMatch(/A teammate is waiting.*Done\?/)
  await window.turn('More work.')
  expect(window.model.requests).toHaveLength(3)
})

test('a resume keeps the identity; a fork and /clear get new ones', async () => {
  const s = scratch()
  const whoami = (window, at = 0) => JSON.parse(window.results[at].text)
  const first = await runClaude(s, { script: [crew('whoami')] })
  await s.json('crew', 'post', whoami(first).address, 'While you were out')
  const resumed = await runClaude(s, { script: [crew('whoami')], args: ['--resume', first.id] })
  expect(whoami(resumed)).toMatchObject({ address: whoami(first).address, epoch: 2 })
  expect(seen(resumed.model.requests[0])).toContain('While you were out')
  expect(turnsOf(resumed)).toBe(1)

  const script = [crew('whoami'), say('Done.'), crew('whoami')]
  const fork = await openClaude(s, { script, args: ['--resume', first.id, '--fork-session'] })
  for (const prompt of ['Who?', '/clear', 'Who now?']) await fork.turn(prompt)
  expect(new Set([whoami(first), whoami(fork), whoami(fork, 1)].map(({ address }) => address)).size).toBe(3)
  await expect.poll(() => windowsOf(s)).toMatchObject([{ address: whoami(fork, 1).address }])
})

test('a lone window is still alone after /clear', async () => {
  const s = scratch()
  await s.startDaemon()
  const window = await openClaude(s)
  for (const prompt of ['Hello.', '/clear', 'Hello again.']) await window.turn(prompt)
  expect(seen(window.model.requests.at(-1))).not.toContain("Gaffer's crew of")
  expect((await s.call('status')).features.crew.windows).toEqual([])
})

test('a wait that the user interrupts swallows no mail', async () => {
  const s = scratch()
  s.configure('[crew]\nwake_from = "nobody"\n')
  const window = await openClaude(s, { script: [crew('whoami'), crew('wait_for_updates')] })
  const turn = window.turn('Wait.')
  await expect.poll(() => JSON.stringify(window.records)).toContain('"name":"gaffer__wait_for_updates"')
  await windowsOf(s)
  window.control({ subtype: 'interrupt' })
  await turn
  await expect.poll(() => windowsOf(s)).toMatchObject([{ state: 'idle' }])
  await s.json('crew', 'post', JSON.parse(window.results[0].text).address, 'Kept')
  const read = await s.gaffer(['crew', 'hook', '--binding', window.id, '--event', 'call', '--tool', 'read_messages'])
  expect(JSON.parse(read.stdout).messages).toMatchObject([{ body: 'Kept' }])
})

test('an edit of a locked file is stopped, with the holder’s name', async () => {
  const s = scratch()
  await s.startDaemon()
  const holder = await CrewWindow.open(s)
  await holder.tool('acquire_lock', { path: 'src', reason: 'a refactoring' })
  const write = (path) => tool('Write', { file_path: `${s.project}/${path}`, content: 'x' })
  const window = await runClaude(s, { mode: 'acceptEdits', script: [write('src/app.ts'), write('free.ts')] })
  expect(window.results).toMatchObject([
    { isError: true, text: expect.stringContaining(`src/app.ts is locked by ${holder.address}`) },
    { isError: false },
  ])
})
