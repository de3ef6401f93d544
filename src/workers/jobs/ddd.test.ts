import { expect, test } from 'vitest'
import { scratch } from '../../../test/support/fixtures.ts'
import { places, runWorker } from '../../../test/support/workers.ts'

function project(files) {
  const s = scratch()
  for (const [path, content] of Object.entries(files)) s.write(path, content)
  return s
}

test('finds cycles through extensions, index files, require, aliases and workspace packages', async () => {
  const s = project({
    'a.ts': "\uFEFF// first\r\nimport { b } from './b.js'\r\n",
    'b.ts': "export * from './ui'\nconst text = `\nimport './nothing'\n`",
    'ui/index.tsx': "const view = <p>don't</p>\nimport '../a'",
    'c.cjs': "const d = require('./d')",
    'd.js': "\n\nmodule.exports = { c: require('./c.cjs') }",
    'web/tsconfig.json': '{ /* note */ "extends": "absent", "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
    'web/src/e.ts': "import '@/f'",
    'web/src/f.ts': "import '@/e'",
    'x/package.json': { name: '@my/x', main: 'dist/index.js' },
    'x/src/index.ts': "import '@my/y'",
    'y/package.json': { name: '@my/y', exports: { '.': { import: './y.mjs' } } },
    'y/y.mjs': "import '@my/x'",
  })
  const report = await runWorker(s, 'ddd')
  expect(places(report)).toEqual(['cycle a.ts:2', 'cycle c.cjs:1', 'cycle web/src/e.ts:1', 'cycle x/src/index.ts:1'])
  expect(report.findings[0].message).toBe('Import cycle: a.ts:2 → b.ts:1 → ui/index.tsx:2 → a.ts')
})

test('types, lazy imports, comments and strings make no cycle', async () => {
  const s = project({
    'a.ts': "import './b'",
    'b.ts': `import type { A } from './a'
      import { type B } from './a'
      import type C = require('./a')
      // import './a'
      const text = "import './a'"
      const later = () => [import('./a'), require('./a')]`,
  })
  expect(await runWorker(s, 'ddd')).toMatchObject({ state: 'ok', imports: 6, cycles: 0 })
})

test('finds breaches of declared layers', async () => {
  const s = project({
    'domain/order.ts': "export {}\nimport type { Db } from '../infra/db'",
    'infra/db.ts': "import '../domain/order'",
    'ui/page.ts': "import '../domain/order'\nawait import('../infra/db')",
  })
  s.configure(`[workers.ddd]
    layers = [
      { name = "domain", paths = ["domain/"] },
      { name = "infra", paths = ["infra/**"] },
      { name = "ui", paths = ["ui/"], may_import = ["domain"] },
      { name = "typo", paths = ["nowhere/"] },
    ]`)
  const report = await runWorker(s, 'ddd')
  expect(places(report)).toEqual(['breach domain/order.ts:2', 'breach ui/page.ts:2'])
  expect(report.summary).toContain('The layer "typo" matches no file.')
})

test('a file that does not parse is named', async () => {
  const s = project({
    'a.ts': 'export {}',
    'broken.ts': "import {{{ from './a'",
    'deep.js': `require(${'('.repeat(50_000)}`,
  })
  expect(await runWorker(s, 'ddd')).toMatchObject({
    state: 'partial',
    summary: expect.stringMatching(/2 files.*broken/),
  })
})
