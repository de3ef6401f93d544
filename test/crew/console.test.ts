import { once } from 'node:events'
import { expect, test } from 'vitest'
import { LIMITS } from '../../src/crew/limits.ts'
import { CrewWindow } from '../support/crew-windows.ts'
import { scratch } from '../support/fixtures.ts'

async function opened() {
  const s = scratch()
  await s.startDaemon()
  const crew = async (...args) => {
    const { stdout, stderr } = await s.gaffer(['crew', ...args])
    return stdout + stderr
  }
  return { s, crew, window: await CrewWindow.open(s) }
}

test('a window that has just died is in no listing, and holds nothing', async () => {
  const { s, crew, window } = await opened()
  const looks = {
    console: () => crew('status'),
    status: async () => ({ ...(await s.call('status')).features.crew, activity: undefined }),
    opening: () => window.start('compact'),
    edit: () => window.before('Write', { file_path: `${s.project}/held.ts`, content: '' }),
  }
  for (const [name, look] of Object.entries(looks)) {
    const dying = await CrewWindow.open(s)
    await dying.tool('acquire_lock', { path: 'held.ts' })
    await dying.kill()
    expect(JSON.stringify([await look()]), name).not.toContain(dying.address)
  }
})

test.runIf(process.platform === 'linux')('nor is one whose dead process nobody has reaped', async () => {
  const { s, crew } = await opened()
  const parent = s.spawn('sh', ['-c', 'sleep 60 & echo $!; exec cat'])
  const pid = Number(await once(parent.stdout, 'data'))
  const { address } = await CrewWindow.open(s, { pid })
  expect(await crew('windows')).toContain(address)
  process.kill(pid, 'SIGKILL')
  await expect.poll(() => crew('windows'), { timeout: 5000 }).not.toContain(address)
})

test('leaving when in no team costs the windows nothing', async () => {
  const { s, crew, window } = await opened()
  await window.tool('acquire_lock', { name: 'db' })
  await crew('leave')
  expect(await window.tool('whoami')).toMatchObject({ epoch: 1, locks: [{ name: 'db' }] })
  s.configure('[crew]\nenabled = false\n')
  await expect.poll(() => crew('status')).toContain('turned off')
  expect(await s.gaffer(['crew', 'leave'])).toMatchObject({ status: 0 })
})

test('the console does not count itself among the windows', async () => {
  const { s, crew } = await opened()
  await crew('status')
  expect((await s.json('status')).crew.summary).toMatch(/^1 window,/)
})

test('a long list is shown whole, or says what it leaves out', async () => {
  const { s, crew, window } = await opened()
  const keys = Array.from({ length: LIMITS.page + 1 }, (_, at) => `key-${at}`)
  for (const key of keys) {
    await Promise.all([window.tool('create_task', { key, title: 'Do' }), window.tool('set_note', { key, value: 'x' })])
  }
  expect((await s.json('crew', 'tasks')).tasks.map(({ key }) => key)).toEqual(keys)
  expect((await s.json('crew', 'notes')).notes).toHaveLength(keys.length)
  expect(await crew('status')).toContain('And 181 more: see `gaffer crew tasks`.')
  await crew('post', '#general', 'word '.repeat(100))
  expect(await crew('search', 'word')).toContain('(cut short)')
})

test('a channel is found however its name is spelled', async () => {
  const { crew } = await opened()
  expect(await crew('post', '#General', 'Hello')).toContain('to #general')
})

test("a mistake is explained in the console's words, not the tools'", async () => {
  const { crew } = await opened()
  expect(await crew('post', 'nobody', 'Hello')).toContain('See `gaffer crew windows`.')
  expect(await crew('notes', 'list_tasks')).toContain('no note "list_tasks". See `gaffer crew notes`.')
  expect(await crew('tasks', '--status', 'late')).toContain('Allowed choices are open, blocked')
  expect(await crew('lock', 'a.ts', '--seconds', '999999')).toMatch(/--seconds.*at most 86400/)
  expect(await crew('call', 'whoami', 'null')).toContain('must be a JSON object')
  expect(await crew('lock', 'a.ts', '--seconds', '86400')).toMatch(/until \d{4}-\d\d-\d\d /)
})
