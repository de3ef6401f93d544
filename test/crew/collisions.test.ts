import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { CrewWindow } from '../support/crew-windows.ts'
import { scratch } from '../support/fixtures.ts'

async function pair() {
  const s = scratch()
  s.write('src/app.ts')
  s.write('src/other.ts')
  s.commit()
  s.git('branch', 'feature')
  const pid = await s.startDaemon()
  return { s, pid, one: await CrewWindow.open(s), two: await CrewWindow.open(s) }
}

const write = (window, file_path) => window.before('Write', { file_path, content: 'x' })

/** The crew's part of an ask. The guard may have an objection of its own. */
async function objection(decision) {
  const { verdict, line } = await decision
  return verdict === 'ask' ? line.split('Crew: ')[1] : undefined
}

test('a change to a locked path asks, naming the holder, however the path is reached', async () => {
  const { s, one, two } = await pair()
  await one.tool('acquire_lock', { path: 'src/app.ts', reason: 'a rewrite' })
  symlinkSync(join(s.project, 'src'), join(s.project, 'link'))
  const asks = { verdict: 'ask', line: expect.stringContaining(`src/app.ts is locked by ${one.address} ("a rewrite")`) }
  expect(await write(two, join(s.project, 'src/app.ts'))).toMatchObject(asks)
  expect(await write(two, join(s.project, 'link/app.ts'))).toMatchObject(asks)
  expect(await two.command('echo x > src/app.ts')).toMatchObject(asks)
  expect(await objection(two.command('rm -r src'))).toContain('is locked by')
  expect(await objection(two.command('mkdir -p src'))).toBeUndefined()
  expect((await write(two, join(s.project, 'src/other.ts'))).verdict).not.toBe('ask')
  expect((await write(one, join(s.project, 'src/app.ts'))).verdict).not.toBe('ask')
  await one.tool('release_lock', { path: join(s.project, 'link/app.ts') })
  expect((await write(two, join(s.project, 'src/app.ts'))).verdict).not.toBe('ask')
})

test('a lock holds though its taker made up a project', async () => {
  const { s, one, two } = await pair()
  await one.tool('acquire_lock', { path: 'src/app.ts', project: 'my-app' })
  expect(await objection(write(two, join(s.project, 'src/app.ts')))).toContain('is locked by')
})

test('a lock’s name counts as a path only when it looks like one', async () => {
  const { s, one, two } = await pair()
  for (const name of ['src', 'README.md']) await one.tool('acquire_lock', { name })
  expect((await write(two, join(s.project, 'README.md'))).verdict).toBe('ask')
  expect((await write(two, join(s.project, 'src/app.ts'))).verdict).not.toBe('ask')
})

test('a lock holds in every clone of a repository, and in no other project', async () => {
  const s = scratch()
  s.git('remote', 'add', 'origin', 'https://dev:hunter2@example.com/acme/app.git')
  for (const [folder, origin] of [
    ['clone', 'git@example.com:acme/app'],
    ['site', 'git@example.com:acme/site'],
  ]) {
    s.git('clone', '-q', '.', join(s.home, folder))
    s.git('-C', join(s.home, folder), 'remote', 'set-url', 'origin', origin)
  }
  await s.startDaemon()
  const { lock } = await (await CrewWindow.open(s)).tool('acquire_lock', { path: 'README.md' })
  expect(lock.project).toBe('example.com/acme/app')
  const editIn = async (folder) =>
    write(await CrewWindow.open(s, { root: join(s.home, folder) }), join(s.home, folder, 'README.md'))
  expect((await editIn('clone')).verdict).toBe('ask')
  expect((await editIn('site')).verdict).not.toBe('ask')
})

test('a person’s lock stops a lone window, also after the daemon has been restarted', async () => {
  const s = scratch()
  await s.json('crew', 'lock', 'README.md')
  await s.json('daemon', 'stop')
  await s.startDaemon()
  const lone = new CrewWindow(s)
  expect(await write(lone, join(s.project, 'README.md'))).toMatchObject({
    verdict: 'ask',
    line: expect.stringContaining('/console'),
  })
  await s.json('crew', 'unlock', 'README.md')
  expect((await write(lone, join(s.project, 'README.md'))).verdict).not.toBe('ask')
})

