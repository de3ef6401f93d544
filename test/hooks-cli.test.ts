import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { HookEvent } from '../src/hooks/events.ts'
import { scratch } from './support/fixtures.ts'
import { ALLOWED, hook, withHooks } from './support/hooks.ts'
import { WireWindow } from './support/window.ts'

test('`hooks new` writes a hook that is live, type-checks where it lies, and answers the test it suggests', async () => {
  const s = scratch()
  const { stdout } = await s.gaffer(['hooks', 'new', 'first'])
  expect(stdout).toContain("gaffer hooks test PreCommand 'echo forbidden-example'")
  await s.json('hooks', 'new', 'second', '--event', 'PreEdit')
  expect(await s.run('tsc', ['-p', join(s.locations.config, 'hooks')])).toMatchObject({ status: 0, stdout: '' })
  expect(await s.json('hooks', 'test', 'PreCommand', 'echo forbidden-example')).toMatchObject({
    verdict: 'deny',
    source: 'hooks/first.ts',
  })
  expect((await s.json('hooks', 'test', 'PreEdit', 'example.forbidden')).verdict).toBe('deny')
  expect((await new WireWindow(s).command(ALLOWED)).verdict).toBe('allow')
})

test('`hooks new` overwrites nothing, refuses odd names, and does not trust a project for the user', async () => {
  const s = scratch()
  const { path } = await s.json('hooks', 'new', 'team', '--project')
  expect(path).toBe(join(s.project, '.gaffer/hooks/team.ts'))
  expect(existsSync(join(s.project, '.gaffer/hooks/tsconfig.json'))).toBe(false)
  s.write(path, 'mine')
  for (const [args, why] of [
    [['team', '--project'], 'exists already'],
    [['../escape'], 'letters, digits'],
    [['x', '--event', 'Nope'], 'no event named Nope'],
  ]) {
    expect(await s.gaffer(['hooks', 'new', ...args])).toMatchObject({ status: 1, stderr: expect.stringContaining(why) })
  }
  expect(readFileSync(path, 'utf8')).toBe('mine')
  expect((await s.gaffer(['hooks', 'test', 'PreCommand', 'ls'])).stderr).toContain('gaffer trust')
})

test('`hooks list` shows timings and errors, with control characters disarmed', async () => {
  const { s, window } = await withHooks({
    'a.ts': hook(`gaffer.on('PreCommand', () => { throw new Error('Oops\\u001b[2J') })`),
    'b.ts': 'export default 1',
  })
  await window.command(ALLOWED)
  await window.command(ALLOWED)
  const { stdout } = await s.gaffer(['hooks', 'list'])
  expect(stdout).toMatch(/hooks\/a\.ts +PreCommand +ready +2 +[\d.]+ ms +[\d.]+ ms +2 errors: Oops\\u001b/)
  expect(stdout).toMatch(/hooks\/b\.ts +failed to load/)
  expect(stdout).toContain('default export must be a function')
})

test('`hooks test` replays a recorded call on a fresh copy, and leaves the live hook and the journal alone', async () => {
  const body = `let n = 0
    gaffer.on('PreCommand', ({ command }) => { console.log('saw', command.parts[0].argv[0]); return { context: String(++n) } })
    gaffer.on('PreCommand', async () => { await new Promise((r) => setTimeout(r, 100)); gaffer.tell('Behind.') }, { priority: 1 })`
  const { s, window } = await withHooks({ 'a.ts': hook(body) })
  const { id } = await window.command(ALLOWED)
  expect(await s.json('hooks', 'test', id)).toMatchObject({
    verdict: 'allow',
    context: ['1'],
    printed: 'saw cat\n',
    told: ['hooks/a.ts: Behind.'],
  })
  expect((await window.command(ALLOWED)).context).toEqual(['2'])
  expect(await s.json('log')).toHaveLength(2)
})

test('`hooks test` can make each event by hand', async () => {
  const events = [...Object.keys(HookEvent), 'Notification']
  const { s } = await withHooks({
    'a.ts': hook(`for (const name of ${JSON.stringify(events)}) gaffer.on(name, ({ event }) => ({ context: event }))`),
  })
  const rehearse = (event) =>
    s.call('hooks.test', { root: s.project, cwd: s.project, mode: 'default', event, subject: '' })
  for (const event of events) expect((await rehearse(event)).context).toContain(event)
})

test('`hooks test` passes on its options, and fails when a hook does or its arguments are wrong', async () => {
  const { s } = await withHooks({
    'a.ts': hook(
      `gaffer.on('PostToolUseFailure', ({ tool, result }) => { throw new Error(tool.input.url + ' ' + result.output) })`,
    ),
  })
  const args = ['PostToolUse', '--tool', 'WebFetch', '--input', '{"url":"here"}', '--output', 'gone', '--failed']
  expect(await s.gaffer(['hooks', 'test', ...args])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/failed +hooks\/a\.ts: here gone/),
  })
  expect((await s.gaffer(['hooks', 'test', 'Stop', '--input', '[]'])).stderr).toContain('must be a JSON object')
  expect((await s.gaffer(['hooks', 'test', 'nothing'])).stderr).toContain('neither an event')
})
