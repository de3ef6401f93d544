import { chmodSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { clientEnv } from '../support/claude.ts'
import { configureCodex, trustHooks } from '../support/codex.ts'
import { scratch } from '../support/fixtures.ts'
import { startModel } from '../support/model.ts'

async function doctor(s) {
  const model = await startModel(s)
  const { status, stdout } = await s.gaffer(['doctor', '--json'], { env: clientEnv(model) })
  expect(model.requests).toEqual([])
  const { problems, checks } = JSON.parse(stdout)
  expect(status).toBe(problems.length > 0 ? 1 : 0)
  return { checks, problems: problems.map(({ check, problem, fix }) => `${check}: ${problem} ${fix}`) }
}

const saying = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern))

test('all is well once every host is installed and Codex has been told to trust', async () => {
  const s = scratch()
  configureCodex(s)
  expect((await doctor(s)).problems).toEqual(saying(/installed in no coding agent.*gaffer install/))
  for (const host of ['claude', 'codex', 'antigravity']) await s.json('install', host)
  expect((await doctor(s)).problems).toEqual(saying(/^codex: Codex skips 8 hooks.*\/hooks/))
  await trustHooks(s)
  const { problems, checks } = await doctor(s)
  expect(problems).toEqual([])
  expect(checks.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['daemon', 'jev', 'claude', 'codex', 'antigravity']),
  )
  expect((await s.gaffer(['crew', 'status'])).stdout).not.toMatch(/claude|codex|antigravity/)
  expect(await s.json('log')).toEqual([])
})

test('each path is found broken when the launcher has gone, and an install mends them', async () => {
  const s = scratch()
  configureCodex(s)
  for (const host of ['claude', 'codex', 'antigravity']) await s.json('install', host, '--hooks')
  await trustHooks(s)
  rmSync(join(s.locations.state, 'bin/gaffer-launcher'))
  const broken = (await doctor(s)).problems.filter((problem) => problem.includes('does not work'))
  expect(broken).toEqual(saying(/^claude:.*gaffer install/, /^codex:.*gaffer install/, /^antigravity:.*did not refuse/))
  await s.json('install')
  expect((await doctor(s)).problems).toEqual([])
})

test.each([
  [{ enabledPlugins: { 'gaffer@skills-dir': false } }, /does not load Gaffer's mod.*--hooks/],
  [{ disableAllHooks: true }, /disableAllHooks/],
])('the mod is found idle under %j', async (settings, pattern) => {
  const s = scratch()
  s.write(join(s.home, '.claude/settings.json'), settings)
  await s.json('install', 'claude')
  expect((await doctor(s)).problems).toEqual(saying(pattern))
})

test('it names a settings file that keeps the settings hooks from allowing anything', async () => {
  const s = scratch()
  await s.json('install', 'claude', '--hooks')
  s.write('.claude/settings.local.json', '{"permissions": {},}')
  expect((await doctor(s)).problems).toEqual(saying(/settings\.local\.json is not plain JSON/))
})

test('it names a mistake in the config, untrusted and failing hooks, open folders and a damaged login', async () => {
  const s = scratch()
  await s.json('install', 'antigravity')
  s.configure('[daemon]\nidle_seconds = "soon"\n')
  s.write('.gaffer/hooks/theirs.ts', 'export default () => {}\n')
  s.write(join(s.locations.config, 'credentials.json'), '{', 0o600)
  s.write(join(s.locations.config, 'hooks/broken.ts'), 'export default (\n')
  chmodSync(s.locations.state, 0o755)
  expect((await doctor(s)).problems).toEqual(
    expect.arrayContaining(
      saying(
        /^permissions:.*chmod 700/,
        /^config:.*config.toml:2/,
        /^config:.*hooks is ignored.*gaffer trust/,
        /broken\.ts/,
        /^jev:.*gaffer login/,
      ),
    ),
  )
})

test.each(['credentials.json', 'credentials-team.json'])('it names a %s that others can read', async (name) => {
  const s = scratch()
  s.write(join(s.locations.config, name), '{}', 0o644)
  expect((await doctor(s)).problems).toContainEqual(expect.stringMatching(`^permissions:.*chmod 600 .*${name}`))
})

test('no host is blamed for a daemon that has hung', async () => {
  const s = scratch()
  await s.json('install', 'antigravity')
  process.kill(await s.startDaemon(), 'SIGSTOP')
  expect((await doctor(s)).problems).toEqual(saying(/^daemon:.*hung/))
})
