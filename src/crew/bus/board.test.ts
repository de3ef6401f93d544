import { expect, test } from 'vitest'
import { onBothStores } from '../../../test/support/crew.ts'
import { MINUTE } from '../../core/units.ts'
import { LIMITS } from '../limits.ts'

const conflict = { code: 'conflict' }
const mail = async (window) => (await window('read_messages', {})).messages.map(({ body }) => body)

onBothStores((newTeam) => {
  async function pair() {
    const team = await newTeam()
    return {
      team,
      one: await team.open('ann/one', { project: 'app' }),
      two: await team.open('ann/two', { project: 'app' }),
    }
  }

  test('a key that is made up is never one that somebody chose', async () => {
    const { one } = await pair()
    const { task } = await one('create_task', { title: 'First' })
    const number = Number(task.key.replace('task-', ''))
    for (const ahead of [6, 7]) await one('create_task', { key: `task-${number + ahead}`, title: 'Chosen' })
    expect((await one('create_task', { title: 'Last' })).task.key).toBe(`task-${number + 8}`)
  })

  test('claims and locks belong to a window, not to its agent', async () => {
    const { one, two } = await pair()
    await one('create_task', { key: 'k', title: 'A task' })
    expect(await one('claim_task', { key: 'k' })).toMatchObject({ claimed: true })
    expect(await two('claim_task', { key: 'k' })).toMatchObject({ claimed: false, task: { holder: 'ann/one' } })
    for (const tool of ['renew_task_lease', 'release_task', 'complete_task'])
      await expect(two(tool, { key: 'k' })).rejects.toMatchObject(conflict)
    await one('acquire_lock', { name: 'db' })
    expect(await two('acquire_lock', { name: 'db' })).toMatchObject({ acquired: false, lock: { holder: 'ann/one' } })
    await expect(two('release_lock', { name: 'db' })).rejects.toMatchObject(conflict)
    await one('release_task', { key: 'k' })
    await one('release_lock', { name: 'db' })
    expect(await two('claim_task', { key: 'k' })).toMatchObject({ claimed: true })
    expect(await two('acquire_lock', { name: 'db' })).toMatchObject({ acquired: true })
  })

  test('a race has one winner', async () => {
    const { team, one } = await pair()
    const racers = await Promise.all(Array.from({ length: 12 }, (_, index) => team.open(`bob/w${index}`)))
    const race = (tool, args) =>
      Promise.all(racers.map((racer, index) => racer(tool, args(index)).catch((error) => error)))
    for (const key of ['a', 'b', 'c', 'd']) await one('create_task', { key, title: key })
    expect((await race('claim_task', () => ({ key: 'a' }))).filter(({ claimed }) => claimed)).toHaveLength(1)
    const next = (await race('claim_next_task', () => ({}))).filter(({ claimed }) => claimed)
    expect(next.map(({ task }) => task.key).sort()).toEqual(['b', 'c', 'd'])
    const locks = await race('acquire_lock', (index) => ({ path: index % 2 ? 'src' : 'src/app.ts' }))
    expect(locks.filter(({ acquired }) => acquired)).toHaveLength(1)
    const notes = await race('set_note', () => ({ key: 'n', value: 'v', expected_version: 0 }))
    expect(notes.filter(({ version }) => version)).toHaveLength(1)
  })

  test('a task waits for what it depends on, and its creator hears when it is done', async () => {
    const { one, two } = await pair()
    await one('create_task', { key: 'low', title: 'Later', priority: -1 })
    await one('create_task', { key: 'build', title: 'Build' })
    await one('create_task', { key: 'ship', title: 'Ship', priority: 9, depends_on: '["build"]' })
    await expect(one('create_task', { title: 'x', depends_on: ['nothing'] })).rejects.toMatchObject({
      code: 'not_found',
    })
    expect((await one('list_tasks', { status: 'blocked' })).tasks).toMatchObject([{ key: 'ship', status: 'blocked' }])
    expect(await two('claim_task', { key: 'ship' })).toMatchObject({ reason: 'It waits for task "build".' })
    expect(await two('claim_next_task', {})).toMatchObject({ task: { key: 'build' } })
    await two('complete_task', { key: 'build', result: 'green' })
    expect(await two('claim_next_task', {})).toMatchObject({ task: { key: 'ship' } })
    expect(await one('get_task', { key: 'build' })).toMatchObject({ task: { status: 'done', result: 'green' } })
    expect(await mail(one)).toEqual(['ann/two completed task "build".'])
    const { next } = await one('list_tasks', { limit: 1 })
    expect((await one('list_tasks', { after: next })).tasks).toMatchObject([{ key: 'ship' }])
  })

  test('the next task comes from the window’s own project', async () => {
    const { team, one } = await pair()
    const stranger = await team.open('ann/other', { project: 'site' })
    await one('create_task', { title: 'For the app' })
    expect(await stranger('claim_next_task', {})).toEqual({
      claimed: false,
      reason: 'Only other projects have a free task.',
    })
    expect(await stranger('claim_next_task', { any_project: true })).toMatchObject({ claimed: true })
  })

  test.each([true, false])('expiry frees a task and a lock, and tells their holder (swept: %s)', async (swept) => {
    const { team, one, two } = await pair()
    for (const key of ['k', 'kept']) await one('create_task', { key, title: key })
    for (const key of ['k', 'kept']) await one('claim_task', { key, lease_seconds: 60 })
    await one('renew_task_lease', { key: 'kept' })
    await one('acquire_lock', { name: 'db', ttl_seconds: 60 })
    team.advance(2 * MINUTE)
    if (swept) await team.bus.sweep()
    expect(await two('claim_next_task', {})).toMatchObject({ task: { key: 'k' } })
    expect(await two('claim_next_task', {})).toMatchObject({ claimed: false })
    expect(await two('acquire_lock', { name: 'db' })).toMatchObject({ acquired: true })
    expect(await mail(one)).toEqual(['Your lease on task "k" ran out.', 'Your lock on "db" expired.'])
    await expect(one('complete_task', { key: 'k' })).rejects.toMatchObject(conflict)
  })

  test.each(['closes', 'falls silent'])('a window that %s frees what it holds', async (fate) => {
    const { team, one, two } = await pair()
    await one('create_task', { key: 'k', title: 'A task' })
    await one('claim_task', { key: 'k', lease_seconds: 3600 })
    await one('acquire_lock', { path: 'src', ttl_seconds: 3600 })
    if (fate === 'closes') await one('close_window', {})
    else team.advance(11 * MINUTE)
    await team.bus.sweep()
    expect(await two('team_digest', {})).toMatchObject({
      windows: [{ address: 'ann/two' }],
      tasks: [{ status: 'open' }],
      locks: [],
    })
  })

  test('paths overlap by whole names, within a project; a name is held across projects', async () => {
    const { one, two } = await pair()
    await one('acquire_lock', { path: './src/app/' })
    await one('acquire_lock', { name: 'db' })
    const gets = async (args) => (await two('acquire_lock', args)).acquired
    for (const path of ['src/app', 'src/app/x.ts', 'src', '.', 'lib/../src/app'])
      expect(await gets({ path })).toBe(false)
    expect(await gets({ name: 'db', project: 'site' })).toBe(false)
    expect(await gets({ name: 'db/replica' })).toBe(true)
    expect(await gets({ path: 'src/apple' })).toBe(true)
    expect(await gets({ path: 'src/app', project: 'site' })).toBe(true)
  })

  test('keys whose parts would join to the same text stay apart', async () => {
    const { team, one, two } = await pair()
    expect(await one('acquire_lock', { project: 'a/b', path: 'c' })).toMatchObject({ acquired: true })
    expect(await two('acquire_lock', { project: 'a', path: 'b/c' })).toMatchObject({ acquired: true })
    await expect(team.open('ann/a')).resolves.toBeDefined()
    const slashed = { key: 'k', name: 'a/b', host: 'claude', credential: one.credential }
    await expect(team.agent('ann')('register_window', slashed)).rejects.toMatchObject({ code: 'invalid' })
  })

  test('notes keep their history, and compare before they set', async () => {
    const { one, two } = await pair()
    await one('set_note', { key: 'db/port', value: 'first', expected_version: 0 })
    await two('set_note', { key: 'db/port', value: 'second', expected_version: 1 })
    await expect(one('set_note', { key: 'db/port', value: 'stale', expected_version: 1 })).rejects.toThrow(
      'is at version 2, by ann/two',
    )
    expect(await one('get_note', { key: 'db/port' })).toMatchObject({
      value: 'second',
      history: [{ version: 2 }, { by: 'ann/one' }],
    })
    await one('set_note', { key: 'dbx', value: 'other' })
    expect((await one('list_notes', { prefix: 'db/' })).notes).toMatchObject([{ key: 'db/port', preview: 'second' }])
    expect((await one('list_notes', { prefix: 'db_' })).notes).toEqual([])
    expect((await one('search_notes', { query: 'port second' })).notes).toHaveLength(1)
    expect((await one('search_notes', { query: 'first' })).notes).toEqual([])

    await two('delete_note', { key: 'db/port' })
    await expect(one('get_note', { key: 'db/port' })).rejects.toThrow('was deleted by ann/two')
    expect((await one('list_notes', {})).notes).toMatchObject([{ key: 'dbx' }])
    expect(await one('get_note', { key: 'db/port', version: 1 })).toMatchObject({ value: 'first' })
    expect(await one('set_note', { key: 'db/port', value: 'again', expected_version: 0 })).toMatchObject({ version: 4 })
  })

  test('a note keeps a bounded number of versions', async () => {
    const { one } = await pair()
    for (let turn = 0; turn < LIMITS.noteVersions + 2; turn++) await one('set_note', { key: 'k', value: `v${turn}` })
    expect((await one('get_note', { key: 'k' })).history).toHaveLength(LIMITS.noteVersions)
  })
})
