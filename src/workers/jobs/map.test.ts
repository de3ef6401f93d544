import { expect, test } from 'vitest'
import { scratch } from '../../../test/support/fixtures.ts'
import { runWorker } from '../../../test/support/workers.ts'

test('maps languages, packages, entry points, commands and the most changed files', async () => {
  const s = scratch()
  s.write('package.json', { name: 'shop', bin: 'cli.js', scripts: { test: 'x', other: 'y' } })
  s.write('pnpm-lock.yaml')
  s.write('engine/Cargo.toml', '[package]\nname = "engine"')
  s.write('engine/src/main.rs', 'a\nb')
  s.write('api/pyproject.toml', '[project]\nname = "api"\nscripts = { api = "api.run:main" }\n[tool.pytest]')
  s.write('api/src/api/run.py')
  s.write('Makefile', 'build:\n\tcc\ntest := 1\n')
  for (const lines of [3, 4, 5]) {
    s.write('src/café.ts', 'x\n'.repeat(lines))
    s.commit()
  }
  const map = await runWorker(s, 'map')
  expect(map).toMatchObject({ files: 9, lines: 9 })
  expect(map.languages[0]).toEqual({ name: 'TypeScript', files: 1, lines: 5 })
  expect(map.packages.map(({ name }) => name)).toEqual(['project', 'shop', 'api', 'engine'])
  expect(map.entry_points).toEqual(['cli.js', 'api/src/api/run.py', 'engine/src/main.rs'])
  expect(map.details).toContain(
    'Commands: make build, pnpm run test, pytest in api, cargo build in engine, cargo test in engine',
  )
  expect(map.most_changed[0]).toEqual({ file: 'src/café.ts', commits: 3 })
})

test('keeps to its token budget', async () => {
  const s = scratch()
  s.configure('[workers.map]\ntokens = 150')
  for (let at = 0; at < 100; at++) s.write(`packages/p${at}/package.json`, { main: 'i.js', scripts: { test: 'x' } })
  const map = await runWorker(s, 'map')
  expect(map.tokens).toBeLessThanOrEqual(150)
  expect(map.summary).toContain('100 packages')
  expect(map.packages.length).toBeLessThan(10)
})
