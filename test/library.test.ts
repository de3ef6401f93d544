import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from './support/fixtures.ts'
import { ROOT } from './support/scratch.ts'

const manualBlocks = () =>
  [...readFileSync(join(ROOT, 'docs/library.md'), 'utf8').matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code)

/** A project with the built package in its `node_modules`. */
function consumer() {
  const s = scratch()
  s.write('package.json', { name: 'consumer', type: 'module' })
  const installed = join(s.project, 'node_modules/gaffer-hooks')
  mkdirSync(installed, { recursive: true })
  for (const part of ['package.json', 'dist']) cpSync(join(ROOT, part), join(installed, part), { recursive: true })
  symlinkSync(join(ROOT, 'node_modules/@types'), join(s.project, 'node_modules/@types'))
  return s
}

test("the manual's example runs as an ES module, with no daemon", async () => {
  const s = consumer()
  const [hooks] = manualBlocks()
  expect(await s.run('node', [s.write('hooks.mjs', hooks)])).toEqual({
    status: 0,
    stdout: 'true\nfalse Lock files are generated.\nask\n',
    stderr: '',
  })
  expect(existsSync(s.locations.socket)).toBe(false)
})

test('`require` and `import` give the same things', async () => {
  const s = consumer()
  const script = `const required = require('gaffer-hooks')
    import('gaffer-hooks').then((imported) => console.log(JSON.stringify(Object.keys(required).filter((name) => imported[name] === required[name]))))`
  const names = JSON.parse((await s.run('node', [s.write('both.cjs', script)])).stdout)
  const factories = ['Health', 'Ddd', 'Security', 'Cache', 'Progress', 'Map', 'Audit', 'Consolidate', 'Reflexion']
  const classes = ['HookEvent', 'HookPriority', 'HookRegistry', 'HookExecutor', 'WorkerManager', 'WORKER_CONFIGS']
  expect(names).toEqual(expect.arrayContaining([...classes, ...factories.map((name) => `create${name}Worker`)]))
})

test('the types check in both module systems, catch mistakes, and fit the examples', async () => {
  const s = consumer()
  const source = `import { HookEvent, HookExecutor, HookPriority, HookRegistry, WorkerManager, createHealthWorker } from 'gaffer-hooks'
    const registry = new HookRegistry()
    registry.register(HookEvent.PreEdit, async (context) => ({ success: context.file.path !== '' }), HookPriority.High, { name: 'x' })
    registry.register('PreCompact', ({ payload }) => void payload)
    // @ts-expect-error an edit has no command
    registry.register('PreEdit', ({ command }) => void command)
    // @ts-expect-error there is no such verdict
    registry.register('PreEdit', () => ({ verdict: 'block' }))
    export const done: Promise<{ success: boolean }> = new HookExecutor(registry).preEdit('a', 'modify')
    new WorkerManager('.').register('health', createHealthWorker('.'))`
  s.write('use.mts', source)
  s.write('use.cts', source)
  cpSync(join(ROOT, 'examples'), join(s.project, 'examples'), { recursive: true })
  s.write('tsconfig.json', {
    compilerOptions: {
      module: 'node16',
      target: 'es2022',
      lib: ['es2022'],
      types: ['node'],
      strict: true,
      noEmit: true,
    },
  })
  expect(await s.run('tsc', ['-p', '.'])).toMatchObject({ status: 0, stdout: '' })
})
