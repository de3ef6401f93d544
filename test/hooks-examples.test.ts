import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ALLOWED, withHooks } from './support/hooks.ts'
import { startJevServer } from './support/jev-server.ts'
import { ROOT } from './support/scratch.ts'

const example = (name) => withHooks({ [name]: readFileSync(join(ROOT, 'examples', name), 'utf8') })

test('generated-files', async () => {
  const { s, window } = await example('generated-files.ts')
  const edit = (name) => window.before('Edit', { file_path: join(s.project, name) })
  expect(await edit('package-lock.json')).toMatchObject({
    verdict: 'deny',
    line: expect.stringContaining('npm install'),
  })
  expect((await edit('package.json')).verdict).not.toBe('deny')
})

test('stop-retrying', async () => {
  const { s, window } = await example('stop-retrying.ts')
  for (const _ of [1, 2, 3]) {
    const call = await window.command(ALLOWED)
    expect(call.verdict).toBe('allow')
    await window.finish(call, { ok: false })
  }
  expect((await window.command(ALLOWED)).line).toContain('failed 3 times in a row')
  await window.finish(await window.before('Edit', { file_path: join(s.project, 'README.md') }))
  expect((await window.command(ALLOWED)).verdict).toBe('allow')
})

test('use-pnpm', async () => {
  const { s, window } = await example('use-pnpm.ts')
  expect((await window.command('npm run lint')).input).toBeUndefined()
  s.write('pnpm-lock.yaml')
  expect((await window.command('npm run lint')).input).toEqual({ command: 'pnpm run lint' })
})

test('recent-work', async () => {
  const { s, window } = await example('recent-work.ts')
  s.write('draft.md')
  const { context } = await window.decide({ name: 'SessionStart', source: 'startup' })
  expect(context).toContainEqual(expect.stringMatching(/Save\n.*\?\? draft\.md/s))
})

test('weakened-tests', async () => {
  const { s, window } = await example('weakened-tests.ts')
  const jev = await startJevServer({ answers: { weakens: 0.9 } })
  s.defer(() => jev.close())
  jev.logIn(s.locations)
  const edit = (name) =>
    window.before('Edit', { file_path: join(s.project, name), old_string: 'it(', new_string: 'it.skip(' })
  await expect.poll(async () => (await edit('app.test.ts')).verdict).toBe('ask')
  expect((await edit('app.ts')).verdict).not.toBe('ask')
  expect(jev.requests.map(({ state }) => state)).toEqual([{ before: 'it(', after: 'it.skip(' }])
})

test("the manual's first hook", async () => {
  const [, source] = readFileSync(join(ROOT, 'docs/hooks.md'), 'utf8').match(/```ts\n(.*?)```/s)
  const { window } = await withHooks({ 'no-publish.ts': source })
  await window.command('npm publish')
  expect((await window.command('cd . && npm publish')).line).toContain('Attempt 2')
  expect((await window.command('echo npm publish')).verdict).not.toBe('deny')
})
