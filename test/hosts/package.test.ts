import { execFile } from 'node:child_process'
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { runClaude } from '../support/claude.ts'
import { configureCodex, exec, listHooks, runCodex, trustHooks } from '../support/codex.ts'
import { scratch } from '../support/fixtures.ts'
import { bash } from '../support/model.ts'
import { ROOT } from '../support/scratch.ts'

const SLOW_MS = 300_000
const outside = realpathSync(mkdtempSync(join(tmpdir(), 'gaffer package ')))
const source = join(outside, 'source')

const run = async (cwd, program, ...args) => (await promisify(execFile)(program, args, { cwd })).stdout
const npm = (cwd, ...args) => run(cwd, 'npm', ...args, '--prefer-offline', '--no-audit', '--no-fund')

/** A repository of the work tree as it is now. To pack the checkout itself would rebuild it under the other tests. */
beforeAll(async () => {
  const files = (await run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')).split('\0')
  for (const file of files.filter((each) => each && existsSync(join(ROOT, each))))
    cpSync(join(ROOT, file), join(source, file))
  const identity = ['-c', 'user.name=dev', '-c', 'user.email=dev@example.com', '-c', 'commit.gpgsign=false']
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'Save'],
  ])
    await run(source, 'git', ...identity, ...args)
})
afterAll(() => rmSync(outside, { recursive: true, force: true }))

function project() {
  const s = scratch()
  s.write('package.json', { scripts: { test: 'touch tested' } })
  s.commit()
  s.write('README.md', 'unsaved\n')
  s.configure('[room]\nenabled = false\n')
  const hook = `export default (gaffer: any) => gaffer.on('UserPromptSubmit', () => ({ context: 'From a hook.' }))`
  s.write(join(s.locations.config, 'hooks/mine.ts'), hook)
  return s
}

async function expectMainJob(s, command) {
  expect(await s.run(command, ['install', 'claude'])).toMatchObject({ status: 0, stderr: '' })
  const window = await runClaude(s, { plugins: [], script: [bash('npm test'), bash('git reset --hard')] })
  expect(existsSync(join(s.project, 'tested'))).toBe(true)
  expect(readFileSync(join(s.project, 'README.md'), 'utf8')).toBe('unsaved\n')
  expect(JSON.stringify(window.model.requests[0].messages)).toContain('From a hook.')
  expect((await s.run(command, ['log'])).stdout).toContain('git reset --hard')
}

test("from a tarball with no scripts it guards the real clients, and a move keeps Codex's trust", {
  timeout: SLOW_MS,
}, async () => {
  symlinkSync(join(ROOT, 'node_modules'), join(source, 'node_modules'))
  const tarball = (await npm(source, 'pack', '--silent')).trim().split('\n').at(-1)
  const [first, second] = ['first prefix', 'second prefix'].map((name) => join(outside, name))
  await npm(outside, 'install', '--global', '--prefix', first, '--ignore-scripts', join(source, tarball))
  const s = project()
  await expectMainJob(s, join(first, 'bin/gaffer'))

  configureCodex(s)
  await s.run(join(first, 'bin/gaffer'), ['install', 'codex'])
  await trustHooks(s)
  await s.run(join(first, 'bin/gaffer'), ['daemon', 'stop'])
  renameSync(first, second)
  await s.run(join(second, 'bin/gaffer'), ['install'])
  expect(new Set((await listHooks(s)).hooks.map(({ trustStatus }) => trustStatus))).toEqual(new Set(['trusted']))
  expect((await runCodex(s, { script: [exec('git reset --hard')] })).results[0]).toContain('gaffer approve')
})

test('a global install from a git URL, which npm would leave broken, stops with the way out', async () => {
  const install = npm(
    outside,
    'install',
    '--global',
    '--prefix',
    join(outside, 'broken'),
    `git+${pathToFileURL(source)}`,
  )
  await expect(install).rejects.toThrow('add --install-links')
})

test('from a git URL it builds itself, and guards the real client', { timeout: SLOW_MS }, async () => {
  const folder = join(outside, 'from git')
  mkdirSync(folder)
  await npm(folder, 'install', '--prefix', folder, `git+${pathToFileURL(source)}`)
  await expectMainJob(project(), join(folder, 'node_modules/.bin/gaffer'))
})