test('git may not sweep away another window’s unsaved edits', async () => {
  const { one, two } = await pair()
  await one.edit('src/app.ts')
  await one.finish(await one.command('mkdir -p src'))
  await two.edit('src/other.ts')
  const sweeping = [
    'git stash',
    'git stash push -m "list"',
    'git reset --hard',
    'git switch feature',
    'git checkout feature',
    'git checkout -- .',
    'git restore src',
    'git checkout -b mine',
    'git -C src stash',
    'cd src && git checkout feature app.ts',
    'git rebase --autostash feature',
  ]
  const harmless = [
    'git stash list',
    'git stash pop',
    'git checkout feature src/other.ts',
    'git stash push src/other.ts',
    'git reset HEAD',
    'git restore --staged .',
    'git checkout src/other.ts',
    'git clean -fd',
  ]
  for (const command of sweeping) {
    expect(await objection(two.command(command)), command).toContain(
      `the unsaved edits of ${one.address} in 1 file (src/app.ts)`,
    )
  }
  for (const command of harmless) expect(await objection(two.command(command)), command).toBeUndefined()
  expect(await two.command('git stash')).toMatchObject({ verdict: 'ask' })
})

test('a new file is in danger only from what takes untracked files', async () => {
  const { one, two } = await pair()
  await one.edit('new folder/é.ts')
  for (const command of ['git clean -fd', 'git stash -u'])
    expect(await objection(two.command(command))).toContain('new folder/é.ts')
  for (const command of ['git clean -nd', 'git stash', 'git reset --hard'])
    expect(await objection(two.command(command))).toBeUndefined()
})

test('edits stop counting once they are committed or their window is gone, and never in another work tree', async () => {
  const { s, one, two } = await pair()
  const stash = async (window = two) => objection(window.command('git stash'))
  await one.edit('src/app.ts')
  s.git('worktree', 'add', '-q', join(s.project, 'tree'), 'feature')
  const apart = await CrewWindow.open(s, { root: join(s.project, 'tree') })
  await apart.edit('src/app.ts')
  expect(await stash(apart)).toBeUndefined()
  s.git('commit', '-qam', 'Save')
  await two.edit('src/app.ts')
  expect(await stash()).toBeUndefined()
  await one.edit('src/other.ts')
  expect(await stash()).toBeDefined()
  await one.kill()
  expect(await stash()).toBeUndefined()
})

test('edits made while alone count, and outlive the daemon', async () => {
  const s = scratch()
  const pid = await s.startDaemon()
  const first = new CrewWindow(s)
  await first.edit('README.md')
  await first.stop('Done.')
  process.kill(pid, 'SIGKILL')
  await s.startDaemon()
  expect(await new CrewWindow(s).command('git stash')).toMatchObject({
    verdict: 'ask',
    line: expect.stringContaining('README.md'),
  })
})

test('editing what another window has just changed warns the model, once', async () => {
  const { one, two } = await pair()
  await one.edit('src/app.ts')
  const warned = await two.edit('src/app.ts')
  expect(warned.verdict).not.toBe('ask')
  expect(warned.context).toEqual([expect.stringContaining(`${one.address} changed src/app.ts`)])
  expect((await two.edit('src/app.ts')).context).toBeUndefined()
})

test('windows in different projects cost each other’s edits no trip, until a lock or an edit brings them together', async () => {
  const s = scratch()
  const root = join(s.home, 'site')
  s.git('clone', '-q', '.', root)
  await s.startDaemon()
  const [here, there] = [await CrewWindow.open(s), await CrewWindow.open(s, { root })]
  const makesTrip = async (window) =>
    (await window.watch()).snapshot.subscriptions.some(
      ({ event, traits }) => event === 'PreToolUse' && traits?.includes('writes'),
    )
  const trips = () => Promise.all([here, there].map(makesTrip))
  await here.edit('README.md')
  expect(await trips()).toEqual([false, false])
  expect(await objection(there.command(`git -C ${s.project} stash`))).toContain(here.address)

  await here.tool('acquire_lock', { path: 'README.md' })
  await expect.poll(trips).toEqual([true, true])
  expect(await objection(write(there, join(s.project, 'README.md')))).toContain('is locked by')
  await here.tool('release_lock', { path: 'README.md' })
  await expect.poll(trips).toEqual([false, false])

  await there.edit(join(s.project, 'new.ts'))
  await expect.poll(trips).toEqual([true, true])
  expect((await here.edit('new.ts')).context).toEqual([expect.stringContaining(there.address)])
})
