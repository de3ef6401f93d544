import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { bindingPath, keyOf } from '../../src/crew/machine/binding.ts'
import { CrewWindow } from '../support/crew-windows.ts'
import { scratch } from '../support/fixtures.ts'

const SILENT = { status: 0, stdout: '', stderr: '' }
const PRESENCE = ['prompt_submit', 'heartbeat', 'stop']

async function pair() {
  const s = scratch()
  const pid = await s.startDaemon()
  const [one, two] = [await CrewWindow.open(s), await CrewWindow.open(s)]
  const post = (body) => two.tool('post_message', { to: one.address, body })
  const watched = (by = 'hook') => expect.poll(() => one.tool('whoami')).toMatchObject({ wake: { by } })
  return { s, pid, one, two, post, watched, binding: bindingPath(s.locations, keyOf(one.id)) }
}

test('an unknown event, or a tool that is not served, is an error before any binding is read', async () => {
  const nobody = new CrewWindow(scratch())
  expect(await nobody.hook('start')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Unknown event "start"'),
  })
  for (const tool of ['post_message', 'resume_window']) {
    expect(await nobody.hook('call', '--tool', tool)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('--tool must be'),
    })
  }
})

test.each(['absent', 'closed', 'damaged', 'gone'])(
  'with a binding that is %s it is silent, and status says why',
  async (why) => {
    const { s, one, post, binding } = await pair()
    await post('hello')
    if (why === 'absent') one.conversation.id = 'another'
    if (why === 'closed') await one.hook('session_end')
    await s.json('daemon', 'stop')
    if (why === 'damaged') s.write(binding, readFileSync(binding, 'utf8').slice(0, -9))
    if (why === 'gone') await one.kill()
    const events = [...PRESENCE, 'session_start', 'session_end', 'watch', 'call']
    for (const result of await Promise.all(events.map((event) => one.hook(event, '--tool', 'whoami'))))
      expect(result).toEqual(SILENT)
    expect(JSON.parse((await one.hook('status', '--json')).stdout)).toMatchObject({ active: false, why })
  },
)

test('it acts as its own window whatever is exported, and prints no secret', async () => {
  const { s, one, two } = await pair()
  const { credential } = JSON.parse(readFileSync(bindingPath(s.locations, keyOf(two.id)), 'utf8'))
  const env = { GAFFER_CREW_TOKEN: credential, CLAUDE_CODE_SESSION_ID: two.id }
  const { stdout } = await s.gaffer(['crew', 'hook', '--binding', one.id, '--event', 'status', '--json'], { env })
  expect(JSON.parse(stdout)).toMatchObject({ active: true, address: one.address })
  expect(stdout).not.toContain('gaffer_window_')
})

test('presence events print nothing, move no cursor and keep the epoch', async () => {
  const { one, post } = await pair()
  await post('unread')
  const states = []
  for (const event of PRESENCE) {
    expect(await one.hook(event)).toEqual(SILENT)
    states.push((await one.tool('whoami')).state)
  }
  await one.hook('session_start')
  expect(states).toEqual(['working', 'working', 'idle'])
  expect(await one.tool('whoami')).toMatchObject({ unread: 1, epoch: 1 })
  const { stdout } = await one.hook('call', '--tool', 'read_messages', '--args', '{"limit": 1}')
  expect(JSON.parse(stdout).messages).toMatchObject([{ body: 'unread' }])
})

test('session_start prints each host’s context JSON, and nothing for a window that is alone', async () => {
  const { one, two } = await pair()
  const context = async (...args) => JSON.parse((await one.hook('session_start', ...args)).stdout)
  const text = expect.stringContaining(two.address)
  expect(await context()).toEqual({ hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: text } })
  expect(await context('--host', 'antigravity')).toEqual({ injectSteps: [{ systemMessage: { systemMessage: text } }] })
  await two.hook('session_end')
  expect(await one.hook('session_start')).toEqual(SILENT)
})

test('watch exits 2 with new mail, but not for what the opening reported', async () => {
  const { one, post, watched } = await pair()
  await post('Reported')
  await one.hook('session_start')
  const watching = one.hook('watch')
  await watched()
  await post('New')
  const { status, stderr } = await watching
  expect(status).toBe(2)
  expect(stderr).toContain('"New"')
  expect(stderr).not.toContain('"Reported"')
  expect(await one.hook('watch', '--seconds', '1')).toEqual(SILENT)
  await watched('nothing')
})

test('a window that began alone can be watched, and woken by one that comes later', async () => {
  const s = scratch()
  await s.startDaemon()
  const first = new CrewWindow(s)
  await first.start()
  const watching = first.hook('watch')
  const later = await CrewWindow.open(s)
  await later.tool('post_message', { to: later.address.split('/')[0], body: 'Hello' })
  expect(await watching).toMatchObject({ status: 2 })
})

test('a newer watcher takes over, and the older one leaves it in place', async () => {
  const { one, post, watched } = await pair()
  const older = one.hook('watch')
  await watched()
  const newer = one.hook('watch')
  expect(await older).toEqual(SILENT)
  await post('Hello')
  expect(await newer).toMatchObject({ status: 2 })
})

test('a watcher outlives the daemon, and ends quietly with its window', async () => {
  const { s, pid, one, post, watched } = await pair()
  const watching = one.hook('watch')
  await watched()
  process.kill(pid, 'SIGKILL')
  await s.startDaemon()
  await post('Hello')
  expect(await watching).toMatchObject({ status: 2 })
  const last = one.hook('watch')
  await watched()
  await one.end()
  expect(await last).toEqual(SILENT)
})

test('a watcher from before a resume ends, and can’t lock the resumed window out', async () => {
  const { s, one, watched } = await pair()
  const stale = one.hook('watch')
  await watched()
  const resumed = await CrewWindow.open(s, { id: one.id })
  expect(await stale).toEqual(SILENT)
  await one.end()
  expect(await resumed.tool('whoami')).toMatchObject({ address: one.address, epoch: 2 })
})
