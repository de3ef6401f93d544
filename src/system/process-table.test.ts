import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { describe, expect, onTestFinished, test } from 'vitest'
import { commandLineOf, listFromPs, listProcesses, parsePs } from './process-table.ts'

const MB = 1024 ** 2

async function startChild(code: string) {
  const child = spawn(process.execPath, ['-e', `${code}; console.log(); process.stdin.resume()`], { detached: true })
  onTestFinished(() => void child.kill())
  await once(child.stdout, 'data')
  return child
}

describe.each([
  ['this platform', listProcesses],
  ['ps', listFromPs],
])('the table from %s', (_, list) => {
  test('gives a process its parent, group, name, memory and start', async () => {
    const before = Date.now()
    const { pid } = await startChild("process.title = 'a) b (c'; globalThis.kept = Buffer.alloc(200 * 2 ** 20, 1)")
    const [found, ...others] = await list((candidate) => candidate === pid)
    expect(others).toEqual([])
    expect(found).toMatchObject({ pid, ppid: process.pid, group: pid, name: 'a) b (c' })
    expect(found?.rssBytes).toBeGreaterThan(200 * MB)
    expect(found?.rssBytes).toBeLessThan(320 * MB)
    expect(found?.startedAt).toBeGreaterThan(before - 1100)
    expect(found?.startedAt).toBeLessThan(Date.now() + 100)
  })
})

test('a command line is read while its process lives', async () => {
  const child = await startChild('"café"')
  expect(await commandLineOf(child.pid as number)).toContain('-e "café"')
  child.kill()
  await once(child, 'exit')
  expect(await commandLineOf(child.pid as number)).toBe('')
})

test('reads the table as macOS lays it out, without zombies', () => {
  const table = [
    '    1     0     1  13456 12-03:04:05 Ss   /sbin/launchd',
    '  812     1   812 204800    01:00:00 S    /Applications/My Editor.app/Contents/MacOS/My Editor',
    '99120   812 99120      0       00:07 Z+   <defunct>',
  ].join('\n')
  expect(parsePs(table, 0)).toEqual([
    { pid: 1, ppid: 0, group: 1, rssBytes: 13456 * 1024, name: 'launchd', startedAt: -1_047_845_000 },
    { pid: 812, ppid: 1, group: 812, rssBytes: 200 * MB, name: 'My Editor', startedAt: -3_600_000 },
  ])
})
