import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from '../../../test/support/fixtures.ts'
import { GITHUB_TOKEN, PASSWORD, places, runWorker } from '../../../test/support/workers.ts'

test('finds secrets in every unignored text file, and stores none of them', async () => {
  const s = scratch()
  s.write('.gitignore', 'ignored/\n')
  s.write('ignored/key.txt', GITHUB_TOKEN)
  s.write('café notes/no extension', `\uFEFFone\r\ntwo\r\n${GITHUB_TOKEN}\r\n`)
  s.commit()
  s.write('untracked.py', `import os\nPASSWORD = "${PASSWORD}"\neval(text)\n`)
  s.write('binary.dat', `\0${GITHUB_TOKEN}`)
  writeFileSync(join(s.project, 'wide.ps1'), `\uFEFF$t = "${GITHUB_TOKEN}"`, 'utf16le')
  symlinkSync(s.write(join(s.home, 'outside.txt'), GITHUB_TOKEN), join(s.project, 'link.txt'))

  expect(places(await runWorker(s, 'security'))).toEqual([
    'secret café notes/no extension:3',
    'secret untracked.py:2',
    'secret wide.ps1:1',
    'eval untracked.py:3',
  ])
  const stored = readdirSync(s.locations.state, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
  expect(stored.join()).toContain('untracked.py')
  for (const secret of [GITHUB_TOKEN, PASSWORD]) expect(stored.join()).not.toContain(secret)
})

test('reads again only what changed, and a baseline holds when lines move', async () => {
  const s = scratch()
  s.write('old.txt', GITHUB_TOKEN)
  s.write('gone.js', 'eval(code)')
  expect(await runWorker(s, 'security', '--baseline')).toMatchObject({ state: 'ok', read: 3, baselined: 2 })
  expect(await runWorker(s, 'security')).toMatchObject({ files: 3, read: 0 })

  s.write('old.txt', `moved\n${GITHUB_TOKEN}\n${GITHUB_TOKEN}b`)
  rmSync(join(s.project, 'gone.js'))
  const report = await runWorker(s, 'security')
  expect(report).toMatchObject({ files: 2, read: 1, baselined: 1 })
  expect(places(report)).toEqual(['secret old.txt:3'])
})

test('outside git it follows .gitignore files and workers.ignore', async () => {
  const s = scratch()
  rmSync(join(s.project, '.git'), { recursive: true })
  s.configure('[workers]\nignore = ["fixtures/"]')
  s.write('.gitignore', '*.log\n')
  s.write('sub/.gitignore', '!kept.log\n/local\n')
  const names = ['a.log', 'sub/kept.log', 'sub/local/a', 'local/a', 'node_modules/a', 'test/fixtures/a']
  for (const name of names) s.write(name, GITHUB_TOKEN)
  execFileSync('mkfifo', [join(s.project, 'pipe')])
  expect(places(await runWorker(s, 'security'))).toEqual(['secret local/a:1', 'secret sub/kept.log:1'])
})

test('a file too large to read makes the result partial', async () => {
  const s = scratch()
  s.write('dump.sql', 'a\n'.repeat(2_200_000))
  expect(await runWorker(s, 'security')).toMatchObject({
    state: 'partial',
    summary: expect.stringContaining('dump.sql'),
  })
})

test.runIf(process.platform === 'linux')('a file whose name is not UTF-8 is owned up to', async () => {
  const s = scratch()
  await s.run('sh', ['-c', 'echo text > "$(printf "caf\\351.js")"'])
  expect(await runWorker(s, 'security')).toMatchObject({ state: 'partial', summary: expect.stringContaining('caf') })
})
