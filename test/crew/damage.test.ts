import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { dirname } from 'node:path'
import Sqlite from 'libsql'
import { expect, test } from 'vitest'
import { crewFolder, databasePath } from '../../src/crew/machine/binding.ts'
import { CrewWindow } from '../support/crew-windows.ts'
import { scratch } from '../support/fixtures.ts'
import { CLI } from '../support/scratch.ts'

const PAGE_BYTES = 4096
const LARGE = 'word '.repeat(200_000)

async function pair(s = scratch()) {
  await s.startDaemon()
  return { s, path: databasePath(s.locations), one: await CrewWindow.open(s), two: await CrewWindow.open(s) }
}

/** A message that is acknowledged now is still there for the next daemon. */
async function expectDelivery(s, from, to) {
  await expect.poll(() => from.tool('post_message', { to: to.address, body: 'After' })).toHaveProperty('id')
  await s.json('daemon', 'stop')
  await s.startDaemon()
  expect((await to.tool('read_messages', { latest: true, limit: 1 })).messages).toMatchObject([{ body: 'After' }])
}

test.each([
  ['the store', (path) => path],
  ['the crew’s whole folder', dirname],
])('when %s is deleted, a new store is begun', async (_, chosen) => {
  const { s, path, one, two } = await pair()
  rmSync(chosen(path), { recursive: true })
  await expectDelivery(s, one, two)
})

test('a store that goes corrupt while open is set aside', async () => {
  const { s, path, one, two } = await pair()
  // More than SQLite keeps in memory.
  for (let count = 0; count < 4; count++) await one.tool('post_message', { to: two.address, body: LARGE })
  for (const file of [path, `${path}-wal`]) writeFileSync(file, Buffer.alloc(statSync(file).size, 7), { flag: 'r+' })
  await expect(two.tool('read_messages')).rejects.toThrow("The crew's store was corrupt")
  await expectDelivery(s, one, two)
  expect(readdirSync(dirname(path)).join()).toContain('crew.db.corrupt-')
})

test('so is one whose damage shows only after it has been opened', async () => {
  const { s, path, one, two } = await pair()
  await s.json('daemon', 'stop')
  const db = new Sqlite(path)
  const { rootpage } = db.prepare("select rootpage from sqlite_schema where name = 'windows'").get()
  db.exec('PRAGMA wal_checkpoint(TRUNCATE)')
  db.close()
  const file = await open(path, 'r+')
  await file.write(Buffer.alloc(PAGE_BYTES, 7), 0, PAGE_BYTES, (rootpage - 1) * PAGE_BYTES)
  await file.close()
  await s.startDaemon()
  await expectDelivery(s, one, two)
})

test('a write that finds no room is refused, and spoils neither earlier nor later ones', async () => {
  const s = scratch()
  const limited = ['-c', 'ulimit -f 3000; exec "$@"', 'bash', process.execPath, CLI, 'daemon', 'start']
  expect((await s.run('bash', limited)).status).toBe(0)
  const { one, two } = await pair(s)
  const post = () => one.tool('post_message', { to: two.address, body: LARGE })
  const sent = await Promise.allSettled(Array.from({ length: 5 }, post))
  const acknowledged = sent.filter(({ status }) => status === 'fulfilled').length
  expect(acknowledged).toBeOneOf([1, 2, 3])
  await expectDelivery(s, one, two)
  expect(await two.tool('whoami')).toMatchObject({ unread: acknowledged + 1 })
})

test('with nowhere to write, unsaved edits are still protected', async () => {
  const s = scratch()
  s.write(crewFolder(s.locations), 'A file, where the folder should be.')
  await s.startDaemon()
  const [one, two] = [new CrewWindow(s), new CrewWindow(s)]
  await one.edit('README.md')
  await one.stop('Done.')
  expect(await two.command('git stash')).toMatchObject({ verdict: 'ask', line: expect.stringContaining('README.md') })
})
