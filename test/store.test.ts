import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'libsql'
import { describe, expect, test } from 'vitest'
import { withJournal } from '../src/store/journal-reader.ts'
import { LazyDatabase } from '../src/store/lazy-database.ts'
import { scratch } from './support/fixtures.ts'
import { startJevServer } from './support/jev-server.ts'
import { WireWindow } from './support/window.ts'

const FILES = ['journal.db', 'approvals.db', 'routes.db', 'jev.db', 'room.db']

async function running() {
  const home = scratch()
  const jev = await startJevServer({ answers: { tier: 'haiku' } })
  home.defer(() => jev.close())
  jev.logIn(home.locations)
  home.configure('[router]\nenabled = true\n[workers]\nenabled = false\n')
  home.write('draft.md')
  await home.startDaemon()
  return { home, window: new WireWindow(home, { canAsk: false }) }
}

/** Has the daemon write to each of its databases, and resolves with a refusal. */
async function work({ home, window }) {
  const refusal = await window.command('rm draft.md')
  const cache = { isWarm: false, lastsAnHour: false }
  const turn = { kind: 'prompt', prompt: 'Where is the port set?', typed: true, ownModel: 'opus', cache }
  await home.call('route', { conversation: window.conversation.id, ...turn })
  await home.call('flush')
  return refusal
}

const filesOf = ({ locations }) =>
  readdirSync(locations.state)
    .filter((name) => /\.db(-wal|-shm)?$/.test(name))
    .map((name) => join(locations.state, name))

const DAMAGE = {
  deleted: (path) => rmSync(path),
  'deleted, but not their logs': (path) => path.endsWith('.db') && rmSync(path),
  overwritten: (path) => writeFileSync(path, Buffer.alloc(statSync(path).size, 'Not a database. '), { flag: 'r+' }),
}

describe.each(Object.entries(DAMAGE))('with its databases %s under it', (_, damage) => {
  test('the daemon goes on recording, where commands can read it', async () => {
    const daemon = await running()
    const { home, window } = daemon
    await work(daemon)
    for (const path of filesOf(home)) damage(path)

    const { id, verdict } = await work(daemon)
    expect(verdict).toBe('deny')
    expect(await home.json('why', id)).toMatchObject({ subject: 'rm draft.md' })
    await home.json('approve', id)
    expect((await window.command('rm draft.md')).verdict).toBe('allow')

    await home.json('daemon', 'stop')
    expect(await home.json('status')).toMatchObject({
      daemon: { running: false },
      router: { moved: 1 },
      jev: { today: [{ calls: 2 }] },
    })
  })
})

test("a newer Gaffer's databases are left alone, and cost no verdict", async () => {
  const daemon = await running()
  const { home } = daemon
  for (const name of FILES) {
    const db = new Sqlite(join(home.locations.state, name))
    db.exec('PRAGMA user_version = 99')
    db.close()
  }

  expect((await work(daemon)).verdict).toBe('deny')
  expect((await daemon.window.command('make')).verdict).not.toBe('deny')
  expect((await home.gaffer(['status'])).stdout).toMatch(/journal\.db was written by a newer Gaffer/)
  expect(() => withJournal(home.locations.state, () => {})).toThrow('newer Gaffer')
  expect(readdirSync(home.locations.state).filter((name) => name.includes('corrupt'))).toEqual([])
})

test('a prompt with a NUL, or cut in the middle of a character, can be read back', async () => {
  const { home, window } = await running()
  await window.prompt('Go.')
  const cache = { isWarm: false, lastsAnHour: false }
  for (const prompt of ['😀'.repeat(1000), 'Before\0after']) {
    const turn = { kind: 'prompt', prompt, typed: true, ownModel: 'opus', cache }
    await home.call('route', { conversation: window.conversation.id, ...turn })
  }
  await expect
    .poll(async () => (await home.json('status')).router.recent.map(({ prompt }) => prompt))
    .toEqual([expect.stringContaining('after'), expect.stringContaining('😀')])
})

test('a full disk is reported as one, and the next write succeeds', () => {
  const home = scratch()
  const notes = new LazyDatabase(join(home.project, 'notes.db'), ['CREATE TABLE notes (text)'])
  home.defer(() => notes.close())
  const write = (bytes) => notes.transact((db) => db.exec(`INSERT INTO notes VALUES (zeroblob(${bytes}))`))
  notes.use((db) => db.exec('PRAGMA max_page_count = 4'))
  expect(() => write(100_000)).toThrow('disk is full')
  write(10)
  expect(notes.read((db) => db.prepare('SELECT * FROM notes').all())).toHaveLength(1)
})
