import { expect, test } from 'vitest'
import { analyse } from '../shell/analyse.ts'
import { workloadOf } from './workload.ts'

function workload(command, { root = '/p', cwd = root, project = '/p' } = {}) {
  return workloadOf(analyse(command, { cwd, home: '/home/dev' }).parts, project, { root, cwd })
}

test.each([
  ['npm test', 'npm test 2>&1 | tail -20', 'key'],
  ['pytest tests/a.py', 'pytest tests/b.py -x', 'family'],
  ['cargo build', 'cargo build --release', 'family'],
  ['cargo build', 'cargo test', 'nothing'],
  ['cd api && npm test', 'cd web && npm test', 'nothing'],
])('%s and %s share: %s', (one, other, expected) => {
  const [a, b] = [workload(one), workload(other)]
  expect(a.key === b.key ? 'key' : a.family === b.family ? 'family' : 'nothing').toBe(expected)
})

test('work is the same in another work tree, and other in another project or folder', () => {
  const { key } = workload('cd /p/api && npm test')
  expect(workload('cd /tree/api && npm test', { root: '/tree' }).key).toBe(key)
  expect(workload('cd /q/api && npm test', { root: '/q', project: '/q' }).key).not.toBe(key)
  expect(workload('npm test', { cwd: '/p/api' }).key).not.toBe(workload('npm test').key)
})

test.each([
  ['npm test -- --watch', true],
  ['npm run test:watch', true],
  ['npm test -- --watchAll=false', false],
  ['npm test -- watcher.test.ts', false],
])('%s never ends: %s', (command, isEndless) => {
  expect(workload(command).isEndless).toBe(isEndless)
})
